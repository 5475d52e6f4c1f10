//! Headless Chromium, driven through chromedriver.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::server::{Server, wait_for};

pub(super) const ENTER: &str = "\u{e007}";
pub(super) const ESCAPE: &str = "\u{e00c}";

pub(super) struct Browser {
    driver: Server,
    session: String,
}

impl Browser {
    pub(super) fn start(downloads: &Path) -> Self {
        let driver = Server::start(|port| {
            let mut command = Command::new("chromedriver");
            command.arg(format!("--port={port}"));
            command
        });
        let mut flags = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--disable-dev-shm-usage",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--window-size=1280,900",
        ];
        // Chromium does not start as root with its sandbox.
        let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
        flags.extend(is_root.then_some("--no-sandbox"));
        let options = json!({"args": flags, "prefs": {"download.default_directory": downloads}});
        let session = driver.post(
            "/session",
            json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": options}}}),
        );
        Self {
            session: format!("/session/{}", session["value"]["sessionId"].as_str().unwrap()),
            driver,
        }
    }

    #[track_caller]
    pub(super) fn command(&self, path: &str, body: Value) -> Value {
        self.driver.post(&format!("{}/{path}", self.session), body)["value"].take()
    }

    pub(super) fn open(&self, url: &str) {
        self.command("url", json!({"url": url}));
    }

    pub(super) fn eval(&self, expression: &str) -> Value {
        self.command("execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    /// Clicks the element, once it is there and can be clicked.
    #[track_caller]
    pub(super) fn click(&self, xpath: &str) {
        wait_for(xpath, 90, || {
            let found = self.command("elements", json!({"using": "xpath", "value": xpath}));
            let element = found.get(0)?.as_object()?.values().next()?.as_str()?;
            let path = format!("{}/element/{element}/click", self.session);
            self.driver.request("POST", &path, &json!({})).ok()
        });
    }

    /// Presses keys, wherever the focus is.
    pub(super) fn press(&self, keys: &str) {
        let strokes = keys
            .chars()
            .flat_map(|key| ["keyDown", "keyUp"].map(|it| json!({"type": it, "value": key})));
        let keyboard =
            json!({"type": "key", "id": "keyboard", "actions": strokes.collect::<Vec<_>>()});
        self.command("actions", json!({"actions": [keyboard]}));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.driver.request("DELETE", &self.session, &Value::Null);
    }
}
