//! Aggregation on eight public sets of real workers' answers.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use reenact_crowd::{Answers, Columns, Method, Stopping, read_labels};

const SETS: [&str; 8] = ["bluebird", "rte", "dog", "web", "trec", "face", "product", "music"];

fn path(name: &str) -> PathBuf {
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/crowd");
    std::env::var_os("REENACT_CROWDS").map_or(shared, PathBuf::from).join(name)
}

fn load(set: &str) -> (Answers, Vec<(String, String)>) {
    let open = |name| File::open(path(set).join(name)).unwrap();
    let truth = read_labels(open("truth.csv"), &Columns::new()).unwrap();
    (Answers::from_csv(open("answers.csv")).unwrap(), truth)
}

fn crowd_kit(set: &str, method: &str) -> f64 {
    let table = fs::read_to_string(path("BASELINE.tsv")).unwrap();
    let mut rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    rows.find(|row| row[0] == set && row[5] == method).unwrap()[6].parse().unwrap()
}

#[test]
#[ignore = "needs REENACT_CROWDS or ../shared"]
fn shared_crowds_are_aggregated_at_least_as_well_as_by_crowd_kit() {
    let mut mean = 0.0;
    for set in SETS {
        let (answers, truth) = load(set);
        let [majority, dawid_skene, pooled] =
            [Method::Majority, Method::DawidSkene, Method::Pooled]
                .map(|method| answers.aggregate(method).accuracy(&truth).unwrap());
        println!("{set}: majority {majority:.4}, dawid-skene {dawid_skene:.4}, pooled {pooled:.4}");
        assert!((dawid_skene - crowd_kit(set, "DawidSkene")).abs() <= 0.01, "{set}");
        assert!(pooled >= majority.max(crowd_kit(set, "MajorityVote")) - 0.01, "{set}");
        mean += pooled / SETS.len() as f64;
    }
    println!("mean of pooled: {mean:.4}");
    assert!(mean >= 0.818);
}

#[test]
#[ignore = "needs REENACT_CROWDS or ../shared"]
fn shared_crowds_can_be_stopped_early() {
    for set in ["rte", "dog"] {
        let (answers, truth) = load(set);
        let taken = Stopping::default().replay(&answers, Method::default());
        let [full, early] = [&answers, &taken]
            .map(|answers| answers.aggregate(Method::default()).accuracy(&truth).unwrap());
        let share = taken.len() as f64 / answers.len() as f64;
        println!("{set}: {early:.4} with {share:.3} of the answers, {full:.4} with all");
        assert!(early >= full - 0.01 && share <= 0.6, "{set}");
    }
}
