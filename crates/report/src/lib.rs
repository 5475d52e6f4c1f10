//! HTML and Markdown reports of reproduced crashes.
