//! Chat completions, with a cache and patience for a busy endpoint.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use reenact_files::Format;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ureq::http::StatusCode;

use super::Usage;

const CACHE: Format = Format::new("llm-cache", 1, 256 << 20);
const TIMEOUT: Duration = Duration::from_secs(60);
const TRIES: u32 = 4;
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// After this many prompts in a row have failed, no more are sent.
const MOST_FAILURES: u32 = 2;
const MAX_REPLY_BYTES: u64 = 1 << 20;
/// A model that reasons spends tokens on that before it answers.
const TOKENS_FOR_THOUGHT: u32 = 4000;

/// What the model is told to do with a prompt, and how long its answer may be.
pub(super) struct Task {
    pub(super) instruction: &'static str,
    pub(super) most_tokens: u32,
}

pub(super) struct Client {
    agent: ureq::Agent,
    url: String,
    model: String,
    pub(super) key: Option<String>,
    cache: Cache,
    cache_path: Option<PathBuf>,
    failures: u32,
    /// It has refused a temperature or `max_tokens`, or has spent them all on thought.
    reasons: bool,
    pub(super) usage: Usage,
}

/// For each model, the answer to each prompt.
#[derive(Default, Serialize, Deserialize)]
struct Cache {
    answers: BTreeMap<String, BTreeMap<String, String>>,
}

impl Client {
    pub(super) fn new(url: &str, model: &str) -> Self {
        let config = ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0);
        let base = url.trim_end_matches('/').trim_end_matches("/chat/completions");
        Self {
            agent: config.timeout_global(Some(TIMEOUT)).build().into(),
            url: format!("{base}/chat/completions"),
            model: model.to_owned(),
            key: None,
            cache: Cache::default(),
            cache_path: None,
            failures: 0,
            reasons: false,
            usage: Usage::default(),
        }
    }

    pub(super) fn load_cache(&mut self, path: PathBuf) -> Result<(), reenact_files::Error> {
        if path.exists() {
            self.cache = CACHE.load(&path)?;
        }
        self.cache_path = Some(path);
        Ok(())
    }

    pub(super) fn save_cache(&self) -> Result<(), reenact_files::Error> {
        self.cache_path.as_ref().map_or(Ok(()), |path| CACHE.save(path, &self.cache))
    }

    pub(super) fn ask(&mut self, task: &Task, prompt: &str) -> Option<String> {
        let known = self.cache.answers.get(&self.model).and_then(|known| known.get(prompt));
        if let Some(answer) = known.filter(|it| !it.trim().is_empty()) {
            self.usage.cached += 1;
            return Some(answer.clone());
        }
        if self.failures >= MOST_FAILURES {
            return None;
        }
        match self.request(task, prompt) {
            Ok((answer, tokens)) => {
                (self.failures, self.usage.prompts) = (0, self.usage.prompts + 1);
                self.usage.tokens = self.usage.tokens.saturating_add(tokens);
                let answers = self.cache.answers.entry(self.model.clone()).or_default();
                answers.insert(prompt.to_owned(), answer.clone());
                Some(answer)
            }
            Err(why) => {
                tracing::warn!("the language model failed: {why}");
                self.failures += 1;
                self.usage.failure = Some(why);
                None
            }
        }
    }

    /// An error's text holds neither the URL nor the reply's message, which may both carry a key.
    fn request(&mut self, task: &Task, prompt: &str) -> Result<(String, u64), String> {
        let messages = [
            json!({"role": "system", "content": task.instruction}),
            json!({"role": "user", "content": prompt}),
        ];
        let mut body = json!({"model": self.model, "messages": messages});
        if self.reasons {
            body["max_completion_tokens"] = (task.most_tokens + TOKENS_FOR_THOUGHT).into();
        } else {
            (body["temperature"], body["max_tokens"]) = (0.into(), task.most_tokens.into());
        }
        let (status, reply) = self.post(&body)?;
        let choice = &reply["choices"][0];
        let answer = choice["message"]["content"].as_str().filter(|it| !it.trim().is_empty());
        match answer {
            Some(answer) if status.is_success() => {
                Ok((answer.to_owned(), reply["usage"]["total_tokens"].as_u64().unwrap_or_default()))
            }
            _ if !self.reasons && (status == 400 || status.is_success() && choice.is_object()) => {
                self.reasons = true;
                self.request(task, prompt)
            }
            _ if !status.is_success() => {
                Err(format!("it answered with status {status}{}", cause(&reply)))
            }
            _ if choice.is_object() => Err("its answer is empty".to_owned()),
            _ => Err("its reply is no chat completion".to_owned()),
        }
    }

    fn post(&self, body: &Value) -> Result<(StatusCode, Value), String> {
        let mut tries = 0;
        let mut reply = loop {
            let mut request = self.agent.post(&self.url).content_type("application/json");
            if let Some(key) = &self.key {
                request = request.header("Authorization", format!("Bearer {key}"));
            }
            let reply = request.send(body.to_string()).map_err(|error| match error {
                ureq::Error::BadUri(_) | ureq::Error::Http(_) => {
                    "its URL or key is not valid".to_owned()
                }
                error => error.to_string(),
            })?;
            tries += 1;
            if !matches!(reply.status().as_u16(), 429 | 500..) || tries == TRIES {
                break reply;
            }
            let asked = reply
                .headers()
                .get("retry-after")
                .and_then(|value| value.to_str().ok()?.parse().ok());
            std::thread::sleep(
                Duration::from_secs(asked.unwrap_or(1 << (tries - 1))).min(LONGEST_PAUSE),
            );
        };
        let text = reply.body_mut().with_config().limit(MAX_REPLY_BYTES).read_to_vec();
        let json = serde_json::from_slice(&text.map_err(|error| error.to_string())?);
        Ok((reply.status(), json.unwrap_or_default()))
    }
}

/// The names by which an error says what was wrong.
fn cause(reply: &Value) -> String {
    let is_name =
        |it: &&str| it.len() < 64 && it.chars().all(|c| c.is_ascii_lowercase() || "_.".contains(c));
    let named =
        |field| Some(format!(", {field} {}", reply["error"][field].as_str().filter(is_name)?));
    ["code", "param"].into_iter().filter_map(named).collect()
}
