//! Search the UI of an Android app for the steps that raise a crash.
