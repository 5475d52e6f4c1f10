//! R8 and ProGuard mappings.

mod index;
mod messages;
mod stack;
mod tables;
mod text;

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use proguard::{ProguardMapper, ProguardMapping, StackFrame};

use self::index::Index;
use self::stack::Walk;
use crate::{Crash, Error, Frame, names};

/// An R8 or ProGuard `mapping.txt`, which restores classes, methods, lines and inlined frames.
///
/// ```
/// let mapping = reenact_crash::Mapping::parse(b"
/// org.example.Bill -> a.a:
///     1:3:int split(int):40:42 -> b
/// ")?;
/// let crash = &reenact_crash::parse("java.lang.ArithmeticException\n\tat a.a.b(SourceFile:2)")?[0];
/// assert!(crash.looks_obfuscated() && mapping.fits(crash));
/// assert_eq!(mapping.retrace(crash).frames()[0].to_string(), "org.example.Bill.split(Bill.java:41)");
/// # Ok::<(), reenact_crash::Error>(())
/// ```
pub struct Mapping {
    index: Index,
}

/// Why a mapping seems to be of another build than a crash.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Misfit {
    /// R8 has stamped both, and the stamps differ.
    #[error("the trace is of the build with map id {trace}, but the mapping has id {mapping}")]
    Id {
        /// The id in the trace's frames.
        trace: String,
        /// The id in the mapping's header.
        mapping: String,
    },
    /// The mapping lacks too many of the obfuscated frames.
    #[error(
        "the mapping lacks {unknown} of the trace's {total} obfuscated frames, such as {example}"
    )]
    Frames {
        /// How many it lacks.
        unknown: usize,
        /// How many frames look obfuscated.
        total: usize,
        /// The first that it lacks.
        example: String,
    },
}

impl Mapping {
    /// The most bytes that a mapping may have: 768 MiB.
    pub const MAX_BYTES: u64 = 768 << 20;

    /// Reads and [parses](Self::parse) a file, in little more memory than the file's size.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::try_from(reenact_files::read(path, Self::MAX_BYTES)?).map_err(|error| match error {
            Error::File(error) => error.in_file(path).into(),
            error => error,
        })
    }

    /// Parses a mapping in any encoding. It keeps a copy of the text; `try_from` takes over a
    /// `Vec<u8>` instead.
    pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Self, Error> {
        Self::from_text(decode(bytes.as_ref())?.into_owned())
    }

    fn from_text(text: String) -> Result<Self, Error> {
        let index = Index::new(text).map_err(|found| {
            Error::malformed(
                "R8 or ProGuard mapping",
                format!("expected lines like `org.example.Bill -> a.b:`, but found {found}"),
            )
        })?;
        Ok(Self { index })
    }

    /// The crash with its names restored. One that has them already stays as it is.
    ///
    /// Where a frame has no line and several methods share its name, the first is taken.
    pub fn retrace(&self, crash: &Crash) -> Crash {
        stack::retrace(&self.index, crash)
    }

    /// The same text with names restored, line prefixes and all.
    ///
    /// Frames that a paste has broken or run together come back on lines of their own, and a
    /// report in JSON comes back as a plain trace.
    pub fn retrace_text(&self, text: &str) -> String {
        text::retrace(&self.index, text)
    }

    /// The original class and name of a method that a method trace declares, or `None` for a class
    /// that the mapping lacks.
    ///
    /// `class` may be parted by dots or slashes. `signature` is the JVM's, with obfuscated classes,
    /// and tells apart the methods that share a name. Where it cannot, `name` stays as it is. A
    /// method into which others were inlined is restored as the outermost.
    ///
    /// ```
    /// let mapping = reenact_crash::Mapping::parse(b"
    /// org.example.Bill -> a.a:
    ///     void split(int) -> b
    ///     void merge(org.example.Bill) -> b
    /// ")?;
    /// let (class, name) = mapping.method("a/a", "b", "(La/a;)V").unwrap();
    /// assert_eq!((class.as_str(), name.as_str()), ("org.example.Bill", "merge"));
    /// # Ok::<(), reenact_crash::Error>(())
    /// ```
    pub fn method(&self, class: &str, name: &str, signature: &str) -> Option<(String, String)> {
        let class = class.replace('/', ".");
        let original_class = self.index.remap_class(&class)?;
        let tables = self.index.tables(&class)?;
        let tables = tables.cache();
        let no_classes = ProguardMapper::new(ProguardMapping::new(b""));
        let signature = no_classes.deobfuscate_signature(&self.restore_signature(signature));
        let by_parameters = signature.and_then(|signature| {
            let parameters = signature.parameters_types().collect::<Vec<_>>().join(",");
            let given = StackFrame::with_parameters(&class, name, &parameters);
            let mut found = (tables.remap_frame(&given))
                .map(|found| (found.class().to_owned(), found.method().to_owned()));
            found.next().filter(|first| found.all(|other| other == *first))
        });
        // R8 drops and narrows parameters, and then only a name that one method has is certain.
        by_parameters.or_else(|| {
            let Some((_, only)) = tables.remap_method(&class, name) else {
                return Some((original_class.into(), name.into()));
            };
            let given = StackFrame::new(&class, name, 0);
            let moved = tables.remap_frame(&given).next();
            Some((moved.as_ref().map_or(original_class, StackFrame::class).into(), only.into()))
        })
    }

    /// The original name of a class, or `None` for one that the mapping lacks.
    pub fn class(&self, class: &str) -> Option<String> {
        self.index.remap_class(class).map(Into::into)
    }

    /// The original frames of one line of the shrunk code, innermost first. There are several where
    /// R8 inlined calls, and none where it made the method up.
    ///
    /// ```
    /// let mapping = reenact_crash::Mapping::parse(b"
    /// org.example.Bill -> a.a:
    ///     1:1:void check():12:12 -> b
    ///     1:1:int split(int):40 -> b
    /// ")?;
    /// let frames = mapping.frames("a.a", "b", 1);
    /// assert_eq!((frames[0].method(), frames[1].line()), ("check", Some(40)));
    /// # Ok::<(), reenact_crash::Error>(())
    /// ```
    pub fn frames(&self, class: &str, method: &str, line: u32) -> Vec<Frame> {
        Walk::new(None).restore(&self.index, &Frame::java(class, method, None, Some(line)))
    }

    /// Whether the mapping seems to be of the build that crashed.
    pub fn fits(&self, crash: &Crash) -> bool {
        self.misfit(crash).is_none()
    }

    /// Why it does not, for a crash that has not been retraced.
    pub fn misfit(&self, crash: &Crash) -> Option<Misfit> {
        let path = crash.path();
        let stamp = path.iter().find_map(|frame| frame.file()?.strip_prefix("r8-map-id-"));
        if let Some((trace, mapping)) = stamp.zip(self.index.id()) {
            let agree = trace.starts_with(mapping) || mapping.starts_with(trace);
            return (!agree).then(|| Misfit::Id { trace: trace.into(), mapping: mapping.into() });
        }
        let is_obfuscated = |frame: &&Frame| {
            !names::is_library_class(&frame.class)
                && names::is_obfuscated(frame)
                && !self.index.was_renamed(frame.class())
        };
        let obfuscated: Vec<&Frame> = path.into_iter().filter(is_obfuscated).collect();
        let is_unknown = |frame: &&&Frame| {
            let Some(class) = self.index.remap_class(&frame.class) else { return true };
            let restored = Walk::new(None).restore(&self.index, frame);
            // A line outside every range gives the class alone.
            let is_renamed_method = frame.method.len() <= 2;
            restored.iter().any(|restored| {
                is_renamed_method && restored.method == frame.method && restored.class == class
            })
        };
        let unknown: Vec<_> = obfuscated.iter().filter(is_unknown).collect();
        // The frames of Play services and WebView are obfuscated too, by their own makers.
        (unknown.len() * 3 > obfuscated.len()).then(|| Misfit::Frames {
            unknown: unknown.len(),
            total: obfuscated.len(),
            example: unknown[0].to_string(),
        })
    }

    /// A JVM signature with the original classes.
    fn restore_signature(&self, signature: &str) -> String {
        let restore = |part: &str| {
            let (before, class) = part.strip_suffix(';')?.split_once('L')?;
            let original = self.index.remap_class(&class.replace('/', "."))?;
            Some(format!("{before}L{};", original.replace('.', "/")))
        };
        let parts = signature.split_inclusive(';');
        parts.map(|part| restore(part).unwrap_or_else(|| part.to_owned())).collect()
    }
}

/// [Parses](Mapping::parse) the bytes, and keeps them in the place of a copy.
impl TryFrom<Vec<u8>> for Mapping {
    type Error = Error;

    fn try_from(mut bytes: Vec<u8>) -> Result<Self, Error> {
        let text = match decode(&bytes)? {
            Cow::Owned(text) => text,
            Cow::Borrowed(text) => {
                let byte_order_mark = bytes.len() - text.len();
                bytes.drain(..byte_order_mark);
                String::from_utf8(bytes).expect("the bytes were text as they stood")
            }
        };
        Self::from_text(text)
    }
}

impl fmt::Debug for Mapping {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mapping")
            .field("id", &self.index.id())
            .field("classes", &self.index.classes())
            .finish()
    }
}

fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    if bytes.len() as u64 > Mapping::MAX_BYTES {
        return Err(reenact_files::Error::TooLarge { limit: Mapping::MAX_BYTES }.into());
    }
    Ok(reenact_files::decode(bytes)?)
}
