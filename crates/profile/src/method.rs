//! A method's name.

use std::fmt;

/// A method as a stack trace names it. Overloads are one method, since a frame has no signature.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Method {
    class: Box<str>,
    name: Box<str>,
}

impl Method {
    /// The method `name` of `class`, whose packages may be parted by dots or by slashes.
    pub fn new(class: &str, name: &str) -> Self {
        Self { class: class.replace('/', ".").into(), name: name.into() }
    }

    pub(crate) fn undeclared(id: u64) -> Self {
        Self::new("<undeclared>", &format!("{id:#x}"))
    }

    /// Such as `org.example.Main$1`. It is `<undeclared>` if the trace never names the method.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// Such as `onClick` or `<init>`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the class is `namespace` or lies within it: `org.app` holds `org.app.ui.Main`, but not
    /// `org.apple.Main`.
    pub fn is_in(&self, namespace: &str) -> bool {
        let namespace = namespace.trim().trim_end_matches(['.', '*']);
        self.class.strip_prefix(namespace).is_some_and(|rest| {
            namespace.is_empty() || rest.is_empty() || rest.starts_with(['.', '$'])
        })
    }

    /// Whether a compiler made it up, for a lambda or an access. Its name changes with each build.
    pub fn is_synthetic(&self) -> bool {
        let marks = ["$$ExternalSynthetic", "$$Lambda", "$$InternalSynthetic"];
        marks.iter().any(|mark| self.class.contains(mark))
            || ["access$", "$r8$", "-$$"].iter().any(|start| self.name.starts_with(start))
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}", self.class, self.name)
    }
}
