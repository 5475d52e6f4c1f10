//! An outside program that serves HTTP on loopback for the length of a test.

use std::fs::File;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::NamedTempFile;

pub(super) struct Server {
    child: Child,
    log: NamedTempFile,
    pub(super) url: String,
    /// Sent with every request.
    pub(super) header: String,
}

impl Server {
    /// Runs the command that `on_port` makes, and waits until it listens.
    pub(super) fn start(on_port: impl FnOnce(u16) -> Command) -> Self {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let log = NamedTempFile::new().unwrap();
        let sink = || File::options().append(true).open(&log).unwrap();
        let child = on_port(address.port()).stdout(sink()).stderr(sink()).spawn().unwrap();
        let mut server =
            Self { child, log, url: format!("http://{address}"), header: "Accept: */*".into() };
        wait_for("the server to listen", 900, || {
            assert!(server.child.try_wait().unwrap().is_none(), "the server has ended");
            TcpStream::connect(address).ok()
        });
        server
    }

    pub(super) fn request(&self, method: &str, path: &str, body: &Value) -> Result<String, String> {
        let mut curl = assert_cmd::Command::new("curl");
        curl.args(["-sS", "--fail-with-body", "--noproxy", "*", "--max-time", "120", "-X", method]);
        curl.args(["-H", &self.header, &format!("{}{path}", self.url)]);
        if !body.is_null() {
            curl.args(["-H", "Content-Type: application/json", "--data-binary", "@-"]);
            curl.write_stdin(body.to_string());
        }
        let run = curl.output().unwrap();
        let text = String::from_utf8_lossy(&[run.stdout, run.stderr].concat()).into_owned();
        if run.status.success() { Ok(text) } else { Err(format!("{method} {path}: {text}")) }
    }

    #[track_caller]
    pub(super) fn post(&self, path: &str, body: Value) -> Value {
        serde_json::from_str(&self.request("POST", path, &body).unwrap()).unwrap()
    }
}

impl Drop for Server {
    #[expect(clippy::print_stderr, reason = "the log explains a failed test")]
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            let log = std::fs::read_to_string(&self.log).unwrap_or_default();
            eprintln!("{}", &log[log.floor_char_boundary(log.len().saturating_sub(3000))..]);
        }
    }
}

#[track_caller]
pub(super) fn wait_for<T>(what: &str, seconds: u64, mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(seconds);
    loop {
        if let Some(result) = attempt() {
            return result;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        sleep(Duration::from_millis(200));
    }
}
