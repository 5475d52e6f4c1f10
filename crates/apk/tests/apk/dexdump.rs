//! The classes, methods and line tables are those that Android's `dexdump` prints.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use reenact_apk::Apk;

use crate::built;

/// By class, and then by the method's name and signature.
type Tables = BTreeMap<String, BTreeMap<String, Vec<(u32, u32)>>>;

fn ours(path: &Path) -> Tables {
    let apk = Apk::open(path).unwrap();
    let methods = |class: reenact_apk::Class<'_>| {
        class.methods().map(|it| (format!("{}{}", it.name(), it.signature()), it.lines())).collect()
    };
    apk.classes().map(|class| (class.name().to_owned(), methods(class))).collect()
}

fn theirs(path: &Path) -> Tables {
    let output = Command::new("dexdump").arg(path).output().expect("dexdump is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8_lossy(&output.stdout);
    let mut tables = Tables::new();
    for class in text.split("\nClass #").skip(1) {
        let quoted = |part: &str, key: &str| {
            let line = part.lines().find(|line| line.trim_start().starts_with(key)).unwrap();
            line.split('\'').nth(1).unwrap().to_owned()
        };
        let descriptor = quoted(class, "Class descriptor");
        let name = descriptor[1..descriptor.len() - 1].replace('/', ".");
        let methods = class.rsplit_once("\n  Direct methods").unwrap().1.split(": (in L").skip(1);
        let table =
            |method: &str| (quoted(method, "name") + &quoted(method, "type"), lines(method));
        // Of two classes with one name, Android loads the first.
        tables.entry(name).or_insert_with(|| methods.map(table).collect());
    }
    tables
}

/// R8 shares one long table between methods, and `dexdump` prints it past a method's end.
fn lines(method: &str) -> Vec<(u32, u32)> {
    let length =
        method.split_once("insns size    : ").map_or("0", |it| it.1.split(' ').next().unwrap());
    let positions =
        method.lines().filter_map(|line| line.trim().strip_prefix("0x")?.split_once(" line="));
    let parsed = positions.map(|(at, line)| {
        (u32::from_str_radix(at, 16).unwrap(), line.parse::<i64>().unwrap() as u32)
    });
    parsed.filter(|(address, _)| *address < length.parse().unwrap()).collect()
}

/// `MORE_APKS` is a list of paths, parted as in `PATH`.
#[test]
#[ignore = "needs dexdump, the built app in ATLAS, and other APKs in MORE_APKS"]
fn atlas_classes_methods_and_lines_agree_with_dexdump() {
    let more = std::env::var_os("MORE_APKS").expect("MORE_APKS names ApiDemos at least");
    let own = ["plain.apk", "shrunk.apk"].map(built);
    let mut compared = 0;
    for path in own.into_iter().chain(std::env::split_paths(&more)).collect::<Vec<PathBuf>>() {
        let (ours, theirs) = (ours(&path), theirs(&path));
        assert!(ours.keys().eq(theirs.keys()), "{}: other classes", path.display());
        for (class, methods) in &theirs {
            assert_eq!(&ours[class], methods, "{}: {class}", path.display());
        }
        compared += theirs.values().flat_map(BTreeMap::values).map(Vec::len).sum::<usize>();
    }
    assert!(compared > 10_000, "only {compared} lines were compared");
}
