//! Scripts of UI steps: run, minimise, verify and export them.
