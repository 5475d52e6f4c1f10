//! Dumps, names, offers, states and selectors, on small screens.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use reenact_ui::{Action, Detail, Flag, PageType, Point, Rect, Screen, Step, View};

fn view(class: &str, [left, top, right, bottom]: [i32; 4]) -> View {
    View::new(format!("android.widget.{class}"), Rect::new(left, top, right, bottom))
}

fn button(label: &str, top: i32) -> View {
    view("Button", [0, top, 500, top + 100]).text(label).flag(Flag::Clickable, true)
}

fn page(children: impl IntoIterator<Item = View>) -> Screen {
    Screen::new([view("FrameLayout", [0, 0, 1000, 2000]).package("a.b").children(children)])
}

/// Rows with a title and an unlabelled bin.
fn list(titles: &[&str], height: i32) -> View {
    let rows = (0..).zip(titles).map(|(row, title)| {
        let (top, bottom) = (200 + row * height, 200 + (row + 1) * height);
        let bin = view("ImageButton", [900, top, 1000, bottom]).resource_id("a.b:id/bin");
        let parts =
            [view("TextView", [0, top, 800, bottom]).text(*title), bin.flag(Flag::Clickable, true)];
        view("LinearLayout", [0, top, 1000, bottom]).children(parts)
    });
    view("ListView", [0, 200, 1000, 2000]).children(rows)
}

fn sentences(screen: &Screen) -> Vec<String> {
    screen.offers().iter().map(|offer| screen.step(offer).description().to_owned()).collect()
}

#[track_caller]
fn step(screen: &Screen, sentence: &str) -> Step {
    let offer = sentences(screen).iter().position(|known| known == sentence);
    screen.step(&screen.offers()[offer.unwrap_or_else(|| panic!("{:?}", sentences(screen)))])
}

#[test]
fn appium_source_reads_like_a_dump() {
    let dump = r#"junk<hierarchy rotation="1"><node class="android.widget.EditText" text="a&amp;b &#55357;&#56832;"
        bounds="[0,-5][10,10]" /></hierarchy>UI hierchary dumped to: /dev/tty"#;
    let source = r#"<hierarchy rotation="1"><android.widget.EditText text="a&amp;b 😀" displayed="true"
        bounds="[0,-5][10,10]" /></hierarchy>"#;
    let screen = Screen::parse(dump).unwrap();
    assert_eq!(screen, Screen::parse(source).unwrap());
    assert_eq!((screen.rotation(), screen.widget(0).unwrap().is(Flag::Editable)), (1, true));
}

#[test]
fn bad_dumps_name_their_fault() {
    let deep = format!("<hierarchy>{}", "<node>".repeat(100_000));
    for (xml, fault) in [
        ("", "empty"),
        ("ERROR: could not get idle state.", "idle state"),
        ("<html/>", "<hierarchy>"),
        ("<hierarchy>\n<node>", "cut off before </hierarchy> (line 2)"),
        ("<hierarchy>\n\n<node bounds='1,2'/>", "are not like \"[0,0][1080,1920]\" (line 3)"),
        ("<hierarchy><node text=\"a", "cut off"),
        (&deep, "more than 512 deep"),
    ] {
        let message = Screen::parse(xml).unwrap_err().to_string();
        assert!(message.contains(fault), "{message}");
    }
}

#[test]
fn widgets_are_named_as_a_person_would() {
    let touchable = |class, bounds| view(class, bounds).flag(Flag::Clickable, true);
    let screen = page([
        touchable("ImageView", [0, 0, 100, 100]).resource_id("a.b:id/shareButton"),
        touchable("ImageView", [900, 0, 1000, 100]),
        // Compose and Flutter: no id, and the words in a child or a description.
        touchable("View", [0, 100, 500, 200])
            .child(view("View", [0, 100, 500, 200]).description("Add item")),
        list(&["Milk"], 100),
        view("TextView", [0, 1700, 500, 1800]).text("Email"),
        view("EditText", [0, 1800, 500, 1900]).text("typed@example.org"),
        button("Off", 1900).flag(Flag::Enabled, false),
    ]);
    let expected = [
        "Tap “share button”",
        "Tap the image at the top right",
        "Tap “Add item”",
        "Tap “Milk”",
        "Tap the button beside “Milk”",
        "Type into “Email”",
        "Tap “Email”",
    ];
    assert_eq!(
        sentences(&screen).iter().map(|s| s.replace("Clear", "Type into")).collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn a_covered_widget_is_touched_where_it_shows() {
    let card = view("CardView", [0, 0, 1000, 1000]).description("Card").flag(Flag::Clickable, true);
    let screen = page([
        button("Hidden", 450),
        card.child(button("Middle", 450).child(view("View", [0; 4]))),
    ]);
    assert_eq!(sentences(&screen), ["Tap “Card”", "Tap “Middle”"]);
    let wide = view("Button", [0, 400, 1000, 600]).text("Wide").flag(Flag::Clickable, true);
    let card = view("CardView", [0, 0, 1000, 1000]).description("Card").flag(Flag::Clickable, true);
    assert_eq!(step(&page([card.child(wide)]), "Tap “Card”").point(), Some(Point::new(500, 250)));
}

#[test]
fn menus_and_dialogs_are_told_from_pages() {
    let floating =
        |content: View| Screen::new([view("FrameLayout", [500, 100, 1000, 2000]).child(content)]);
    assert_eq!(page([list(&["A"], 100)]).page_type(), PageType::General);
    assert_eq!(floating(list(&["A"], 100)).page_type(), PageType::Menu);
    assert_eq!(
        floating(button("OK", 200).resource_id("android:id/content")).page_type(),
        PageType::Dialog
    );
}

#[test]
fn the_state_ignores_clocks_counters_and_the_length_of_lists() {
    let screen = |clock: &str, inbox: &str, rows: &[&str]| {
        page([view("TextView", [500, 0, 1000, 100]).text(clock), button(inbox, 0), list(rows, 100)])
    };
    let first = screen("9:41 AM", "Inbox (3)", &["Milk"]);
    let later = screen("11:02 PM", "Inbox (1,204)", &["Eggs", "Tea", "Jam"]);
    assert_eq!(first.state(Detail::Layout), later.state(Detail::Layout));
    assert_ne!(first.state(Detail::Controls), later.state(Detail::Controls));
    assert_ne!(
        first.state(Detail::Layout),
        screen("9:41 AM", "Outbox (3)", &["Milk"]).state(Detail::Layout)
    );
    assert_ne!(
        first.state(Detail::Layout),
        first.clone().with_activity("a.b.C").state(Detail::Layout)
    );
}

#[test]
fn a_selector_follows_its_row_and_takes_no_other() {
    let bin =
        step(&page([list(&["Item 1", "Item 2", "Item 3"], 100)]), "Tap the button beside “Item 2”");
    let tablet = page([list(&["Item 0", "Item 1", "Item 2"], 300)]);
    assert_eq!(bin.locate(&tablet).unwrap().point(), Some(Point::new(950, 950)));
    let without = page([list(&["Item 1", "Item 3"], 100)]);
    assert_eq!(bin.locate(&without), None);
    assert_eq!(step(&tablet, "Tap “Item 2”").locate(&without), None);
    assert_eq!(step(&tablet, "Tap “Item 2”").locate(&page([list(&["Item 1"], 100)])), None);
}

#[test]
fn a_selector_survives_a_counter_a_translation_and_a_new_id() {
    let save = |label, id| page([button("Help", 0), button(label, 100).resource_id(id)]);
    let recorded = step(&save("Save 3", "a.b:id/save"), "Tap “Save 3”");
    for (label, id) in
        [("Save 12", "a.b.debug:id/save"), ("Speichern", "a.b:id/save"), ("Save 3", "a.b:id/x")]
    {
        assert_eq!(
            recorded.locate(&save(label, id)).unwrap().point(),
            Some(Point::new(250, 150)),
            "{label}"
        );
    }
    let delete = step(&save("Delete", "android:id/button1"), "Tap “Delete”");
    assert_eq!(delete.locate(&save("OK", "android:id/button1")), None);
}

#[test]
fn a_step_needs_a_known_action_and_a_place() {
    let read = |json| serde_json::from_str::<Step>(json).map_err(|error| error.to_string());
    let typed = read(r#"{"action": "type", "bounds": [0, 0, 10, 20], "text": "12.50"}"#).unwrap();
    assert_eq!(
        (typed.action(), typed.point()),
        (&Action::type_text("12.50"), Some(Point::new(5, 10)))
    );
    assert!(read(r#"{"action": "tap"}"#).unwrap_err().contains("needs `widget` or `bounds`"));
    assert!(read(r#"{"action": "tapp"}"#).unwrap_err().contains("unknown variant `tapp`"));
    assert!(read(r#"{"action": "key", "key": "bak"}"#).unwrap_err().contains("unknown key"));
}

fn any_view() -> impl Strategy<Value = View> {
    let corner = prop_oneof![9 => -50..300, 1 => any::<i32>()];
    let own = (
        "(Button|EditText|ListView|View)",
        "[ab1<&\"'\n é😀]{0,4}",
        [corner.clone(), corner.clone(), corner.clone(), corner],
    );
    let leaf = (own, any::<[bool; 2]>()).prop_map(|((class, text, bounds), [clicks, scrolls])| {
        view(&class, bounds)
            .text(text)
            .flag(Flag::Clickable, clicks)
            .flag(Flag::Scrollable, scrolls)
    });
    leaf.clone().prop_recursive(4, 24, 4, move |inner| {
        (leaf.clone(), prop::collection::vec(inner, 0..4))
            .prop_map(|(parent, children)| parent.children(children))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn writing_then_parsing_is_the_identity(windows in prop::collection::vec(any_view(), 0..3)) {
        let screen = Screen::new(windows);
        prop_assert_eq!(&Screen::parse(screen.to_xml()).unwrap(), &screen);
    }

    #[test]
    fn every_offer_reaches_its_widget_and_is_found_again(window in any_view()) {
        let screen = page([window]);
        for offer in screen.offers() {
            let step = screen.step(offer);
            prop_assert_eq!(screen.receiver(offer.action(), offer.point()).unwrap().index(), offer.widget());
            prop_assert_eq!(step.locate(&screen), Some(step.clone()));
            prop_assert_eq!(serde_json::from_str::<Step>(&serde_json::to_string(&step).unwrap()).unwrap(), step);
        }
    }
}

#[test]
fn each_of_thousands_of_buttons_has_its_own_step() {
    let screen = Screen::new([view("FrameLayout", [0, 0, 1000, 400_000])
        .children((0..4000).map(|row| button(&format!("Item {}", row / 2), 100 * row)))]);
    let steps: Vec<_> = screen.offers().iter().map(|offer| screen.step(offer)).collect();
    assert_eq!(steps.len(), 4000);
    for row in [0, 1, 2345, 3999] {
        assert_eq!(steps[row].description(), format!("Tap “Item {}”", row / 2));
        assert_eq!(steps[row].target(&screen), screen.widget(row + 1));
    }
}
