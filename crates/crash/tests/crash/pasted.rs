//! Generated traces in every pasted form.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{first, forms, trace};

fn link() -> impl Strategy<Value = String> {
    let thrown = "(java\\.lang|org\\.example\\.db)\\.[A-Z][a-z]{3,20}Exception(: <[a-z]{5}> & \"[0-9é]{1,9}\"( [a-z]{3,9}){0,20}(\nthen [a-z]{3,9})?)?";
    let frame = "(android\\.view\\.)?[A-Z][a-z]{2,30}(\\$[1-9])?\\.(<init>|[a-z]{3,12}|lambda\\$run\\$0):[1-9][0-9]{0,3}";
    (thrown, prop::collection::vec(frame, 1..6))
        .prop_map(|(thrown, frames)| trace(&thrown, &frames.join(" ")))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Default::default() })]

    #[test]
    fn every_form_gives_the_clean_crash(links in prop::collection::vec(link(), 1..4)) {
        let crash = first(&links.join("Caused by: "));
        prop_assert_eq!(crash.exceptions().len(), links.len());
        for (form, bytes) in forms::pasted(&crash.to_string()) {
            let found = reenact_crash::read(&bytes[..]).unwrap().remove(0);
            prop_assert_eq!(found.signature(), crash.signature(), "{}", form);
            prop_assert!(form.starts_with("wrap") || form == "line numbers" || found.exceptions() == crash.exceptions(), "{form}: {found}");
        }
    }

    #[test]
    fn no_damage_causes_a_panic(link in link(), junk in prop::collection::vec((any::<prop::sample::Index>(), "[é中(): \n\\\\&<>#.\"]|at |Caused by: |Suppressed: |... 3 more"), 12)) {
        for (_, bytes) in forms::pasted(&link) {
            let mut text = String::from_utf8_lossy(&bytes).into_owned();
            junk.iter().for_each(|(at, junk)| text.insert_str(text.floor_char_boundary(at.index(text.len())), junk));
            for crash in reenact_crash::parse(&text).unwrap_or_default() {
                prop_assert!(crash.is_same(&crash), "{crash}");
                reenact_crash::Clues::of(&crash, None, &[]);
            }
        }
    }
}

#[test]
fn marks_around_names_go_and_those_in_messages_stay() {
    let clean = trace(
        "java.io.IOException: 2*3 is *not* <http://a.example|it> a_b_",
        "Bill.split_up Main.run",
    );
    for (plain, marked) in [
        ("split_up", "**split_up**"),
        ("split_up", "*split_up*"),
        ("split_up", "`split_up`"),
        ("java.io.IOException", "**java.io.IOException**"),
        ("IOException", "**IOException**"),
        ("java.io", "<http://java.io|java.io>"),
        ("at org.example", "at <http://org.example>"),
        ("at org.example", "at org.example<http://org.example/>"),
        ("at org.example", "at [org.example|http://org.example]"),
        ("Source.java:1", "[Source.java:1](https://code.example/Source.java#L1)"),
        ("split_up", "spl=\nit_up"),
    ] {
        assert_eq!(first(&clean.replace(plain, marked)), first(&clean), "{marked}");
    }
    assert_eq!(
        first(&clean).exceptions()[0].message(),
        Some("2*3 is *not* <http://a.example|it> a_b_")
    );
    let padded = trace("java.lang.Error: key=3D YWI=", "Main.run");
    assert_eq!(first(&padded).exceptions()[0].message(), Some("key=3D YWI="));
}

#[test]
fn a_frame_that_cannot_be_read_is_kept_as_a_line() {
    let frames = "Bill.split Main.pay Main.run";
    let java = trace("java.lang.Error: no", frames);
    let caused = trace("java.lang.RuntimeException", "Top.call") + "Caused by: " + &java;
    for clean in [java, caused, trace("\"main\" prio=5 tid=1 Blocked", frames)] {
        for method in ["split", "pay", "run"] {
            let crash = first(&clean.replace(method, &format!("{{{method}}}")));
            let [line] = crash.unread_lines() else { panic!("{method}: {crash:?}") };
            assert!(line.starts_with("at org.example.") && line.contains(method), "{line}");
            assert_eq!(crash.frames().len(), 3);
            let json = serde_json::to_string(&crash).unwrap();
            assert_eq!(serde_json::from_str::<reenact_crash::Crash>(&json).unwrap(), crash);
        }
        let prose = first(&format!("See (Main.java:1)\n\n{clean}\nOr (Bill.java:1)\n"));
        assert!(!serde_json::to_string(&prose).unwrap().contains("unread_lines"), "{prose:?}");
    }
}
