//! Reading sentences, and linking them to steps.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use reenact_replay::Script;
use reenact_scenario::{Act, Component, Description, Scenario};
use reenact_ui::{Action, Direction, Key, Orientation, Selector, Step, Zoom};

use crate::support::tap;

const PAPER: &str = "I touched the “Search” text field at the top of the touchscreen. \
    I typed “crash droid” in the “Search” text field. I touched the “CrashDroid” list item.";

fn typed(text: &str) -> Act {
    Act::Type(Some(text.to_owned()))
}

fn typing(label: &str, text: &str) -> Step {
    Step::on(Action::type_text(text), Selector::by_label(label))
}

fn acts(text: impl AsRef<[u8]>) -> Vec<(Act, Option<String>, usize)> {
    let told = Description::parse(text).unwrap();
    let sentences = told.sentences().iter();
    sentences
        .filter_map(|it| Some((it.act()?.clone(), it.label().map(Into::into), it.actions())))
        .collect()
}

#[test]
fn the_papers_example_is_thirteen_actions() {
    let (search, item) = (Some("Search".to_owned()), Some("CrashDroid".to_owned()));
    let expected = [
        (Act::Touch, search.clone(), 1),
        (typed("crash droid"), search, 11),
        (Act::Touch, item, 1),
    ];
    assert_eq!(acts(PAPER), expected);
}

#[test]
fn one_sentence_says_one_act() {
    let cases = [
        ("I longtouched the image.", Act::LongTouch, None),
        ("Long-pressed 'Bob's list'", Act::LongTouch, Some("Bob's list")),
        ("Press and hold «Notes»", Act::LongTouch, Some("Notes")),
        ("I touched the “...” button.", Act::Touch, Some("...")),
        ("I touched the “More...” list view item.", Act::Touch, Some("More...")),
        ("I pressed the 6 button.", Act::Touch, None),
        ("On the home screen, click \"Save and open\"", Act::Touch, Some("Save and open")),
        ("I swiped from right to left on the picker.", Act::Swipe(Some(Direction::Left)), None),
        ("I swiped up on the left of the list", Act::Swipe(Some(Direction::Up)), None),
        ("then scrolled to the bottom", Act::Scroll(Some(Direction::Down)), None),
        ("I pinched out", Act::Pinch(Some(Zoom::In)), None),
        ("Zoom out on the map", Act::Pinch(Some(Zoom::Out)), None),
        ("I pressed the back button", Act::Key(Key::BACK), None),
        ("Hit the volume up key", Act::Key(Key::VOLUME_UP), None),
        ("I went back to the list", Act::Key(Key::BACK), None),
        ("I turned the phone to landscape", Act::Rotate(Some(Orientation::Landscape)), None),
        ("Turn on airplane mode", Act::Device(Action::Offline { on: true }), None),
        ("Enter \"Grüße, 1.5. Tap; 你好\" in `Note`", typed("Grüße, 1.5. Tap; 你好"), Some("Note")),
        ("I filled the “Name” field with “Ada”", typed("Ada"), Some("Name")),
        ("I typed my name into “Name”", Act::Type(None), Some("Name")),
    ];
    for (text, act, label) in cases {
        let found: Vec<_> = acts(text).into_iter().map(|it| (it.0, it.1)).collect();
        assert_eq!(found, [(act, label.map(str::to_owned))], "{text}");
    }
    assert_eq!(acts("I opened the app. The list was empty! Check that it says “0”."), []);
}

#[test]
fn all_eleven_components_are_known() {
    use Component::*;
    let names = "list item,grid item,button,text field,checkbox,radio button,toggle button,spinner,picker,seek bar,image";
    let text: String =
        names.split(',').map(|name| format!("I touched the blue {name}.\n")).collect();
    let told = Description::parse(text).unwrap();
    let found: Vec<_> = told.sentences().iter().filter_map(|it| it.component()).collect();
    let all = [
        ListItem,
        GridItem,
        Button,
        TextField,
        Checkbox,
        RadioButton,
        ToggleButton,
        Spinner,
        Picker,
        SeekBar,
        Image,
    ];
    assert_eq!(found, all);
}

#[test]
fn every_way_of_saving_it_gives_the_same_acts() {
    let utf16: Vec<u8> =
        [0xff, 0xfe].into_iter().chain(PAPER.encode_utf16().flat_map(u16::to_le_bytes)).collect();
    assert_eq!(acts(utf16), acts(PAPER));
    let mut forms = vec![
        format!("\u{feff}# Search\r\n\r\n{}\r\n", PAPER.replace(". ", ".\r\n")),
        PAPER.replace(". ", "\r"),
        PAPER.replace(['“', '”'], "\""),
        PAPER.replace(['“', '”'], "'"),
        PAPER.replace("the ", "the\u{a0}"),
        format!("1. {}", PAPER.replace(". ", "\n  2) ")),
        format!("> - [x] {}", PAPER.replace(". ", "\n> * ")),
        PAPER.replace(". I", ", and then"),
        PAPER.replace(". ", "; "),
    ];
    // An editor may wrap the line at any space.
    forms.extend(
        PAPER.match_indices(' ').map(|(at, _)| format!("{}\n{}", &PAPER[..at], &PAPER[at + 1..])),
    );
    for form in forms {
        assert_eq!(acts(&form), acts(PAPER), "{form:?}");
    }
}

#[track_caller]
fn check_links(text: &str, steps: &[Step], expected: &[usize]) {
    let told = Description::parse(text).unwrap();
    let lines: Vec<_> =
        told.link(steps).unwrap().iter().map(|it| it.map_or(0, |it| it.line())).collect();
    assert_eq!(lines, expected);
}

#[test]
fn sentences_link_to_steps() {
    let scroll = Step::on(Action::Scroll { direction: Direction::Down }, Selector::by_id("list"));
    let search = [tap("Search"), typing("Search", "Ski")];
    check_links("Tap “Search”\nType “ski”", &search, &[1, 2]);
    check_links("Tap “Search”\nType “ski”", &search[1..], &[2]);
    check_links("Type “ski”", &search, &[0, 1]);
    check_links("Tap “+” twice\nIt shows 2", &[tap("More"), tap("More")], &[1, 1]);
    check_links("Scroll down\nSwipe up", &[scroll.clone(), scroll.clone()], &[1, 2]);
    check_links("Scroll down\nTap it", &[scroll.clone(), scroll, tap("Row")], &[1, 1, 2]);
    check_links("Type “cafe\u{301}” in “Cafe\u{301}”.\0", &[typing("Café", "café")], &[1]);
    check_links("Go back", &[tap("Navigate up")], &[1]);
}

#[test]
fn a_mismatch_names_the_first_sentence_that_differs() {
    let steps = [tap("History"), tap("15%"), typing("Name", "Ada")];
    let differs = |text: &str| {
        let mismatch = Description::parse(text).unwrap().link(&steps).unwrap_err();
        (mismatch.sentence().map(|it| it.0), mismatch.recorded().map(|it| it.0))
    };
    assert_eq!(differs("Tap “History”\nLong-press “15%”\nSwipe"), (Some(2), Some(1)));
    assert_eq!(differs("Tap “History”\n\nTap “1”"), (Some(3), Some(1)));
    assert_eq!(differs("Tap it twice\nType “Eve”"), (Some(2), Some(2)));
    assert_eq!(differs("Tap it twice"), (None, Some(2)));
    assert_eq!(differs("Tap it twice\nType “Ada”\nPress Enter"), (Some(3), None));
}

#[test]
fn steps_take_their_sentences_and_a_secret_stays_out() {
    let secret = Step::on(Action::type_secret("password"), Selector::by_label("Password"));
    let told =
        Description::parse("I typed “hunter2” as the password and pressed “Go”. So hunter2 works.");
    let script = Script::new("org.app", vec![secret, tap("Go")]);
    let scenario = Scenario::new(script).with_description(told.unwrap()).unwrap();
    let sentences: Vec<_> = scenario.script().steps().iter().map(Step::description).collect();
    assert_eq!(sentences, ["Type your password into “Password”", "Pressed “Go”"]);
    assert!(!scenario.description().text().contains("hunter2"));
}

#[test]
fn everyday_wording_fits() {
    let history = "I am tapping “History”|She taps History|I'll tap it|I've clicked “History”|User should tap “History”|\
        When I tap “History”|Launch the app and tap “History”|Start Splitter then tap “History”|\
        On the home screen tap “History”|Steps to reproduce: tap “History”|Open Splitter\nTap “History”|\
        Open the “History” page in the app|Tap “History” -> opens the list|Tap “History”, it crashes 3 times out of 5|\
        Type: bug\nTap “History”\nCheck the list is shown\nCheck if it is sorted\nScroll position is kept|\
        a) Tap it|1 - Tap it|1\tTap it|1.1 Tap it|#1 Tap it|◦ Tap it|\u{f0b7}\tTap it|o\tTap it|Tap the row that is red";
    let amount = "Type in the amount “12”|Fill “Bill amount” with 12|enter 12 as the “Bill amount”|\
        Enter “Bill amount”: “12”|In the “amount” field, type “12”";
    let cases = [
        (history, vec![tap("History")]),
        (amount, vec![typing("Bill amount", "12")]),
        (
            "Tap Sign in\nTap Sync now|Tap it on my 6\" phone\nTap it|Double-taps it",
            vec![tap("Sign in"), tap("Sync now")],
        ),
        (
            "Long-taps it|Presses and holds it",
            vec![Step::on(Action::LongPress, Selector::by_id("row"))],
        ),
        (
            "Turn on “Dark theme”|Toggle dark mode on",
            vec![Step::new(Action::DarkMode { on: true })],
        ),
        ("Turn off the internet|Disable network", vec![Step::new(Action::Offline { on: true })]),
        ("Turn the phone", vec![Step::new(Action::Rotate { orientation: Orientation::Landscape })]),
        ("Open “app://a”", vec![Step::new(Action::OpenLink { url: "app://a".into() })]),
        ("Leaves the app|Leave the app and go back", vec![Step::new(Action::Background)]),
    ];
    for (texts, steps) in cases {
        for text in texts.split('|') {
            let linked = Description::parse(text).unwrap().link(&steps).map(drop);
            assert_eq!(linked, Ok(()), "{text}");
        }
    }
}

#[test]
fn words_that_only_look_right_do_not_fit() {
    let cases = [
        ("Tap “Delete History”|Tap “story”|Poke it", tap("History")),
        ("Type “2”|In the “Tip” field, type “12”|Clear it", typing("Bill amount", "12")),
        ("Tap “Feedback”|Tap “Back up now”", Step::new(Action::Key { key: Key::BACK })),
    ];
    for (texts, step) in cases {
        for text in texts.split('|') {
            assert!(
                Description::parse(text).unwrap().link(std::slice::from_ref(&step)).is_err(),
                "{text}"
            );
        }
    }
    let unknown = Description::parse("\nPoke it").unwrap().link(&[tap("A")]).unwrap_err();
    assert!(unknown.to_string().contains("line 2 has no verb"));
}

#[test]
fn a_sentence_that_nothing_checked_is_shown_with_its_step() {
    let told = Description::parse(
        "1. Tap History\nExpected: a list\n2. Tap Friends\n3. type 99 as the amount",
    )
    .unwrap();
    let script =
        Script::new("org.app", vec![tap("History"), tap("Groceries"), typing("Amount", "12")]);
    let scenario = Scenario::new(script).with_description(told).unwrap();
    let sentences: Vec<_> = scenario.script().steps().iter().map(Step::description).collect();
    let expected = [
        "Tap “History”",
        "Tap Friends (Tap “Groceries”)",
        "Type 99 as the amount (Type “12” into “Amount”)",
    ];
    assert_eq!(sentences, expected);
}

fn any_step() -> impl Strategy<Value = Step> {
    let words = || "[a-zA-Z0-9 .,;!?'%&äß你-]{1,70}";
    let fixed = [
        Action::Tap,
        Action::LongPress,
        Action::type_text(""),
        Action::type_secret("password"),
        Action::Scroll { direction: Direction::Up },
        Action::Swipe { direction: Direction::Left },
        Action::Pinch { zoom: Zoom::Out },
        Action::Key { key: Key::DPAD_UP },
        Action::Key { key: Key(29) },
        Action::Rotate { orientation: Orientation::Portrait },
        Action::DarkMode { on: false },
        Action::Background,
        Action::ProcessDeath,
        Action::Offline { on: false },
        Action::DenyPermissions,
        Action::OpenLink { url: "app://a.b/c?d=1".into() },
    ];
    let action = prop_oneof![4 => prop::sample::select(fixed.to_vec()), 1 => words().prop_map(Action::type_text)];
    (action, words()).prop_map(|(action, label)| match action.needs_widget() {
        true => Step::on(action, Selector::by_label(label)),
        false => Step::new(action),
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_written_description_fits_its_steps(steps in prop::collection::vec(any_step(), 0..6)) {
        let told = Description::of_steps(&steps);
        let lines: Vec<_> = told.link(&steps).unwrap().iter().map(|it| it.unwrap().line()).collect();
        prop_assert_eq!(lines, (1..=steps.len()).collect::<Vec<_>>());
    }

    #[test]
    fn no_word_of_any_text_is_lost(text in "[a-zİK“”\"' .,;\n]{0,80}") {
        let told = Description::parse(&text).unwrap();
        let letters = |text: &str| text.replace(|c: char| !c.is_alphabetic(), "").replace("then", "").replace("and", "");
        let kept: String = told.sentences().iter().map(|it| it.text()).collect();
        prop_assert_eq!(letters(&kept), letters(&text));
    }
}
