//! Damage gives fewer hints, and never a panic.

use reenact_apk::{Map, Reader};

use crate::fixtures::{unzipped, zipped};
use crate::{built, crash_at};

#[test]
#[ignore = "needs the built app in ATLAS"]
fn atlas_damage_to_any_part_is_survived() {
    let whole = unzipped(&std::fs::read(built("plain.apk")).unwrap());
    let crash = crash_at("org.example.atlas.EditActivity", "save", 31);
    let mut random = fastrand::Rng::with_seed(1);
    let (mut warned, mut explained) = (0, 0);
    for round in 0..600 {
        let mut entries = whole.clone();
        // The code is the largest part, and the hardest to read.
        let code = entries.iter().position(|(name, _)| name == "classes.dex").unwrap();
        let part = if round % 2 == 0 { code } else { random.usize(..entries.len()) };
        let bytes = &mut entries[part].1;
        for _ in 0..1 << random.u8(..7) {
            let at = random.usize(..bytes.len());
            bytes[at] = [0, 0xff, random.u8(..)][random.usize(..3)];
        }
        let Ok(apk) = Reader::new().parse([zipped(&entries)]) else { continue };
        let map = Map::new(&apk);
        map.links();
        let explanation = map.explain(&crash);
        warned += usize::from(!explanation.warnings.is_empty());
        explained += usize::from(!explanation.triggers.is_empty());
    }
    assert!(warned > 50 && explained > 400, "{warned} warned of, {explained} explained");
}

#[test]
#[ignore = "needs the built app in ATLAS"]
fn atlas_without_its_resources_still_has_its_handlers() {
    let mut entries = unzipped(&std::fs::read(built("plain.apk")).unwrap());
    entries.iter_mut().find(|(name, _)| name == "resources.arsc").unwrap().1.truncate(100);
    let apk = Reader::new().parse([zipped(&entries)]).unwrap();
    let explanation =
        Map::new(&apk).explain(&crash_at("org.example.atlas.EditActivity", "save", 31));
    assert!(explanation.warnings[0].contains("resources.arsc is damaged"));
    assert_eq!(explanation.triggers[0].description, "Tap a view");
}
