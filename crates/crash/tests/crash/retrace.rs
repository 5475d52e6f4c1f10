//! Mappings, written by hand and by ProGuard.

use std::fs;
use std::process::Command;

use reenact_crash::Mapping;

use crate::first;

const MAPPING: &str = "org.example.Bill -> a.b:
    1:1:int org.example.Maths.divide(int):7:7 -> a
    1:1:int split(int):40 -> a
    void open() -> c
    void close() -> c
org.example.NoDinersException -> a:
org.example.Helper -> is:
";

#[test]
fn text_keeps_its_prefixes_and_its_words() {
    let given = "E/Tag: a: this is a a.b, e.g. empty\nE/Tag: \tat a.b.a(SourceFile:1)\nE/Tag: \tat a.b.c(SourceFile:5)\n";
    let expected = "E/Tag: org.example.NoDinersException: this is a org.example.Bill, e.g. empty
E/Tag: \tat org.example.Maths.divide(Maths.java:7)
E/Tag: \tat org.example.Bill.split(Bill.java:40)
E/Tag: \tat org.example.Bill.open(Bill.java:5)
E/Tag: \t<OR> at org.example.Bill.close(Bill.java:5)
";
    for saved in [MAPPING.to_owned(), MAPPING.replace("    ", "\t").replace('\n', "\r\n")] {
        let mapping = Mapping::parse(saved.as_bytes()).unwrap();
        assert_eq!(mapping.retrace_text(given), expected);
        assert_eq!(mapping.retrace(&first(given)), first(expected));
        assert_eq!(mapping.retrace(&first(expected)), first(expected));
    }
}

#[test]
fn a_traced_method_is_restored_by_its_parameters() {
    let more = "org.example.Shop -> a.c:
    void add(org.example.Bill[],long) -> a
    void clear() -> a
    void narrowed(java.lang.Object) -> b
    1:2:void org.example.Till.moved(int):5:6 -> c
";
    let mapping = Mapping::parse(format!("{MAPPING}{more}").as_bytes()).unwrap();
    for (class, name, signature, expected) in [
        ("a/c", "a", "([La/b;J)V", Some("org.example.Shop.add")),
        ("a.c", "a", "()V", Some("org.example.Shop.clear")),
        ("a.b", "a", "(I)I", Some("org.example.Bill.split")),
        ("a.c", "b", "(La/b;)V", Some("org.example.Shop.narrowed")),
        ("a.c", "c", "(I)V", Some("org.example.Till.moved")),
        ("a.c", "c", "", Some("org.example.Till.moved")),
        ("a.c", "a", "(Z)V", Some("org.example.Shop.a")),
        ("a.b", "c", "()V", Some("org.example.Bill.c")),
        ("a.b", "onClick", "(é", Some("org.example.Bill.onClick")),
        ("z.z", "a", "()V", None),
    ] {
        let restored = mapping.method(class, name, signature);
        let restored = restored.map(|(class, name)| format!("{class}.{name}"));
        assert_eq!(restored.as_deref(), expected, "{class}.{name}{signature}");
    }
}

#[test]
fn another_builds_mapping_does_not_fit() {
    let mapping = Mapping::parse(format!("# pg_map_id: abc1\n{MAPPING}").as_bytes()).unwrap();
    for (frame, fits) in [
        ("a.b.a(SourceFile:1)", true),
        ("a.b.a(SourceFile:9)", false),
        ("a.z.a(SourceFile:1)", false),
        ("a.b.a(r8-map-id-ffff:1)", false),
    ] {
        assert_eq!(
            mapping.fits(&first(&format!("java.lang.Error\n\tat {frame}"))),
            fits,
            "{frame}"
        );
    }
    assert!(Mapping::parse(b"just words").unwrap_err().to_string().contains("just words"));
}

#[test]
#[ignore = "needs a JDK and ProGuard"]
fn proguard_obfuscation_is_undone() {
    let folder = tempfile::tempdir().unwrap();
    let run = |command: &str, status: i32| {
        let mut words = command.split(' ');
        let output =
            Command::new(words.next().unwrap()).args(words).current_dir(&folder).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{command}: {output:?}");
        String::from_utf8(output.stderr).unwrap()
    };
    fs::write(folder.path().join("Main.java"), PROGRAM).unwrap();
    fs::write(folder.path().join("rules"), RULES).unwrap();
    run("javac --release 8 -d plain Main.java", 0);
    run("proguard @rules", 0);
    let [plain, hidden] = ["plain", "hidden.jar"]
        .map(|classes| run(&format!("java -cp {classes} org.example.Main"), 1));
    let mapping = Mapping::load(folder.path().join("mapping.txt")).unwrap();
    let outline = |crash: &reenact_crash::Crash| {
        let links = crash.exceptions().iter().map(|link| {
            let frames = link
                .frames()
                .iter()
                .map(|frame| format!("{}.{}:{:?}", frame.class(), frame.method(), frame.line()));
            format!("{} {:?} {:?}", link.class(), link.message(), frames.collect::<Vec<_>>())
        });
        links.collect::<Vec<_>>()
    };
    let (plain, obfuscated) = (first(&plain), first(&hidden));
    assert!(
        obfuscated.looks_obfuscated() && !obfuscated.is_same(&plain) && mapping.fits(&obfuscated)
    );
    assert_eq!(outline(&mapping.retrace(&obfuscated)), outline(&plain));
    assert_eq!(outline(&first(&mapping.retrace_text(&hidden))), outline(&plain));
}

const PROGRAM: &str = r#"package org.example;
public class Main {
    public static void main(String[] arguments) {
        try { new Bill().split(arguments.length); }
        catch (NoDiners cause) { throw new IllegalStateException(cause); }
    }
}
class NoDiners extends RuntimeException { NoDiners(String message) { super(message); } }
class Bill {
    int split(int diners) { return share(diners); }
    int share(long diners) {
        if (diners == 0) throw new NoDiners("a bill needs a diner");
        return 1;
    }
}
"#;

const RULES: &str =
    "-injars plain\n-outjars hidden.jar\n-dontwarn\n-dontoptimize\n-printmapping mapping.txt
-keepattributes SourceFile,LineNumberTable\n-renamesourcefileattribute SourceFile
-keep class org.example.Main { public static void main(java.lang.String[]); }\n";

#[test]
fn the_class_of_a_d8_lambda_is_not_obfuscated() {
    let looks = |frames| crate::first(&crate::trace("java.lang.Error", frames)).looks_obfuscated();
    assert!(!looks("Main.lambda$fill$0 org.example.-$$Lambda$Main$3JuCWsAV3m9.onClick"));
    assert!(looks("org.example.a.fill org.example.-$$Lambda$a$3JuCWsAV3m9.onClick"));
}

#[test]
fn an_inlined_method_keeps_the_source_file_of_its_own_class() {
    let text = r#"
org.example.Money -> a.b:
# {"id":"sourceFile","fileName":"Amounts.kt"}
org.example.Bill -> a.a:
    1:1:void org.example.Money.round():7:7 -> b
    1:1:void split():40 -> b
"#;
    let crash = "java.lang.ArithmeticException\n\tat a.a.b(SourceFile:1)";
    let crash = &reenact_crash::parse(crash).unwrap()[0];
    let marked = format!("\u{feff}{text}").into_bytes();
    for mapping in [Mapping::parse(text), Mapping::try_from(marked)] {
        let restored = mapping.unwrap().retrace(crash);
        let frames: Vec<_> = restored.frames().iter().map(ToString::to_string).collect();
        assert_eq!(
            frames,
            ["org.example.Money.round(Amounts.kt:7)", "org.example.Bill.split(Bill.java:40)"]
        );
    }
}
