//! ART and Dalvik method traces as call sequences.
