//! What an app declares about itself.
