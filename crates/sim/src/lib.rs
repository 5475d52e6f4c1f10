//! An Android device with no phone: recorded apps, a demo app, planted faults.
