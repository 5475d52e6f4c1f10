//! The adb and Appium back ends against the stand-in phone.

mod driving;
mod faults;
mod shell;
mod support;
