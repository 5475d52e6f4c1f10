//! Scripts in other tools' formats.
