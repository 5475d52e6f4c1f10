//! `oracle.ui`: learning from the demo app's runs, beside only reading their XML.

use std::hint::black_box;
use std::path::{Path, PathBuf};

use quick_xml::events::Event;
use reenact::oracle::{Learner, Source};
use reenact::patrol::Patrol;
use reenact::replay::Session;
use reenact::sim::demo::Demo;

use crate::harness::{Ratios, fastest};

const ROUNDS: usize = 7;

pub(super) fn run(ratios: &Ratios) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let (mut patrol, mut session) = (Patrol::new().with_seed(1), Session::new(Demo::sound()));
    let mut dumps = Vec::new();
    for number in 0..50 {
        let place = folder.path().join(number.to_string());
        patrol.walk(&mut session, &()).expect("a walk").save(&place).expect("the run is saved");
        let files = place.read_dir().expect("a folder").map(|file| file.expect("a file").path());
        dumps.extend(files.filter(|file| file.extension().is_some_and(|it| it == "xml")));
    }
    let (invariants, seconds) = fastest(ROUNDS, || learn(folder.path()));
    let (attributes, peer_seconds) = fastest(ROUNDS, || dumps.iter().map(bare_pass).sum::<usize>());
    assert!(invariants > 500 && attributes > 100_000, "{invariants} from {attributes} attributes");
    ratios.report("oracle.ui", seconds, "quick-xml over each element and attribute", peer_seconds);
}

fn learn(folder: &Path) -> usize {
    let mut learner = Learner::new();
    learner.add_all(&Source::find(folder).expect("runs")).expect("sound runs");
    learner.oracle().expect("the runs have screens").invariants().len()
}

/// Counts the attributes. It neither checks, unescapes nor keeps them.
fn bare_pass(file: &PathBuf) -> usize {
    let xml = std::fs::read_to_string(file).expect("the dump is read");
    let (mut reader, mut count) = (quick_xml::Reader::from_str(&xml), 0);
    loop {
        match reader.read_event().expect("sound XML") {
            Event::Start(element) | Event::Empty(element) => {
                count += element.attributes().with_checks(false).map(black_box).count();
            }
            Event::Eof => return count,
            _ => {}
        }
    }
}
