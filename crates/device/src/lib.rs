//! The Device trait for driving an Android app, with adb and Appium back ends.
