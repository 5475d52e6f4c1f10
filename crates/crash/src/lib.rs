//! Android crash text to frames, retracing, and "is this the same crash?".
