//! The installed app's manifest, compiled as it is inside an APK.

use reenact_device::App;

use super::call::{Answer, Call, Failure};

/// Chunks of elements, and the strings that they refer to by number.
#[derive(Default)]
struct Compiler {
    strings: Vec<String>,
    elements: Vec<u8>,
}

pub(super) fn unzip(call: &mut Call<'_>, arguments: &[&str]) -> Answer {
    let handset = call.handset();
    if arguments != ["-p", &handset.apk_path(), "AndroidManifest.xml"] {
        return Err(Failure::Unknown);
    }
    let manifest = compile(handset.device.app());
    drop(handset);
    call.print(manifest);
    Ok(String::new())
}

/// The scheme, the host and the path.
pub(super) fn url_parts(url: &str) -> Option<[&str; 3]> {
    let (scheme, rest) = url.split(['?', '#']).next()?.split_once("://")?;
    let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    Some([scheme, host, path])
}

fn compile(app: &App) -> Vec<u8> {
    let mut xml = Compiler::default();
    let head = [("package", app.package()), ("versionName", app.version().unwrap_or_default())];
    xml.element("manifest", &head, |xml| {
        xml.element("application", &[], |xml| {
            for activity in app.activities() {
                xml.element("activity", &[("name", activity)], |xml| {
                    if app.launcher() == Some(activity) {
                        filters(xml, app);
                    }
                });
            }
        });
    });
    xml.finish()
}

fn filters(xml: &mut Compiler, app: &App) {
    xml.element("intent-filter", &[], |xml| {
        xml.element("action", &[("name", "android.intent.action.MAIN")], |_| {});
        xml.element("category", &[("name", "android.intent.category.LAUNCHER")], |_| {});
    });
    for [scheme, host, path] in app.links().iter().filter_map(|link| url_parts(link)) {
        xml.element("intent-filter", &[], |xml| {
            xml.element("action", &[("name", "android.intent.action.VIEW")], |_| {});
            xml.element("data", &[("scheme", scheme), ("host", host), ("path", path)], |_| {});
        });
    }
}

impl Compiler {
    fn element(
        &mut self,
        name: &str,
        attributes: &[(&str, &str)],
        children: impl FnOnce(&mut Self),
    ) {
        const NONE: u32 = u32::MAX;
        const STRING_VALUE: u32 = 0x0300_0008;
        // The line, the comment, the namespace and the name.
        let head = [1, NONE, NONE, self.string(name)];
        // Attributes start at byte 20, and each takes 20.
        let mut start = [&head[..], &[0x0014_0014, attributes.len() as u32, 0]].concat();
        for (name, value) in attributes {
            let (name, value) = (self.string(name), self.string(value));
            start.extend([NONE, name, value, STRING_VALUE, value]);
        }
        self.elements.extend(chunk(0x102, 16, &bytes(&start)));
        children(self);
        self.elements.extend(chunk(0x103, 16, &bytes(&head)));
    }

    fn string(&mut self, text: &str) -> u32 {
        self.strings.push(text.to_owned());
        self.strings.len() as u32 - 1
    }

    fn finish(self) -> Vec<u8> {
        let count = self.strings.len() as u32;
        let mut index = vec![count, 0, 0, 28 + 4 * count, 0];
        let mut text = Vec::new();
        for string in &self.strings {
            index.push(text.len() as u32);
            let length = string.encode_utf16().count() as u16;
            let units = [length].into_iter().chain(string.encode_utf16()).chain([0]);
            text.extend(units.flat_map(u16::to_le_bytes));
        }
        text.resize(text.len().next_multiple_of(4), 0);
        let pool = chunk(0x001, 28, &[bytes(&index), text].concat());
        chunk(0x003, 8, &[pool, chunk(0x180, 8, &[]), self.elements].concat())
    }
}

fn chunk(kind: u32, header_bytes: u32, content: &[u8]) -> Vec<u8> {
    [&bytes(&[kind | header_bytes << 16, 8 + content.len() as u32]), content].concat()
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
