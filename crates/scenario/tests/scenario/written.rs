//! The steps of reports, as strangers write them.

use reenact_scenario::{Target, WrittenStep};

fn short(steps: &[WrittenStep]) -> String {
    let short = |step: &WrittenStep| match &step.target {
        Target::Words(words) => format!("{:?} {words}", step.act),
        Target::Any => format!("{:?}", step.act),
        other => format!("{:?} <{other:?}>", step.act),
    };
    steps.iter().map(short).collect::<Vec<_>>().join(", ")
}

#[test]
fn a_step_is_read_whatever_its_words() {
    for (text, steps) in [
        ("Open the app", ""),
        ("Settings > Backup > Export", "Touch settings, Touch backup, Touch export"),
        ("Click I have an account", "Touch i have account"),
        ("Long press on a note", "LongTouch <Row>"),
        ("open the three dots menu", "Touch <Menu>"),
        ("Enter any 4 digit number into the PIN field", "Type(Some(\"1111\")) pin"),
        ("Set the name to e.g. Ada", "Touch name, Type(Some(\"Ada\")) name"),
        ("Press the home button", "Device(Background)"),
        ("Change the orientation", "Rotate(None)"),
        ("Tap Save and the app crashes", "Touch save"),
        ("A dialog pops up", ""),
    ] {
        assert_eq!(short(&WrittenStep::list(text)), steps, "{text}");
    }
}

#[test]
fn a_template_gives_its_list_and_its_title_and_nothing_else() {
    let report = "Crash when rotating in Settings\n\n<!-- 1. Go to '...'\n2. Click on '....' -->\n\
        **Steps to reproduce**\n1. Tap **Notes**\n2. Tap “New”\n\n**Expected behavior**\nIt is saved.\n\
        ```\nI/Choreographer: Open slot\n\tat org.example.Notes.open(Notes.java:1)\n```\n";
    for report in [report.to_owned(), report.replace('\n', "\r\n")] {
        let ways: Vec<_> = WrittenStep::ways(&report).iter().map(|way| short(way)).collect();
        assert_eq!(ways, ["Touch notes, Touch New", "Touch settings, Rotate(None)"]);
    }
}

#[test]
fn a_trace_alone_tells_no_way_and_a_flood_is_cut() {
    let trace = reenact_sim::demo::crashes()[0].trace();
    assert_eq!(WrittenStep::ways(trace), Vec::<Vec<_>>::new());
    assert_eq!(WrittenStep::ways(&"1. Tap Next\n".repeat(1000))[0].len(), 40);
}
