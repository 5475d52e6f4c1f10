//! Method traces through `am profile`.

use reenact_device::{Device, Error, Input};
use reenact_profile::Reader;
use reenact_sim::demo::{self, Demo};
use reenact_sim::phone::{Fault, Phone};

use crate::support::{Bench, Route, on_both_routes, options};

on_both_routes!(each_step_has_its_own_trace, a_release_build_is_refused_by_name);

fn taken(device: &mut dyn Device) -> Vec<String> {
    let mut trace = Vec::new();
    device.take_trace(&mut trace).unwrap();
    let profile = Reader::new().with_namespace(demo::PACKAGE).read(&trace[..]).unwrap();
    assert!(profile.counts().methods > profile.methods().len() as u64, "the framework is traced");
    profile.methods().iter().map(|method| method.name().to_owned()).collect()
}

fn each_step_has_its_own_trace(route: Route) {
    for (api_level, name, innermost) in
        [(24, "menu-item", "sortByAmount"), (34, "process-death", "restoreState")]
    {
        let bench = Bench::new(route, Phone::new(Demo::new()).with_api_level(api_level));
        let mut device = bench.open(&options());
        let mut seen = device.restart_traced().unwrap();
        let mut methods = taken(&mut device);
        assert!(methods.contains(&"onCreate".to_owned()));
        for step in demo::crashes().iter().find(|it| it.name() == name).unwrap().solution() {
            assert!(!methods.contains(&innermost.to_owned()));
            let step = step.locate(seen.screen()).unwrap();
            seen = device.perform(&Input::for_step(&step).unwrap()).unwrap();
            methods = taken(&mut device);
        }
        assert!(!seen.log().is_empty() && methods.contains(&innermost.to_owned()), "{methods:?}");

        device.restart().unwrap();
        let mut nothing = Vec::new();
        device.take_trace(&mut nothing).unwrap();
        assert!(nothing.is_empty());
        device.restart_traced().unwrap();
        device.close().unwrap();
        assert!(bench.phone.files().iter().all(|file| !file.ends_with(".trace")));
        assert_eq!(bench.phone.rejected(), [""; 0]);
    }
}

fn a_release_build_is_refused_by_name(route: Route) {
    let bench = Bench::demo(route);
    bench.phone.inject(Fault::ReleaseBuild);
    let mut device = bench.open(&options());
    let Err(Error::Refused(why)) = device.restart_traced() else { panic!("it was traced") };
    assert!(why.starts_with("org.example.splitter is not debuggable"), "{why}");
    assert_eq!(device.restart().unwrap().screen().package(), Some(demo::PACKAGE));
}
