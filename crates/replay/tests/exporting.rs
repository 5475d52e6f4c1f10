//! Exports: their escaping and refusals, and the programs run against the demo app.

use std::path::Path;
use std::process::Command;

use reenact_replay::export::Format;
use reenact_replay::{Script, Session};
use reenact_sim::demo::{self, Demo, PlantedCrash};
use reenact_sim::phone::{Phone, RealAdb, RealAppium, Running};
use reenact_ui::{Action, Key, Rect, Selector, Step, Zoom};

const FORMATS: [Format; 5] =
    [Format::Maestro, Format::Monkey, Format::UiAutomator, Format::Appium, Format::Shell];
const HOSTILE: &str = r#"it's "$(touch pwned)" `id` ${x} 5%s \n & <b>"#;

fn export(format: Format, steps: Vec<Step>) -> Result<String, String> {
    format.export(&Script::new("org.example", steps)).map_err(|refusal| refusal.to_string())
}

fn at(action: Action) -> Step {
    Step::at(action, Rect::new(0, 0, 200, 100))
}

#[track_caller]
fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

#[test]
fn each_format_escapes_typed_text() {
    let cases = [
        (Format::Maestro, r#"a ${b} ${c $ "d""#, r#"inputText: "a \\${b} ${c $ \"d\"""#),
        (Format::Monkey, "a 5%s", "DispatchString(a%s5%)\nDispatchString(s)\n"),
        (Format::UiAutomator, "${a} \"\\\n", r#"typeText("\${a} \"\\\n", Widget("#),
        (Format::Appium, "\"\\\u{2028}é", r#"type_text("\"\\\u2028é", Widget("#),
        (Format::Shell, "it's $(x)", r"type_text 'it'\''s $(x)' pixels='0 0 200 100'"),
    ];
    for (format, text, written) in cases {
        assert_holds(&export(format, vec![at(Action::type_text(text))]).unwrap(), written);
    }
}

#[test]
fn a_maestro_label_is_neither_a_pattern_nor_a_program() {
    let flow = export(Format::Maestro, vec![Step::on(Action::Tap, Selector::by_label("${a}.*"))]);
    assert_holds(&flow.unwrap(), r#"- tapOn: { text: "\\$\\{a\\}\\.\\*" }"#);
}

#[test]
fn a_description_stays_on_its_line_and_a_package_is_checked() {
    for format in FORMATS {
        let step = at(Action::Tap).with_description("a\nRunCmd(x)\rRunCmd(x)\u{2028}RunCmd(x)");
        let text = export(format, vec![step]).unwrap();
        assert!(!text.split(['\n', '\r', '\u{2028}']).any(|line| line.starts_with("RunCmd")));
        let refusal = format.export(&Script::new("a;reboot", Vec::new())).unwrap_err();
        assert_holds(&refusal.to_string(), "no application id");
    }
}

#[test]
fn what_a_format_cannot_express_is_refused_by_name() {
    let cases = [
        (Format::Monkey, at(Action::type_text("a,b")), "\",\""),
        (Format::Monkey, at(Action::type_text("RunCmd reboot")), "\"RunCmd\""),
        (Format::Monkey, at(Action::type_secret("pin")), "secret"),
        (Format::Monkey, Step::new(Action::DarkMode { on: true }), "no command"),
        (Format::Monkey, Step::new(Action::Background), "launcher"),
        (Format::Maestro, Step::new(Action::Key { key: Key::MENU }), "no such key"),
        (Format::Maestro, at(Action::Pinch { zoom: Zoom::In }), "no command"),
        (Format::Shell, at(Action::Pinch { zoom: Zoom::In }), "one finger"),
        (Format::Shell, at(Action::type_text("é")), "ASCII"),
    ];
    for (format, step, cause) in cases {
        let name = format!("step 2 ({})", step.description());
        let refusal = export(format, vec![at(Action::Tap), step]).unwrap_err();
        assert_holds(&refusal, &name);
        assert_holds(&refusal, cause);
    }
}

#[test]
fn set_up_comes_first_and_secrets_stay_names() {
    let script = Script::new("org.example", vec![at(Action::type_text("later"))])
        .with_set_up(vec![at(Action::type_secret("my pin"))]);
    for format in FORMATS.into_iter().filter(|&format| format != Format::Monkey) {
        let text = format.export(&script).unwrap();
        assert!(text.rfind("REENACT_SECRET_MY_PIN").unwrap() < text.rfind("later").unwrap());
    }
    assert_holds(&Format::Monkey.export(&script).unwrap_err().to_string(), "set-up step 1");
}

#[test]
fn monkey_starts_a_known_launcher_and_counts_its_lines() {
    let script = Script::new("org.example", vec![at(Action::LongPress)]).with_launcher(".Main");
    let body = "count= 7\nspeed= 1.0\nstart data >>\nLaunchActivity(org.example,org.example.Main)\n\
                UserWait(3000)\nTap(100,50,1000)\nUserWait(1500)\n";
    assert_holds(&Format::Monkey.export(&script).unwrap(), body);
}

#[test]
fn monkey_pinches_about_the_middle() {
    let text = export(Format::Monkey, vec![at(Action::Pinch { zoom: Zoom::In })]).unwrap();
    assert_holds(&text, "PinchZoom(80,50,40,50,120,50,160,50,30)");
}

#[test]
fn gestures_waits_and_files_are_written_or_refused() {
    let file = Action::PutFile { from: "it's.txt".into(), to: "Download/a.txt".into() };
    let edge = Action::EdgeSwipe { direction: reenact_ui::Direction::Right };
    let cases = [
        (Format::Shell, Step::new(file.clone()), r"put_file 'it'\''s.txt' 'Download/a.txt'"),
        (Format::Appium, Step::new(file.clone()), r#"put_file("it's.txt", "Download/a.txt")"#),
        (Format::UiAutomator, Step::new(file), "cannot read this computer's files"),
        (Format::UiAutomator, at(Action::Slide { percent: 30 }), "slide(30, Widget("),
        (Format::Maestro, at(Action::DoubleTap), r#"doubleTapOn: { point: "100,50" }"#),
        (Format::Maestro, Step::new(edge.clone()), r#"start: "1%, 50%""#),
        (Format::Monkey, at(edge), "UserWait(50)\nDispatchPointer(1,1,2,133,49,1,0,0,1,1,0,0)"),
        (Format::Monkey, Step::new(Action::Wait { millis: 2500 }), "UserWait(2500)"),
        (Format::Monkey, at(Action::Pick { value: "7".into() }), "(7)\nDispatchPress(KEYCODE_TAB)"),
        (Format::Maestro, Step::new(Action::DontKeepActivities { on: true }), "no command"),
    ];
    for (format, step, part) in cases {
        assert_holds(&export(format, vec![step]).unwrap_or_else(|refusal| refusal), part);
    }
}

#[test]
fn a_maestro_flow_fails_on_a_crash_and_counts_twins_as_maestro_does() {
    let twin = |widget: &str| {
        serde_json::from_str::<Step>(&format!(r#"{{"action": "tap", "widget": {widget}}}"#))
            .unwrap()
    };
    let link = Step::new(Action::OpenLink { url: "https://example.org/a".into() });
    for (step, part) in [
        (at(Action::Tap), r#"assertNotVisible: { id: "android:id/aerr_.*" }"#),
        (at(Action::type_text("a")), "}, commands: [hideKeyboard]"),
        (at(Action::type_text("a")), "erase the rest"),
        (link, "set-app-links-user-selection --user 0 --package org.example"),
        (Step::new(Action::DarkMode { on: true }), "later than 2.8.0"),
        (
            twin(r#"{"id": "do", "label": "Edit", "near": "Tea", "index": 2}"#),
            r#"id: "do", index: 2"#,
        ),
        (
            twin(r#"{"label": "Edit", "near": "Tea", "index": 2}"#),
            r#"containsChild: { text: "Tea" }"#,
        ),
    ] {
        assert_holds(&export(Format::Maestro, vec![step]).unwrap(), part);
    }
}

#[cfg(unix)]
#[test]
fn monkeys_command_fails_on_a_crash_and_on_no_run() {
    let text = export(Format::Monkey, vec![at(Action::Tap)]).unwrap();
    let (_, judge) = text.lines().find_map(|line| line.split_once("2>&1 | ")).unwrap();
    let passes = |said: &str| {
        let shell = Command::new("sh").args(["-c", &format!("printf '{said}' | {judge}")]).output();
        shell.unwrap().status.success()
    };
    assert!(passes("// Monkey finished"));
    assert!(!passes("// CRASH: org.example\\n// Monkey finished") && !passes("adb: no devices"));
}

#[test]
#[ignore = "needs a JDK, and Maestro's library on MAESTRO_CLASSPATH"]
fn exported_maestro_flows_are_read_by_maestros_own_parser() {
    let folder = tempfile::tempdir().unwrap();
    let mut scripts: Vec<_> = demo::crashes()
        .iter()
        .map(|planted| {
            script_of(planted).with_crash(reenact_crash::parse(planted.trace()).unwrap().remove(0))
        })
        .collect();
    let edge = Action::EdgeSwipe { direction: reenact_ui::Direction::Right };
    let others = [
        Action::DoubleTap,
        edge,
        Action::Slide { percent: 30 },
        Action::Pick { value: "7".into() },
    ];
    let link = Action::OpenLink { url: "https://example.org/?a=${b}".into() };
    let mut steps = others.map(at).to_vec();
    steps.extend(
        [Action::Wait { millis: 9 }, Action::Relaunch { clear_data: true }, link].map(Step::new),
    );
    steps.push(
        serde_json::from_str(r#"{"action": "tap", "widget": {"label": "A", "near": "B"}}"#)
            .unwrap(),
    );
    let flow = "appId: a.b\n---\n- runFlow: { when: { notVisible: A }, commands: [{ tapOn: { id: b.*, below: C } }, { inputText: d }] }\n\
        - assertVisible: { text: E, optional: true }\n- scrollUntilVisible: { element: F }\n- swipe: { direction: UP }";
    scripts.extend([hostile_script(), Script::new("a.b", steps), Script::parse(flow).unwrap()]);

    let parse = |flows: &[String]| {
        let mut java = Command::new("java");
        java.args([
            "-cp",
            &std::env::var("MAESTRO_CLASSPATH").expect("see .ci/steps/40-export.sh"),
        ]);
        java.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/maestro/Parse.java"));
        for (number, flow) in flows.iter().enumerate() {
            let file = folder.path().join(format!("{number}.yaml"));
            std::fs::write(&file, flow).unwrap();
            java.arg(file);
        }
        java.output().unwrap()
    };
    let flows: Vec<_> = scripts.iter().map(|it| Format::Maestro.export(it).unwrap()).collect();
    let parsed = parse(&flows);
    assert!(parsed.status.success(), "{}", String::from_utf8_lossy(&parsed.stderr));
    assert!(!parse(&[flows[0].replace("tapOn", "tapOnn")]).status.success());
}

fn planted(name: &str) -> &'static PlantedCrash {
    demo::crashes().iter().find(|crash| crash.name() == name).unwrap()
}

/// The steps as a verified run has them, with full selectors, and the login as a set-up.
fn script_of(crash: &PlantedCrash) -> Script {
    let script = Script::new(demo::PACKAGE, crash.solution().to_vec());
    let replay = Session::new(Demo::new()).replay(&script, &()).unwrap();
    let full = |(screen, step, _): (&reenact_ui::Screen, &Step, _)| {
        let action = match step.action() {
            Action::Type { text, .. } if text == demo::PASSWORD => Action::type_secret("password"),
            action => action.clone(),
        };
        let offer = step.target(screen).and_then(|widget| widget.offer(action));
        offer.map_or_else(|| step.clone(), |offer| screen.step(&offer))
    };
    let mut set_up: Vec<_> = replay.run().transitions().map(full).collect();
    let steps = set_up.split_off(if crash.needs_login() { 4 } else { 0 });
    Script::new(demo::PACKAGE, steps).with_set_up(set_up)
}

/// Runs the export, checks that it left the phone as it was, and gives its status and words.
fn run(command: &mut Command, text: &str, phone: &Running, folder: &Path) -> (i32, String) {
    let (file, settings) = (folder.join("exported"), phone.settings());
    std::fs::write(&file, text).unwrap();
    let command = command.arg(file).current_dir(folder);
    let output = command.env("REENACT_SECRET_PASSWORD", demo::PASSWORD).output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(phone.rejected(), [""; 0], "{said}");
    assert_eq!(phone.settings(), settings, "{said}");
    assert!(!text.contains(demo::PASSWORD) && !said.contains(demo::PASSWORD));
    assert!(!folder.join("pwned").exists());
    (output.status.code().unwrap(), said)
}

#[track_caller]
fn assert_raised(crash: &PlantedCrash, (status, said): (i32, String)) {
    let expected = reenact_crash::parse(crash.trace()).unwrap().remove(0);
    let raised = reenact_crash::scan_log(&said).iter().any(|found| found.is_same(&expected));
    assert!(status == 1 && raised, "{}: status {status}\n{said}", crash.name());
}

/// Types hostile text, and then finds it again as the label of a row.
fn hostile_script() -> Script {
    let on = |action, label| Step::on(action, Selector::by_label(label));
    let steps = vec![
        on(Action::Tap, "Friends"),
        on(Action::Tap, "Add friend"),
        on(Action::type_text("old"), "Name"),
        on(Action::type_text(HOSTILE), "Name"),
        on(Action::type_text("guest@example.org"), "Email"),
        on(Action::Tap, "Save"),
        on(Action::Tap, HOSTILE),
    ];
    Script::new(demo::PACKAGE, steps)
}

fn through_adb(app: Demo, script: &Script) -> (i32, String) {
    let (folder, phone) = (tempfile::tempdir().unwrap(), Phone::new(app).start());
    let adb = RealAdb::start(folder.path()).unwrap();
    let mut shell = Command::new("sh");
    shell.env("ANDROID_SERIAL", adb.connect(&phone).unwrap()).envs(RealAdb::NO_DISCOVERY);
    shell.env("ANDROID_ADB_SERVER_PORT", adb.port().to_string()).env_remove("ADB_SERVER_SOCKET");
    run(&mut shell, &Format::Shell.export(script).unwrap(), &phone, folder.path())
}

#[test]
#[ignore = "needs adb"]
fn exported_shell_scripts_raise_every_planted_crash() {
    for crash in demo::crashes().iter().filter(|crash| !crash.is_flaky()) {
        assert_raised(crash, through_adb(Demo::new(), &script_of(crash)));
    }
}

#[test]
#[ignore = "needs adb"]
fn exported_shell_scripts_tell_a_clean_run_from_a_missing_widget() {
    let (status, said) = through_adb(Demo::sound(), &hostile_script());
    assert_eq!(status, 0, "{said}");
    let missing = vec![Step::on(Action::Tap, Selector::by_label("Nowhere"))];
    let (status, said) = through_adb(Demo::new(), &Script::new(demo::PACKAGE, missing));
    assert_eq!((status, said.lines().last()), (2, Some("Could not do 1. Tap “Nowhere”")));

    // With the scroll left out, on a smaller screen.
    let crash = planted("list-row");
    let steps = script_of(crash).steps().iter().step_by(2).cloned().collect();
    let small = Demo::new().with_size(720, 1280);
    assert_raised(crash, through_adb(small, &Script::new(demo::PACKAGE, steps)));
}

#[test]
#[ignore = "needs Appium and its Python client"]
fn exported_appium_tests_raise_the_crashes() {
    let python = std::env::var("REENACT_APPIUM_PYTHON").expect("see .ci/steps/40-export.sh");
    let folder = tempfile::tempdir().unwrap();
    let through_appium = |phone: &Running, appium: &RealAppium, script: &Script| {
        let text = Format::Appium.export(script).unwrap();
        run(Command::new(&python).env("APPIUM_URL", appium.url()), &text, phone, folder.path())
    };
    let phone = Phone::new(Demo::new()).start();
    let appium = RealAppium::start(&[&phone], true).unwrap();
    // One for each kind of step.
    let names = "uneven-split anr long-click list-row back rotation dark-theme background \
                 process-death offline denied-permission deep-link behind-login";
    for crash in names.split_whitespace().map(planted) {
        assert_raised(crash, through_appium(&phone, &appium, &script_of(crash)));
    }
    let phone = Phone::new(Demo::sound()).start();
    let appium = RealAppium::start(&[&phone], false).unwrap();
    let zoom = Step::on(Action::Pinch { zoom: Zoom::Out }, Selector::by_id("container"));
    let (status, said) = through_appium(&phone, &appium, &hostile_script().with_set_up(vec![zoom]));
    assert_eq!(status, 0, "{said}");
}
