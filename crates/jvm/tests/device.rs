//! The device on the app in `tests/app`, and on Android's ApiDemos. `.ci/steps/34-jvm.sh` runs them.

use std::collections::BTreeSet;
use std::net::TcpListener;
use std::time::{Duration, SystemTime};
use std::{env, fs};

use reenact_crash::{Crash, Kind};
use reenact_device::{Device, Input, Observation, Options, Status, conformance};
use reenact_jvm::JvmDevice;
use reenact_profile::{Call, Profile, Reader};
use reenact_ui::{Action, Key, Orientation, Screen, Selector, Step};

/// The oldest and the newest way in which the system talks to an app.
const LEVELS: [u32; 2] = [27, 35];

struct User {
    device: JvmDevice,
    seen: Observation,
}

impl User {
    fn of(variable: &str, level: u32) -> Self {
        let options = Options::new().with_apk(env::var_os(variable).expect(variable));
        let mut device = JvmDevice::open(Some(level), &options).unwrap();
        Self { seen: device.restart().unwrap(), device }
    }

    fn restart(&mut self) -> &mut Self {
        self.seen = self.device.restart().unwrap();
        self
    }

    fn input(&mut self, input: Input) -> &mut Self {
        self.seen = self.device.perform(&input).unwrap();
        self
    }

    #[track_caller]
    fn step(&mut self, action: Action, label: &str) -> &mut Self {
        let step = Step::on(action, Selector::by_label(label)).locate(self.seen.screen());
        let step = step.unwrap_or_else(|| panic!("no {label} in {:?}", self.seen));
        self.input(Input::for_step(&step).unwrap())
    }

    #[track_caller]
    fn tap(&mut self, label: &str) -> &mut Self {
        self.step(Action::Tap, label)
    }

    fn hazard(&mut self, button: &str, target: &str) -> &mut Self {
        let text = Action::type_text(format!("!{target}"));
        self.restart().tap("Hazards").step(text, "Target").tap(button)
    }

    /// What the app says of the last thing that it did.
    #[track_caller]
    fn says(&mut self, expected: &str) -> &mut Self {
        let said = self.seen.screen().widgets().find_map(|it| it.text().strip_prefix("> "));
        assert_eq!(said, Some(expected), "{} {:?}", self.seen.log(), self.device.faults());
        self
    }

    fn calls(&mut self) -> Profile {
        let mut trace = Vec::new();
        self.device.take_trace(&mut trace).unwrap();
        if trace.is_empty() { Profile::default() } else { Reader::new().read(&trace[..]).unwrap() }
    }

    #[track_caller]
    fn crash(&self) -> Crash {
        let mut crashes = reenact_crash::scan_log(self.seen.log());
        assert_eq!(crashes.len(), 1, "{:?} {:?}", self.seen.log(), self.device.faults());
        crashes.remove(0)
    }
}

#[test]
#[ignore = "needs a JDK, Maven, bubblewrap and FAULTY_APK"]
fn jvm_conforms() {
    let crash = [
        Step::on(Action::Tap, Selector::by_label("Turn")),
        Step::new(Action::Rotate { orientation: Orientation::Landscape }),
    ];
    let findings = conformance::run(&mut User::of("FAULTY_APK", 27).device, Some(&crash));
    let mut others = findings.iter().filter(|it| it.status() != Status::Works);
    assert!(
        others.all(|it| (it.name(), it.status()) == ("scrolling", Status::Lacks)),
        "{findings:#?}"
    );
}

#[test]
#[ignore = "needs a JDK, Maven, bubblewrap and FAULTY_APK"]
fn jvm_is_the_system_that_an_app_expects() {
    let levels = env::var("JVM_LEVELS").map(|list| list.split(',').flat_map(str::parse).collect());
    for level in levels.unwrap_or(LEVELS.to_vec()) {
        let mut user = User::of("FAULTY_APK", level);
        user.says("start 1 of this process, 1 of this data");
        user.input(Input::Rotate(Orientation::Landscape))
            .says("start 2 of this process, 2 of this data");
        user.input(Input::ProcessDeath).says("start 1 of this process, 3 of this data");
        user.restart().says("start 1 of this process, 1 of this data");

        user.tap("System").tap("Start").tap("Start").says("service start 2");
        user.tap("Bind").says("bound true").tap("Job").says("job 7");
        user.tap("Broadcast").says("rung by broadcast").tap("Alarm").says("rung by broadcast");
        user.input(Input::Wait(Duration::from_secs(60))).says("rung by alarm");
        user.tap("Query").says("PROVIDED").tap("Compute").says("9870 [a] true 5000");
        user.tap("Dialog").tap("Yes").says("yes");
        user.input(Input::Key(Key::MENU)).tap("About").says("menu About");
        user.tap("Again").says("new intent null");
        user.input(Input::OpenLink("faulty://system".into())).says("new intent faulty://system");
        user.tap("Account").says("new intent faulty://system/member");
        user.tap("Network").says("true").input(Input::Offline(true)).tap("Network").says("false");
        user.tap("Pick").input(Input::Key(Key::BACK)).says("cancelled");
        user.tap("Pick").tap("Use a sample").says("picture 640");

        user.tap("Contacts").says("SecurityException").tap("Ask").tap("Deny").says("permission -1");
        user.tap("Ask").tap("Allow").says("permission 0").tap("Contacts").says("no rows");
        user.input(Input::DenyPermissions).tap("Contacts").says("SecurityException");
        user.input(Input::Key(Key::BACK));
        assert_eq!(user.seen.screen().activity(), Some("org.example.faulty.MainActivity"));
        assert_eq!(user.device.faults(), [""; 0], "on level {level}");
    }
}

#[test]
#[ignore = "needs a JDK, Maven, bubblewrap and FAULTY_APK"]
fn jvm_blames_the_app_only_for_its_own_failures() {
    let mut user = User::of("FAULTY_APK", 27);
    let crash = user.hazard("Throw", "").crash();
    assert_eq!(crash.thread(), Some("worker"));
    assert!(crash.to_string().contains("(HazardsActivity.java:"), "{crash}");
    assert_eq!(user.hazard("Block", "").crash().kind(), Kind::Anr);
    assert_eq!(user.hazard("Spin", "").crash().kind(), Kind::Anr);
    assert_eq!(user.device.faults(), [""; 0]);

    assert_eq!(user.hazard("Native", "").seen.log(), "");
    assert!(user.device.faults()[0].starts_with("native code cannot run"));
    user.restart().says("start 1 of this process, 1 of this data");
}

#[test]
#[ignore = "needs a JDK, Maven, bubblewrap and FAULTY_APK"]
fn jvm_keeps_the_app_from_the_network_and_the_users_files() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let (secret, new) = (folder.path().join("secret"), folder.path().join("new"));
    fs::write(&secret, "s").unwrap();

    let mut user = User::of("FAULTY_APK", 27);
    user.hazard("Connect", &listener.local_addr().unwrap().port().to_string())
        .says("ConnectException");
    assert!(listener.accept().is_err());
    user.hazard("Read", secret.to_str().unwrap()).says("FileNotFoundException");
    user.hazard("Write", new.to_str().unwrap()).says("FileNotFoundException");
    assert!(!new.exists());

    // The same code does reach what is meant for the app.
    user.hazard("Write", "/data/data/org.example.faulty/new").says("written");
    user.hazard("Read", "/sdcard/Download/given").says("FileNotFoundException");
    user.input(Input::PutFile { from: secret, to: "Download/given".into() });
    user.tap("Read").says("read s");
}

#[test]
#[ignore = "needs a JDK, Maven, bubblewrap and FAULTY_APK"]
fn jvm_traces_the_apps_own_calls_step_by_step() {
    let mut user = User::of("FAULTY_APK", 27);
    user.seen = user.device.restart_traced().unwrap();
    let launch = user.calls();
    assert!(launch.methods().iter().all(|method| method.is_in("org.example.faulty")));
    assert_eq!(callers(&launch, "Page.onCreate"), ["MainActivity.onCreate"]);

    // A loop of 200,000 calls is cut short, and a method near the JVM's limit is traced too.
    user.tap("System").calls();
    let step = user.tap("Compute").says("9870 [a] true 5000").calls();
    assert_eq!(callers(&step, "Computations.deepInHandler"), ["Computations.run"; 1000]);
    assert_eq!(callers(&step, "Table.rows"), ["Computations.run"]);
    assert_eq!(callers(&step, "Page.onCreate"), [""; 0]);

    user.seen = user.device.restart_traced().unwrap();
    user.tap("Hazards").step(Action::type_text("!"), "Target").calls();
    assert_eq!(user.tap("Throw").crash().thread(), Some("worker"));
    let crash = user.calls();
    assert!(crash.threads().iter().any(|thread| thread.name() == "worker"));
    assert!(crash.counts().unwinds > 0);

    assert!(user.restart().tap("System").calls().methods().is_empty());
}

/// For each call of the method, its caller.
fn callers(profile: &Profile, method: &str) -> Vec<String> {
    let name = |call: Call<'_>| call.method().to_string().replace("org.example.faulty.", "");
    let calls = profile.calls().filter(|call| name(*call) == method);
    calls.map(|call| call.caller().map(name).unwrap_or_default()).collect()
}

#[test]
#[ignore = "needs a JDK, Maven, bubblewrap and LEDGER_APK"]
fn jvm_starts_on_the_same_day_with_the_same_luck_unless_told() {
    let mut user = User::of("LEDGER_APK", 27);
    let lines = |user: &mut User| {
        let screen = user.restart().seen.screen();
        ["today", "reference"]
            .map(|id| screen.widgets().find(|it| it.id() == id).unwrap().text().to_owned())
    };
    let first = lines(&mut user);
    assert_eq!((&*first[0], &first), ("Wednesday, May 14, 10:20 AM", &lines(&mut user)));
    user.device.set_start(SystemTime::UNIX_EPOCH + Duration::from_hours(49), 2);
    let later = lines(&mut user);
    assert_eq!(later[0], "Saturday, January 3, 1:00 AM");
    assert_ne!(later[1], first[1]);
}

#[test]
#[ignore = "needs a JDK, Maven, bubblewrap and APIDEMOS_APK"]
fn jvm_walks_through_api_demos() {
    let mut user = User::of("APIDEMOS_APK", 35);
    let rows = |screen: &Screen| -> Vec<String> {
        let rows = screen.widgets().filter(|it| it.id() == "text1");
        rows.map(|row| row.text().to_owned()).collect()
    };
    let (mut reached, mut crashed) = (BTreeSet::new(), Vec::new());
    for section in ["Animation", "Preference", "Text", "Graphics"] {
        for row in rows(user.restart().tap(section).seen.screen()) {
            user.tap(&row);
            if user.seen.log().is_empty() {
                reached.insert(user.seen.screen().activity().unwrap().to_owned());
            } else {
                crashed.push(row);
            }
            user.restart().tap(section);
        }
    }
    // These are the demos' own faults. The first decodes one stream twice, and draws the null that
    // it then gets. The second copies 16-bit pixels into ARGB_4444, which Android makes 32 bits
    // wide. The third clips with `Region.Op.REPLACE`, which is refused from target 28 on.
    assert_eq!(crashed, ["BitmapDecode", "BitmapPixels", "Clipping"]);
    assert!(reached.len() >= 30, "{reached:?} {:?}", user.device.faults());
}
