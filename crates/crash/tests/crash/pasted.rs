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
                reenact_crash::Clues::read(&crash, None, &[]);
            }
        }
    }
}
