//! Kernel input events to gestures, and back.
