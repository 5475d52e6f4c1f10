//! What an oracle found, as a page.
