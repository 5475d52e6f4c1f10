//! Chat completions, with a cache and patience for a busy endpoint.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use reenact_files::Format;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Usage;
use super::prompt::INSTRUCTION;

const CACHE: Format = Format::new("llm-cache", 1, 256 << 20);
const TIMEOUT: Duration = Duration::from_secs(60);
const TRIES: u32 = 4;
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// After this many prompts in a row have failed, no more are sent.
const MOST_FAILURES: u32 = 2;
const MAX_REPLY_BYTES: u64 = 1 << 20;

pub(super) struct Client {
    agent: ureq::Agent,
    url: String,
    model: String,
    pub(super) key: Option<String>,
    cache: Cache,
    cache_path: Option<PathBuf>,
    failures: u32,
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

    pub(super) fn ask(&mut self, prompt: &str) -> Option<String> {
        if let Some(answer) =
            self.cache.answers.get(&self.model).and_then(|known| known.get(prompt))
        {
            self.usage.cached += 1;
            return Some(answer.clone());
        }
        if self.failures >= MOST_FAILURES {
            return None;
        }
        match self.request(prompt) {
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

    /// An error's text holds neither the URL nor the reply, which may both carry a key.
    fn request(&self, prompt: &str) -> Result<(String, u64), String> {
        let messages = [
            json!({"role": "system", "content": INSTRUCTION}),
            json!({"role": "user", "content": prompt}),
        ];
        let body =
            json!({"model": self.model, "messages": messages, "temperature": 0, "max_tokens": 24});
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
        if !reply.status().is_success() {
            return Err(format!("it answered with status {}", reply.status()));
        }
        let text = reply.body_mut().with_config().limit(MAX_REPLY_BYTES).read_to_vec();
        let json: Value =
            serde_json::from_slice(&text.map_err(|e| e.to_string())?).unwrap_or_default();
        let answer = json["choices"][0]["message"]["content"]
            .as_str()
            .ok_or("its reply is no chat completion")?;
        Ok((answer.to_owned(), json["usage"]["total_tokens"].as_u64().unwrap_or_default()))
    }
}
