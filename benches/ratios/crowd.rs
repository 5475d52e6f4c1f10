//! The `crowd.*` comparisons.
//!
//! The peer is crowd-kit where `CROWD_KIT_PYTHON` names a Python that has it, and otherwise a
//! plain implementation. The input is the real sets in `REENACT_CROWDS`, or without them a
//! simulated crowd. Each side starts from answers that it has loaded.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use reenact::crowd::{Answers, Method, SimulatedCrowd};

use crate::harness::{Ratios, fastest};

const NAME: &str = "crowd.dawid_skene";

const CROWD_KIT: &str = "
import importlib.metadata, json, sys, timeit
import pandas
from crowdkit.aggregation import DawidSkene
answers = pandas.read_csv(sys.argv[1])
fits = []
seconds = min(timeit.repeat(lambda: fits.append(DawidSkene().fit_predict(answers)), number=1, repeat=3))
labels = {str(task): str(label) for task, label in fits[0].items()}
json.dump(['crowd-kit ' + importlib.metadata.version('crowd-kit'), seconds, labels], sys.stdout)
";

type Labels = HashMap<String, String>;

#[expect(clippy::print_stderr, reason = "each set's figures stand behind the one line")]
pub(crate) fn run(ratios: &Ratios) {
    if !ratios.wants(NAME) {
        return;
    }
    let scratch = tempfile::tempdir().expect("a temporary folder");
    let (mut seconds, mut peer_seconds, mut peer) = (0.0, 0.0, String::new());
    for path in inputs(scratch.path()) {
        let answers = Answers::from_csv(File::open(&path).expect("a set")).expect("answers");
        let (consensus, ours) = fastest(10, || answers.aggregate(Method::DawidSkene));
        let (name, theirs, labels) = match std::env::var_os("CROWD_KIT_PYTHON") {
            Some(python) => crowd_kit(Path::new(&python), &path),
            None => {
                let (labels, seconds) = fastest(3, || plain(&answers));
                ("plain baseline: Dawid-Skene on hash maps".to_owned(), seconds, labels)
            }
        };
        let differing =
            consensus.estimates().filter(|it| it.label != Some(&labels[it.task])).count();
        let set = path.parent().and_then(Path::file_name).unwrap_or_default().display();
        eprintln!(
            "{set}: {:.0} times as fast; {differing} of {} labels differ",
            theirs / ours,
            labels.len()
        );
        assert!(differing * 100 <= labels.len(), "the results disagree");
        (seconds, peer_seconds, peer) = (seconds + ours, peer_seconds + theirs, name);
    }
    ratios.report(NAME, seconds, &peer, peer_seconds);
}

fn inputs(scratch: &Path) -> Vec<PathBuf> {
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/crowd");
    let sets = fs::read_dir(std::env::var_os("REENACT_CROWDS").map_or(shared, PathBuf::from));
    let sets = sets.into_iter().flatten().flatten().map(|set| set.path().join("answers.csv"));
    let mut paths: Vec<_> = sets.filter(|path| path.exists()).collect();
    paths.sort();
    if paths.is_empty() {
        let answers = SimulatedCrowd::new(10_000).with_workers(200).with_labels(4).answers();
        let rows: String =
            answers.iter().map(|it| format!("{},{},{}\n", it.task, it.worker, it.label)).collect();
        paths.push(scratch.join("simulated/answers.csv"));
        reenact::files::write(&paths[0], format!("task,worker,label\n{rows}"))
            .expect("a scratch file");
    }
    paths
}

fn crowd_kit(python: &Path, answers: &Path) -> (String, f64, Labels) {
    let run = Command::new(python).args(["-c", CROWD_KIT]).arg(answers).output();
    let run = run.expect("CROWD_KIT_PYTHON to name a program");
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    serde_json::from_slice(&run.stdout).expect("crowd-kit's result")
}

/// The model as one would first write it, with the same smoothing and stopping rule.
fn plain(answers: &Answers) -> Labels {
    let labels = Vec::from_iter(answers.iter().map(|it| it.label).collect::<BTreeSet<_>>());
    let zeros = || vec![0.0; labels.len()];
    let add = |sums: &mut Vec<f64>, terms: &[f64]| {
        sums.iter_mut().zip(terms).for_each(|(sum, it)| *sum += it)
    };
    let normalise = |weights: &mut Vec<f64>| {
        let sum: f64 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= sum);
    };
    let mut beliefs: HashMap<&str, Vec<f64>> = HashMap::new();
    for it in answers.iter() {
        beliefs.entry(it.task).or_insert_with(zeros)
            [labels.partition_point(|label| *label < it.label)] += 1.0;
    }
    beliefs.values_mut().for_each(normalise);

    let mut last_score = f64::NEG_INFINITY;
    for round in 0..100 {
        let (mut priors, mut counts, mut totals) = (zeros(), HashMap::new(), HashMap::new());
        beliefs.values().for_each(|belief| add(&mut priors, belief));
        normalise(&mut priors);
        for it in answers.iter() {
            add(counts.entry((it.worker, it.label)).or_insert_with(zeros), &beliefs[it.task]);
        }
        let mut score = -beliefs.values().flatten().map(|it| it * it.max(1e-10).ln()).sum::<f64>();
        for ((worker, _), row) in &mut counts {
            row.iter_mut().for_each(|count| *count = count.max(1e-10));
            add(totals.entry(*worker).or_insert_with(zeros), row);
        }
        for ((worker, _), row) in &mut counts {
            for (truth, cell) in row.iter_mut().enumerate() {
                let log = (*cell / totals[worker][truth]).ln();
                score += *cell * (log + priors[truth].max(1e-10).ln());
                *cell = log;
            }
        }
        if round > 1 && score - last_score < 1e-5 * answers.len() as f64 {
            break;
        }
        last_score = score;
        let priors: Vec<_> = priors.iter().map(|prior| prior.max(1e-10).ln()).collect();
        beliefs.values_mut().for_each(|belief| belief.clone_from(&priors));
        for it in answers.iter() {
            add(beliefs.entry(it.task).or_default(), &counts[&(it.worker, it.label)]);
        }
        for belief in beliefs.values_mut() {
            let most = belief.iter().copied().fold(f64::MIN, f64::max);
            belief.iter_mut().for_each(|log| *log = (*log - most).exp());
            normalise(belief);
        }
    }
    let best = |belief: &[f64]| (0..labels.len()).min_by(|&a, &b| belief[b].total_cmp(&belief[a]));
    beliefs
        .iter()
        .filter_map(|(task, it)| Some(((*task).to_owned(), labels[best(it)?].to_owned())))
        .collect()
}
