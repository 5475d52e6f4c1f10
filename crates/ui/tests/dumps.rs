//! Real dumps.

use std::path::Path;

use reenact_ui::{Flag, PageType, Screen};

fn dump(name: &str) -> Screen {
    Screen::load(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/dumps").join(name),
    )
    .unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn shared_dumps_give_their_rows_and_find_their_widgets() {
    let table =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/dumps/EXPECTED.tsv");
    let table = std::fs::read_to_string(table).unwrap();
    assert!(table.lines().count() > 50);
    for row in table.lines().skip(1) {
        let name = row.split('\t').next().unwrap();
        let screen = dump(name);
        let [clickable, scrollable, editable] = [Flag::Clickable, Flag::Scrollable, Flag::Editable]
            .map(|flag| screen.widgets().filter(|widget| widget.is(flag)).count());
        let (nodes, package, rotation) =
            (screen.widgets().len(), screen.package().unwrap(), screen.rotation());
        assert_eq!(
            format!(
                "{name}\t{nodes}\t{clickable}\t{scrollable}\t{editable}\t{package}\t{rotation}"
            ),
            row
        );
        for step in screen.offers().iter().map(|offer| screen.step(offer)) {
            assert_eq!(step.locate(&screen).as_ref(), Some(&step), "{name}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn shared_dialogs_are_told_from_pages() {
    for name in [
        "file-explorer-dialog",
        "old-app-stopped",
        "old-popup-list",
        "permission-dialog",
        "permission-dialog-new",
        "system-dialog-new",
    ] {
        assert_eq!(dump(&format!("{name}.xml")).page_type(), PageType::Dialog, "{name}");
    }
    for name in [
        "compose-landscape",
        "landscape-cjk-search",
        "settings-app",
        "old-home-two-windows",
        "appium-login",
    ] {
        assert_eq!(dump(&format!("{name}.xml")).page_type(), PageType::General, "{name}");
    }
}
