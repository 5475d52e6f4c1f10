//! Naming an exception so that a file compiles without a new import.

use super::{JavaFile, Sources};
use crate::java::syntax::{self, NodeExt, TYPE_DECLARATIONS, simple_name};

/// The JDK's usual exceptions, by package and without their ending.
const JDK: [(&str, &str); 11] = [
    (
        "java.lang",
        "Arithmetic ArrayIndexOutOfBounds ArrayStore ClassCast ClassNotFound CloneNotSupported \
         IllegalAccess IllegalArgument IllegalMonitorState IllegalState IllegalThreadState \
         IndexOutOfBounds Instantiation Interrupted NegativeArraySize NoSuchField NoSuchMethod \
         NullPointer NumberFormat ReflectiveOperation Runtime Security StringIndexOutOfBounds \
         UnsupportedOperation",
    ),
    (
        "java.util",
        "ConcurrentModification EmptyStack IllegalFormat InputMismatch MissingResource NoSuchElement",
    ),
    ("java.util.concurrent", "Cancellation Completion Execution RejectedExecution Timeout"),
    ("java.util.regex", "PatternSyntax"),
    ("java.io", "EOF FileNotFound IO NotSerializable UncheckedIO UnsupportedEncoding"),
    ("java.net", "MalformedURL SocketTimeout URISyntax UnknownHost"),
    ("java.nio", "BufferOverflow BufferUnderflow ReadOnlyBuffer"),
    ("java.nio.file", "InvalidPath NoSuchFile"),
    ("java.text", "Parse"),
    ("java.time", "DateTime"),
    ("java.time.format", "DateTimeParse"),
];
const OTHERS_IN_JAVA_LANG: &str = "Throwable Exception Error AssertionError OutOfMemoryError \
    StackOverflowError NoClassDefFoundError ExceptionInInitializerError";

/// How `file` can write the type, unless it is unknown.
pub(super) fn name_in(file: &JavaFile, name: &str, sources: &Sources) -> Option<String> {
    let is_used = || {
        let types = syntax::descendants(file.root(), &["type_identifier"]).into_iter();
        let is_bare = |it: &tree_sitter::Node<'_>| {
            it.parent().is_some_and(|it| it.kind() != "scoped_type_identifier")
        };
        let declared = syntax::descendants(file.root(), &TYPE_DECLARATIONS).into_iter();
        types.filter(|it| it.text(&file.text) == name).any(|it| is_bare(&it))
            || declared.into_iter().any(|it| it.field_text("name", &file.text) == name)
    };
    if name.contains('.')
        || file.imports.iter().any(|import| simple_name(import) == name)
        || is_used()
    {
        return Some(name.to_owned());
    }
    let full_name = match sources.class(name, file) {
        Some(class) => class.full_name.clone(),
        None => format!("{}.{name}", jdk_package(name)?),
    };
    let holder = full_name.rsplit_once('.').map_or("", |(holder, _)| holder);
    let is_visible = ["java.lang", &file.package].contains(&holder)
        || file.imports.contains(&format!("{holder}.*"));
    Some(if is_visible { name.to_owned() } else { full_name })
}

fn jdk_package(name: &str) -> Option<&'static str> {
    let lists = |list: &str, name| list.split_whitespace().any(|it| it == name);
    if lists(OTHERS_IN_JAVA_LANG, name) {
        return Some("java.lang");
    }
    let stem = name.strip_suffix("Exception")?;
    JDK.iter().find(|(_, stems)| lists(stems, stem)).map(|(package, _)| *package)
}
