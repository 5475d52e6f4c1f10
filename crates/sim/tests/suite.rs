//! The suite's cases, played by their own solutions.

use std::path::{Path, PathBuf};

use reenact_device::{Device, Input};
use reenact_sim::{Case, RecordedApp};

fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared").join(path)
}

#[test]
#[ignore = "needs ../shared"]
fn shared_solutions_raise_their_crash_on_the_last_step() {
    let mut cases = Case::load_suite(shared("bench/suite")).unwrap();
    assert_eq!(cases.len(), 126);
    cases.push(Case::load(shared("bench/launch-crash.json")).unwrap());
    for case in cases {
        let mut device = case.device();
        let mut observation = device.restart().unwrap();
        for step in case.solution().unwrap() {
            assert_eq!(observation.log(), "", "{} crashed early", case.name());
            observation = device.perform(&Input::for_step(step).unwrap()).unwrap();
        }
        let trace = std::fs::read_to_string(case.trace()).unwrap();
        assert_eq!(observation.log(), trace, "{}", case.name());
    }
}

#[test]
#[ignore = "needs ../shared"]
fn shared_recordings_start_in_their_app_or_its_permission_prompt() {
    let folders = shared("data/apps").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let folders: Vec<_> = folders.filter(|path| path.is_dir()).collect();
    assert_eq!(folders.len(), 12);
    for folder in folders {
        let mut device = RecordedApp::load(&folder).unwrap();
        let first = device.restart().unwrap();
        let package = first.screen().package().unwrap_or(device.app().package());
        let expected = package == device.app().package() || package.contains("permission");
        assert!(expected, "{} starts in {package}", folder.display());
    }
}
