//! WebDriver's requests and errors, over HTTP.
//!
//! Every answer is `{"value": …}`. A failure's value has `error`, a fixed phrase, and `message`.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use serde_json::Value;
use ureq::http::{Method, Request, Uri};

use super::capabilities::fill_text;
use crate::Error;
use crate::android::{excerpt, is_loopback};

const MAX_ANSWER_BYTES: u64 = 64 << 20;
/// What the driver says once it has lost the phone, or its helper on the phone.
const SIGNS_OF_LOSS: [&str; 6] = [
    "instrumentation process is not running",
    "socket hang up",
    "ECONNREFUSED",
    "ECONNRESET",
    "device offline",
    "' not found",
];

pub(super) struct Endpoint {
    /// `appium:URL`, without credentials.
    pub(super) name: String,
    pub(super) is_local: bool,
    base: String,
    query: String,
    authorization: Option<String>,
    /// Servers repeat what they were sent, so these are struck from their messages.
    secrets: Vec<String>,
    agent: ureq::Agent,
}

impl Endpoint {
    pub(super) fn new(url: &str, mut secrets: Vec<String>) -> Result<Self, Error> {
        let invalid = || Error::Setup("appium: takes a URL such as http://127.0.0.1:4723".into());
        // The name keeps each `${NAME}`, so that a token in the path is never shown.
        let (_, shown, _) = split(url).ok_or_else(invalid)?;
        let url = fill_text(url, &|name| std::env::var(name).ok(), &mut secrets);
        let url = url.map_err(|problem| Error::Setup(format!("appium:{shown}: {problem}")))?;
        let (login, base, query) = split(&url).ok_or_else(invalid)?;
        let uri: Uri = format!("{base}/{query}").parse().map_err(|_| invalid())?;
        let is_web = matches!(uri.scheme_str(), Some("http" | "https"));
        let host = uri.host().filter(|host| !host.is_empty() && is_web);
        let is_local = is_loopback(host.ok_or_else(invalid)?);

        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let login = match (login, variable("REENACT_APPIUM_USER"), variable("REENACT_APPIUM_KEY")) {
            (Some(login), ..) => Some(percent_decode_str(login).decode_utf8_lossy().into_owned()),
            (None, Some(user), Some(key)) => Some(format!("{user}:{key}")),
            (None, None, None) => None,
            _ => {
                let problem = "set both REENACT_APPIUM_USER and REENACT_APPIUM_KEY, or neither";
                return Err(Error::Setup(problem.to_owned()));
            }
        };
        let encoded = login.as_ref().map(|login| BASE64_STANDARD.encode(login));
        secrets.extend(login.iter().flat_map(|login| login.splitn(2, ':')).map(str::to_owned));
        secrets.extend(query.split(['=', '&']).skip(1).map(str::to_owned).chain(encoded.clone()));
        secrets.retain(|secret| secret.len() >= 4);
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));

        // Credentials must not follow a redirect to somewhere else.
        let config = ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0);
        let config = if is_local { config.proxy(None) } else { config };
        Ok(Self {
            name: format!("appium:{shown}"),
            is_local,
            base,
            query: query.to_owned(),
            authorization: encoded.map(|encoded| format!("Basic {encoded}")),
            secrets,
            agent: config.build().into(),
        })
    }

    /// A command that the server does not have is [`Error::Refused`].
    pub(super) fn call(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
        timeout: Duration,
    ) -> Result<Value, Error> {
        let name = &self.name;
        let (status, bytes) = self.reach(method, path, body, timeout)?;
        if matches!(status, 401 | 403) {
            return Err(Error::Unavailable(format!(
                "{name} refused the credentials (HTTP {status}). Check REENACT_APPIUM_USER and \
                 REENACT_APPIUM_KEY"
            )));
        }
        let answer = serde_json::from_slice::<Value>(&bytes).ok();
        let value = answer.and_then(|mut answer| Some(answer.get_mut("value")?.take()));
        match value {
            Some(value) if status < 300 => Ok(value),
            Some(value) if value["error"].is_string() => Err(self.failure(&value)),
            _ => {
                let said = self.redact(&String::from_utf8_lossy(&bytes));
                let problem =
                    format!("{name} answered HTTP {status} {said:?}, which is not WebDriver");
                Err(if matches!(status, 404 | 405 | 501) {
                    Error::Refused(problem)
                } else {
                    Error::Lost(problem)
                })
            }
        }
    }

    /// The status and body of any HTTP answer.
    pub(super) fn reach(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
        timeout: Duration,
    ) -> Result<(u16, Vec<u8>), Error> {
        let name = &self.name;
        self.exchange(method, path, body, timeout).map_err(|error| {
            Error::Lost(match error {
                ureq::Error::Timeout(_) => format!("{name} did not answer within {timeout:.0?}"),
                ureq::Error::Protocol(_) => {
                    format!("what {name} answered is not WebDriver, nor HTTP")
                }
                error => format!("cannot reach {name}: {}", self.redact(&error.to_string())),
            })
        })
    }

    fn exchange(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
        timeout: Duration,
    ) -> Result<(u16, Vec<u8>), ureq::Error> {
        let mut request =
            Request::builder().method(method).uri([&self.base, path, &self.query].concat());
        if let Some(authorization) = &self.authorization {
            request = request.header("Authorization", authorization);
        }
        let mut response = match body {
            Some(body) => {
                let request = request.header("Content-Type", "application/json; charset=utf-8");
                self.send(request.body(body.to_string())?, timeout)?
            }
            None => self.send(request.body(())?, timeout)?,
        };
        let bytes = response.body_mut().with_config().limit(MAX_ANSWER_BYTES).read_to_vec()?;
        Ok((response.status().as_u16(), bytes))
    }

    fn send(
        &self,
        request: Request<impl ureq::AsSendBody>,
        timeout: Duration,
    ) -> Result<ureq::http::Response<ureq::Body>, ureq::Error> {
        let request = self.agent.configure_request(request).timeout_global(Some(timeout));
        self.agent.run(request.build())
    }

    fn failure(&self, value: &Value) -> Error {
        let (kind, message) =
            (value["error"].as_str(), value["message"].as_str().unwrap_or_default());
        let problem = format!("{}: {}", self.name, self.redact(message));
        let unsupported =
            ["Unsupported execute method", "Unknown mobile command", "insecure feature"];
        match kind.unwrap_or_default() {
            "invalid session id" => Error::Lost(format!("the session has ended on {problem}")),
            "unknown command" | "unknown method" | "unsupported operation" => {
                Error::Refused(problem)
            }
            _ if unsupported.iter().any(|sign| message.contains(sign)) => Error::Refused(problem),
            _ if SIGNS_OF_LOSS.iter().any(|sign| message.contains(sign)) => {
                Error::Lost(format!("the phone was disconnected from {problem}"))
            }
            _ => Error::Glitch(problem),
        }
    }

    fn redact(&self, text: &str) -> String {
        excerpt(
            &self.secrets.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "…")),
        )
    }
}

/// The user and password, the address without them, and the query.
fn split(url: &str) -> Option<(Option<&str>, String, &str)> {
    let (scheme, rest) = url.split_once("://")?;
    let (login, place) = rest.rsplit_once('@').map_or((None, rest), |(a, b)| (Some(a), b));
    let (place, query) = place.split_at(place.find('?').unwrap_or(place.len()));
    Some((login, format!("{scheme}://{}", place.trim_end_matches('/')), query))
}
