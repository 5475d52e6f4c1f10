//! A Java source file, as it is on disk.

use std::path::Path;

use encoding_rs::WINDOWS_1252;
use tree_sitter::{Node, Tree};

use super::{Sources, listing, test_case};
use crate::error::Slips;
use crate::java::syntax::{self, NodeExt};
use crate::review::Task;
use crate::{Error, Warning};

/// A parsed Java file. Syntax errors cost only the tests that hold them.
///
/// Its syntax may nest 4,000 levels deep.
#[derive(Clone, Debug)]
pub struct JavaFile {
    pub(super) path: String,
    pub(super) text: String,
    encoding: Encoding,
    tree: Tree,
    pub(super) package: String,
    /// Without `import`, `static` and spaces.
    pub(super) imports: Vec<String>,
}

#[derive(Clone, Copy, Debug)]
enum Encoding {
    Utf8,
    /// Any bytes survive the round trip through it, whatever encoding they are really in.
    Windows1252,
    /// Can be read, but `diff` and `patch` do not take it.
    Utf16,
}

impl JavaFile {
    /// The size of the largest file that is read.
    pub const MAX_BYTES: u64 = 8 << 20;

    /// Reads a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let name = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let bytes = reenact_files::read(path, Self::MAX_BYTES)?;
        Self::parse(name.trim_start_matches("./"), bytes).map_err(|error| error.in_file(path))
    }

    /// Parses a file's content. Tasks, decisions and patches name the file by `path`.
    pub fn parse(path: &str, java: impl AsRef<[u8]>) -> Result<Self, Error> {
        let bytes = java.as_ref();
        if bytes.len() as u64 > Self::MAX_BYTES {
            return Err(reenact_files::Error::TooLarge { limit: Self::MAX_BYTES }.into());
        }
        // A patch must match the file byte for byte, so the text has to give its bytes back.
        let decoded = reenact_files::decode(bytes)?;
        let (text, encoding) = match std::str::from_utf8(bytes) {
            _ if bytes.contains(&0) && !decoded.contains('\0') => (decoded, Encoding::Utf16),
            Ok(text) => (text.into(), Encoding::Utf8),
            Err(_) => (WINDOWS_1252.decode_without_bom_handling(bytes).0, Encoding::Windows1252),
        };
        let tree = syntax::parse(&text).map_err(|why| Error::Invalid(why.into()))?;
        let text = text.into_owned();
        let (mut package, mut imports) = (String::new(), Vec::new());
        for node in tree.root_node().parts() {
            let names = || node.parts().into_iter().filter(|it| !it.kind().contains("annotation"));
            let name = || names().map(|it| it.text(&text)).collect::<Vec<_>>().join(".");
            match node.kind() {
                "package_declaration" => package = name(),
                "import_declaration" => imports.push(name().replace(char::is_whitespace, "")),
                _ => {}
            }
        }
        Ok(Self { path: path.to_owned(), text, encoding, tree, package, imports })
    }

    /// One task for each test that asserts something.
    ///
    /// An id holds a digest of the test, so answers are never applied to a test that has changed.
    pub fn tasks(&self, sources: &Sources) -> Vec<Task> {
        let tests = test_case::find(self).into_iter().filter(|test| !test.checks.is_empty());
        let mut helpers = listing::Helpers::default();
        tests.map(|test| listing::task(self, &test, sources, &mut helpers)).collect()
    }

    /// What gives no task: code that does not parse, and tests that assert nothing.
    pub fn warnings(&self) -> Vec<Warning> {
        let (mut errors, mut silent) = (Slips::default(), Slips::default());
        syntax::walk(self.root(), |node| {
            let is_error = node.is_error() || node.is_missing();
            if is_error {
                errors.note(|| format!("{} line {}", self.path, node.start_position().row + 1));
            }
            node.has_error() && !is_error
        });
        for test in test_case::find(self).iter().filter(|test| test.checks.is_empty()) {
            silent.note(|| test.title.clone());
        }
        let errors = errors.warning("a test with a syntax error is left out");
        errors.into_iter().chain(silent.warning("a test without assertions is left out")).collect()
    }

    pub(super) fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    /// `text` in the file's encoding, unless no patch can be made in that.
    pub(super) fn encode(&self, text: &str) -> Option<Vec<u8>> {
        match self.encoding {
            Encoding::Utf8 => Some(text.into()),
            Encoding::Windows1252 => Some(WINDOWS_1252.encode(text).0.into_owned()),
            Encoding::Utf16 => None,
        }
    }

    /// New code for this file. Where the real encoding is unknown, escapes mean the same in all.
    pub(super) fn spell(&self, code: &str) -> String {
        let escape = |c: char| match self.encoding {
            Encoding::Windows1252 if !c.is_ascii() => {
                c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect()
            }
            _ => c.to_string(),
        };
        code.chars().map(escape).collect()
    }
}
