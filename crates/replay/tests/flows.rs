//! Maestro flows, read and played on the demo app.

use std::fs;

use reenact_replay::export::Format;
use reenact_replay::{Script, Secrets, Session, Verdict};
use reenact_sim::demo::{self, Demo};
use reenact_ui::{Action, Flag, Rect, Screen, Step, View};

fn flow(commands: &str) -> String {
    format!("appId: {}\n---\n{commands}\n", demo::PACKAGE)
}

#[track_caller]
fn read(commands: &str) -> Script {
    Script::parse(flow(commands)).unwrap()
}

fn sentences(script: &Script) -> Vec<&str> {
    script.steps().iter().map(Step::description).collect()
}

/// What was done, and why it stopped.
fn play(commands: &str) -> (Vec<String>, Option<String>) {
    let replay = Session::new(Demo::sound()).replay(&read(commands), &()).unwrap();
    let done = replay.run().transitions().map(|(_, step, _)| step.description().to_owned());
    (done.collect(), replay.failure().map(|(at, why)| format!("{at}: {why}")))
}

fn without_comments(flow: &str) -> String {
    let lines = flow.lines().filter(|line| !line.trim_start().starts_with('#'));
    lines.flat_map(|line| [line, "\n"]).collect()
}

#[test]
fn an_export_is_read_back_whole_and_its_commands_alone_do_the_same() {
    for planted in demo::crashes() {
        let crash = reenact_crash::parse(planted.trace()).unwrap().remove(0);
        let script = Script::new(demo::PACKAGE, planted.solution().to_vec()).with_crash(crash);
        let written = Format::Maestro.export(&script).unwrap();
        let whole = Script::parse(written.replace('\n', "\r\n")).unwrap();
        assert_eq!(whole.steps(), script.steps());
        assert!(whole.crash().unwrap().is_same(script.crash().unwrap()));

        let bare = Script::parse(without_comments(&written)).unwrap();
        let actions =
            |it: &Script| it.steps().iter().map(|it| it.action().clone()).collect::<Vec<_>>();
        // Maestro has one command for a scroll and a swipe.
        if planted.name() != "list-row" {
            assert_eq!(actions(&bare), actions(&script), "{written}");
        }
        if planted.name() != "flaky" {
            let bare = bare.with_crash(script.crash().unwrap().clone());
            let replay = Session::new(Demo::new()).replay(&bare, &()).unwrap();
            assert_eq!(replay.verdict(), Verdict::SameCrash, "{written}");
        }
    }
}

#[test]
fn an_edit_counts_over_what_the_export_remembers() {
    let written = Format::Maestro.export(&read("- tapOn: History")).unwrap();
    let edited = Script::parse(written.replacen("text: \"History\"", "text: Friends", 1)).unwrap();
    assert_eq!(sentences(&edited), ["Tap “Friends”"]);
}

#[test]
fn a_log_in_as_teams_write_it_types_its_secret() {
    let script = Script::parse(format!(
        "# Signs in\nappId: ${{APP}}\nenv:\n  USER: ${{USER || \"{}\"}}\ntags: [smoke]\n---
- launchApp: {{ clearState: true }}
- tapOn: {{ text: Not now, optional: true }}
- tapOn: acc.*
- assertVisible: Email
- tapOn: Email
- inputText: ${{USER}}
- tapOn: Password
- inputText: ${{PASSWORD}}
- hideKeyboard
- tapOn: {{ id: \"{}:id/sign_in\" }}
- extendedWaitUntil: {{ visible: Sync now, timeout: 5000 }}
- assertNotVisible: Password
- takeScreenshot: done",
        demo::EMAIL,
        demo::PACKAGE
    ))
    .unwrap();
    assert_eq!(script.package(), "");
    let with = |password| {
        let secrets = Secrets::new().with("password", password);
        Session::new(Demo::new()).with_secrets(secrets).replay(&script, &()).unwrap()
    };
    assert_eq!(with(demo::PASSWORD).verdict(), Verdict::NoCrash);
    assert_eq!(with("another").failure(), Some((8, "that did not happen")));
}

#[test]
fn a_condition_decides_for_its_whole_block() {
    let block = |label| {
        format!(
            "- runFlow:\n    when: {{ visible: {label} }}\n    commands:\n      - tapOn: History\n      \
             - runFlow: {{ when: {{ platform: iOS }}, commands: [pasteText] }}\n      - back\n- tapOn: Friends"
        )
    };
    let all = ["Wait until “History” is shown", "Tap “History”", "Press Back", "Tap “Friends”"];
    assert_eq!(play(&block("History")), (all.map(String::from).to_vec(), None));
    assert_eq!(play(&block("Welcome")), (vec!["Tap “Friends”".to_owned()], None));
}

#[test]
fn only_a_command_that_says_so_scrolls_to_look() {
    assert_eq!(
        play("- tapOn: History\n- assertVisible: Ski trip").1.unwrap(),
        "1: that did not happen"
    );
    assert_eq!(play("- tapOn: History\n- scrollUntilVisible: { element: Ski trip }").1, None);
    assert_eq!(play("- tapOn: History\n- scroll\n- assertVisible: Ski trip").1, None);
}

#[test]
fn commands_that_belong_together_are_one_step() {
    let cases = [
        ("- stopApp\n- launchApp", "Stop the app and open it again"),
        ("- clearState\n- launchApp", "Clear the app's data and open it again"),
        ("- pressKey: home\n- launchApp: { stopApp: false }", "Leave the app and return to it"),
        ("- inputText: 007\n- inputText: 1.50", "Type “0071.50” into the field that has the focus"),
        ("- tapOn: Name\n- eraseText\n- inputText: \\${a} $5", "Type “${a} $5” into “Name”"),
        ("- swipe: { start: \"0%, 50%\", end: \"80%, 50%\" }", "Swipe in from the left edge"),
        ("- tapOn:\n    point: 50%,90%", "Tap the screen at 50%, 90%"),
    ];
    for (commands, sentence) in cases {
        let script = read(&format!("- launchApp\n- back\n{commands}"));
        assert_eq!(sentences(&script), ["Press Back", sentence]);
    }
}

#[test]
fn a_widget_is_found_by_pattern_place_and_neighbour() {
    let row = |at: i32, name: &str| {
        let button =
            View::new("Button", Rect::new(50, at, 100, at + 10)).flag(Flag::Clickable, true);
        [View::new("TextView", Rect::new(0, at, 50, at + 10)).text(name), button.text("Edit (1)")]
    };
    let rows = [row(0, "Tea"), row(20, "Café"), row(40, "Milk")].into_iter().flatten();
    let screen = Screen::new([View::new("Frame", Rect::new(0, 0, 100, 100)).children(rows)]);
    for (selector, y) in [
        ("{ text: \"edit.*\", index: 1 }", Some(25)),
        ("{ text: Edit (1), index: -1 }", Some(45)),
        ("{ text: Edit.*, rightOf: CAFÉ }", Some(25)),
        ("{ text: Edit.*, below: Café }", Some(45)),
        ("Milk|Juice", Some(45)),
        ("{ text: Milk, point: \"50%,10%\" }", Some(41)),
        ("{ text: Edit.*, above: Tea }", None),
        ("{ text: Edit.*, checked: true }", None),
        ("Mil", None),
    ] {
        let script = read(&format!("- tapOn: {selector}"));
        let again =
            Script::parse(without_comments(&Format::Maestro.export(&script).unwrap())).unwrap();
        assert_eq!(again.steps(), script.steps());
        let point = script.steps()[0].locate(&screen).and_then(|step| step.point());
        assert_eq!(point.map(|it| it.y), y, "{selector}");
    }
}

#[test]
fn what_only_a_flow_can_say_is_stored_and_exported_or_refused() {
    let script = read(
        "- runFlow:\n    when: { notVisible: Skip }\n    commands:\n      - tapOn: A\n      - back\n\
         - assertVisible: B\n- assertVisible: { text: C, optional: true }\n- scrollUntilVisible: { element: D }",
    );
    let folder = tempfile::tempdir().unwrap();
    script.save(folder.path().join("script.json")).unwrap();
    assert_eq!(Script::load(folder.path().join("script.json")).unwrap().steps(), script.steps());
    let written = without_comments(&Format::Maestro.export(&script).unwrap());
    assert_eq!(Script::parse(&written).unwrap().steps(), script.steps(), "{written}");
    let refusal = Format::Shell.export(&script).unwrap_err().to_string();
    assert!(
        refusal.contains("step 1 (Wait until “Skip” is gone): it has no optional steps"),
        "{refusal}"
    );
}

#[test]
fn a_flow_runs_those_beside_it_with_their_variables() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, commands| fs::write(folder.path().join(name), flow(commands)).unwrap();
    fs::create_dir(folder.path().join("parts")).unwrap();
    write("main.yaml", "- runFlow: { file: parts/open.yaml, env: { PAGE: History } }");
    write("parts/open.yaml", "- repeat: { times: 2, commands: [{ runFlow: tap.yaml }] }");
    write("parts/tap.yaml", "- tapOn: ${PAGE}");
    let script = Script::load(folder.path().join("main.yaml")).unwrap();
    assert_eq!(sentences(&script), ["Tap “History”"; 2]);

    write("parts/tap.yaml", "- runFlow: tap.yaml");
    let error = Script::load(folder.path().join("main.yaml")).unwrap_err().to_string();
    assert!(error.ends_with("more than 16 deep"), "{error}");
}

#[test]
fn what_cannot_be_done_is_refused_by_name_and_line() {
    for (commands, cause) in [
        ("- back\n- runScript: a.js", "line 4: the command `runScript` cannot be done"),
        ("- inputRandomEmail", "`inputRandomEmail`"),
        ("- tapOn: { width: 10 }", "found by `width`"),
        ("- tapOn:\n  id: save", "line 4: `id` must be indented"),
        ("- tapOn", "`tapOn` needs a value"),
        ("- tapOn: ${NAME}", "NAME has no value"),
        ("- inputText: ${output.a + 1}", "JavaScript `output.a + 1`"),
        ("- launchApp: org.example.other", "another app"),
        ("- launchApp: { arguments: { a: b } }", "`arguments`"),
        ("- repeat: { while: { visible: A }, commands: [back] }", "`while`"),
        ("- repeat: { times: 4000000000, commands: [] }", "more than 10000 commands"),
        ("- pressKey: TV Input", "`pressKey: TV Input`"),
        ("- runFlow: other.yaml", "give the flow as a file"),
        ("- &a back\n- *a", "alias"),
        ("- tapOn: \"open", "line 3"),
        (&"[".repeat(100), "nested too deeply"),
    ] {
        let error = Script::parse(flow(commands)).unwrap_err().to_string();
        assert!(error.starts_with("not a valid Maestro flow") && error.contains(cause), "{error}");
    }
    assert_eq!(*read("- inputText: ${PIN}").steps()[0].action(), Action::type_secret("pin"));
}
