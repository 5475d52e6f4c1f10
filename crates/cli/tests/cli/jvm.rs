//! `--device jvm`. `.ci/steps/34-jvm.sh` runs the tests that need Java.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use reenact::sim::phone::{Phone, RealAdb};

use crate::support::{json, reenact, refused};

const APP: &str = "org.example.faulty";
const STATE: &str = "java.lang.IllegalStateException";

fn apk() -> PathBuf {
    env::var_os("FAULTY_APK").expect("FAULTY_APK").into()
}

/// As a phone prints it. `frames` are the app's, and then the framework's.
fn trace(exception: &str, frames: &[&str]) -> String {
    let frames: String =
        frames.iter().map(|frame| format!("\tat {frame}(Unknown Source)\n")).collect();
    format!("FATAL EXCEPTION: main\nProcess: {APP}, PID: 77\n{exception}\n{frames}")
}

/// The traces of the app's crashes that a phone can raise too, each named by its last step.
const CRASHES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../jvm/tests/app/crashes");

fn trace_of(action: &str) -> String {
    fs::read_to_string(format!("{CRASHES}/{action}.txt")).unwrap()
}

fn on_jvm(folder: &Path, words: &[&str]) -> assert_cmd::Command {
    let mut command = reenact(folder);
    command.args(words).args(["--device", "jvm:27", "--apk"]).arg(apk());
    command
}

#[test]
fn the_jvm_needs_an_apk_and_a_level_that_it_has() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("crash.txt"), trace_of("rotate")).unwrap();
    for (device, cause) in
        [("jvm", "--apk"), ("jvm:19", "26 to 35"), ("jvm:new", "names no device")]
    {
        refused(reenact(folder.path()).args(["reproduce", "crash.txt", "--device", device]), cause);
    }
}

#[test]
fn doctor_gives_the_remedy_for_a_missing_jdk() {
    let folder = tempfile::tempdir().unwrap();
    let mut doctor = reenact(folder.path());
    doctor.args(["doctor", "--device", "jvm"]).env("PATH", "").env_remove("JAVA_HOME");
    assert!(json(&mut doctor, 3).to_string().contains("Install a JDK of version 17"));
}

#[test]
fn another_device_has_the_last_word() {
    let folder = tempfile::tempdir().unwrap();
    let confirm = |device, status| {
        json(reenact(folder.path()).args(["demo", "--confirm-on", device]), status)
    };
    let agreed = confirm("sim:demo", 0);
    assert_eq!(agreed["confirmations"]["hits"], 3);
    let raised = fs::read_to_string(folder.path().join("reenact-out/crash.txt")).unwrap();
    assert_eq!(reenact::crash::parse(&raised).unwrap()[0].signature(), agreed["signature"]);
    let denied = confirm("sim:demo:sound", 1);
    assert_eq!((&denied["reason"], &denied["replays"]["hits"]), (&"unverified".into(), &3.into()));
}

#[test]
#[ignore = "needs a JDK, Maven, bubblewrap and FAULTY_APK"]
fn jvm_takes_the_level_and_the_language_of_the_report() {
    let folder = tempfile::tempdir().unwrap();
    let frames = [
        "sun.misc.FloatingDecimal.readJavaFormatString",
        "sun.misc.FloatingDecimal.parseDouble",
        "java.lang.Double.parseDouble",
        &format!("{APP}.MainActivity.lambda$onCreate$0"),
        &format!("{APP}.MainActivity$1.run"),
        &format!("{APP}.Page.lambda$button$1"),
        &format!("{APP}.Page$0.onClick"),
        "android.view.View.performClick",
    ];
    let trace = trace("java.lang.NumberFormatException: For input string: \"1,5\"", &frames);
    let report = format!("Android version: 8.1.0\nLocale: de_DE\nSteps:\n1. Tap Price\n\n{trace}");
    fs::write(folder.path().join("issue.md"), report).unwrap();
    let run = |words: &[&str]| {
        json(reenact(folder.path()).args(words).args(["--device", "jvm", "--apk"]).arg(apk()), 0)
    };
    assert_eq!(run(&["reproduce", "issue.md", "--max-actions", "20"])["verdict"], "reproduced");
    let page = fs::read_to_string(folder.path().join("reenact-out/report.md")).unwrap();
    assert!(page.replace('\\', "").contains("jvm:27, in the language de-DE"), "{page}");
    assert_eq!(run(&["replay", "reenact-out/script.json"])["verdict"], "same_crash");
}

#[test]
#[ignore = "needs a JDK, Maven, bubblewrap and FAULTY_APK"]
fn jvm_reproduces_a_crash_of_each_lifecycle_kind() {
    let folder = tempfile::tempdir().unwrap();
    let farewell = trace(
        &format!("{STATE}: Can not perform this action after onSaveInstanceState"),
        &[
            &format!("{APP}.Lifecycles$FarewellActivity.onDestroy"),
            "android.app.Activity.performDestroy",
        ],
    );
    let cases = ["rotate", "dark_mode", "background", "process_death"].map(|it| (it, trace_of(it)));
    let cases = cases.into_iter().chain([("dont_keep_activities", farewell)]);
    for (action, trace) in cases {
        fs::write(folder.path().join("given.txt"), trace).unwrap();
        let words = ["reproduce", "given.txt", "--max-actions", "300"];
        let result = json(&mut on_jvm(folder.path(), &words), 0);
        assert!(result["steps"].to_string().contains(action), "{action}: {result}");
        assert!(result["steps"].as_array().unwrap().len() <= 3, "{result}");
    }
    let read = |name| fs::read_to_string(folder.path().join("reenact-out").join(name)).unwrap();
    assert!(read("crash.txt").contains("FarewellActivity.onDestroy(Lifecycles.java:"));
    assert!(read("report.md").contains("on the JVM"));
    assert!(read("report.html").contains("data:image/png"));
    let replayed = json(&mut on_jvm(folder.path(), &["replay", "reenact-out/script.json"]), 0);
    assert_eq!(replayed["verdict"], "same_crash");
}

/// As the emulator workflow does, through the script of the GitHub Action.
#[test]
#[ignore = "needs adb, a JDK, Maven, bubblewrap and FAULTY_APK"]
fn jvm_behind_the_stand_in_and_adb_reproduces_and_gates() {
    let folder = tempfile::tempdir().unwrap();
    let options = reenact::device::Options::new().with_apk(apk());
    let phone = Phone::new(reenact::connect::open_with("jvm:34", &options).unwrap()).start();
    let adb = RealAdb::start(folder.path()).unwrap();
    adb.connect(&phone).unwrap();
    let action = |command: &str, path: &str, out: &str| {
        let binary = Path::new(env!("CARGO_BIN_EXE_reenact")).with_file_name("");
        let mut bash = Command::new("bash");
        bash.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../../.github/action/run.sh"))
            .current_dir(&folder);
        bash.env("PATH", format!("{}:{}", binary.display(), env::var("PATH").unwrap()));
        bash.env("ADB_SERVER_SOCKET", format!("tcp:127.0.0.1:{}", adb.port()))
            .env_remove("ANDROID_SERIAL");
        bash.envs([("REENACT_COMMAND", command), ("REENACT_PATH", path), ("REENACT_OUT", out)]);
        bash.env("REENACT_DEVICE", "adb").env("REENACT_APK", apk()).status().unwrap().code()
    };
    assert_eq!(action("reproduce", CRASHES, "found"), Some(0));
    assert_eq!(action("replay", "found", "gate"), Some(1));
    crate::gate::assert_junit(&folder.path().join("gate/junit.xml"), r#"tests="4" failures="4""#);
    assert_eq!(phone.rejected(), [""; 0]);
}

#[cfg(unix)]
#[test]
#[ignore = "needs a JDK, Maven, bubblewrap and FAULTY_APK"]
fn jvm_says_what_is_missing() {
    let folder = tempfile::tempdir().unwrap();
    let fails = |command: &mut assert_cmd::Command, cause: &str| {
        let said = command.assert().code(3).get_output().stderr.clone();
        assert!(
            String::from_utf8_lossy(&said).contains(cause),
            "{}",
            String::from_utf8_lossy(&said)
        );
    };
    fs::write(folder.path().join("given.txt"), trace_of("rotate")).unwrap();
    // Java alone is on the path, and the cache is empty.
    let path = env::var_os("PATH").unwrap();
    let java = env::split_paths(&path).map(|it| it.join("java")).find(|it| it.exists()).unwrap();
    std::os::unix::fs::symlink(java, folder.path().join("java")).unwrap();
    let mut bare = on_jvm(folder.path(), &["reproduce", "given.txt"]);
    bare.env("PATH", folder.path()).env("XDG_CACHE_HOME", folder.path());
    fails(&mut bare, "cannot be confined");
    fails(bare.arg("--own-apk"), "Install Maven");

    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let mut phone = reenact(folder.path());
    phone.args(["reproduce", "given.txt", "--apk"]).arg(apk()).env("PATH", folder.path());
    fails(phone.env("ANDROID_ADB_SERVER_PORT", closed.to_string()), "--device jvm");
}

#[test]
#[ignore = "needs a JDK, Maven, bubblewrap and FAULTY_APK"]
fn jvm_leaves_no_process_behind() {
    let folder = tempfile::tempdir().unwrap();
    let never = trace(STATE, &[&format!("{APP}.Nowhere.never")]);
    fs::write(folder.path().join("given.txt"), never).unwrap();
    // With the cache filled, the only JVM below reenact is the app's.
    on_jvm(folder.path(), &["doctor"]).assert().success();
    for signal in ["-INT", "-KILL"] {
        let mut child = Command::new(env!("CARGO_BIN_EXE_reenact"))
            .args(["reproduce", "given.txt", "--device", "jvm:27", "--apk"])
            .arg(apk())
            .current_dir(&folder)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let runs_app = |id: &u32| {
            read_proc(*id, "status").contains("Name:\tjava")
                && read_proc(*id, "cmdline").contains("phone.Main")
        };
        let family = until(|| Some(descendants(child.id())).filter(|all| all.iter().any(runs_app)));
        assert!(
            Command::new("kill")
                .args([signal, &child.id().to_string()])
                .status()
                .unwrap()
                .success()
        );
        child.wait().unwrap();
        until(|| family.iter().all(|id| read_proc(*id, "cmdline").is_empty()).then_some(()));
    }
}

fn read_proc(process: u32, file: &str) -> String {
    fs::read_to_string(format!("/proc/{process}/{file}")).unwrap_or_default()
}

fn descendants(parent: u32) -> Vec<u32> {
    let all = fs::read_dir("/proc").unwrap().flatten();
    let all = all.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let children =
        all.filter(|id| read_proc(*id, "status").contains(&format!("PPid:\t{parent}\n")));
    children.flat_map(|child| [vec![child], descendants(child)].concat()).collect()
}

fn until<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let looks = std::iter::repeat_with(|| {
        thread::sleep(Duration::from_millis(100));
        look()
    });
    looks.take(1200).flatten().next().expect("it never came about")
}

#[test]
#[ignore = "needs a JDK, Maven, bubblewrap and LEDGER_APK"]
fn jvm_exploring_says_what_share_of_the_app_it_ran() {
    let folder = tempfile::tempdir().unwrap();
    let mut explore = reenact(folder.path());
    explore.args(["scenario", "explore", "--device", "jvm", "--max-actions", "30", "--apk"]);
    let explored = json(explore.arg(env::var_os("LEDGER_APK").expect("LEDGER_APK")), 0);
    let [ran, all] = ["methods", "app_methods"].map(|name| explored[name].as_f64().unwrap());
    // Only the constructors of `Book` and of the resource classes never run.
    assert!(ran < all && all - ran <= 4.0, "{explored}");
    assert_eq!(explored["share"], ran / all);
}
