//! The paper's page-reaching scorer, over any OpenAI-compatible endpoint.

mod client;
mod pairs;
mod prompt;
mod reading;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use pairs::fine_tuning_pairs;
use reenact_ui::{Offer, Screen};
use serde::Serialize;

use self::client::Client;
use self::prompt::{NAVIGATING, Question, choices, match_answer, page_name};
use crate::scorers::{PageReaching, RANKED, by_rank};
use crate::{Aim, Error, Goal, Scorer, Strategy};

/// Asks a language model which page comes next on the way to the crash, and then which widget
/// leads there. Its five picks score 1 / (rank + 2).
///
/// The model is sent the names of pages and widgets, as plain words. Its answer can only pick among
/// them. When it fails, the scorer has no opinion and the search goes on. Clones share their cache
/// and their [`Usage`].
#[derive(Clone)]
pub struct LanguageModel {
    client: Arc<Mutex<Client>>,
}

/// What a [`LanguageModel`] has cost.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Usage {
    /// Prompts that the endpoint answered.
    pub prompts: u64,
    /// Prompts that the cache answered.
    pub cached: u64,
    /// Tokens sent and received, as the endpoint counts them.
    pub tokens: u64,
    /// The last failure, if there was one.
    pub failure: Option<String>,
}

impl LanguageModel {
    /// `url` is the API's base, as in `http://127.0.0.1:8080/v1`.
    pub fn new(url: &str, model: &str) -> Self {
        Self { client: Arc::new(Mutex::new(Client::new(url, model))) }
    }

    /// Sends this bearer token.
    #[must_use]
    pub fn with_key(self, key: &str) -> Self {
        self.client().key = Some(key.to_owned());
        self
    }

    /// Keeps answers in this file from one run to the next. [`save`](Self::save) writes it.
    pub fn with_cache(self, path: impl Into<PathBuf>) -> Result<Self, Error> {
        self.client().load_cache(path.into())?;
        Ok(self)
    }

    /// Gives a strategy this scorer, in place of the word-based one that stands in for it.
    pub fn equip(&self, strategy: &mut dyn Strategy) {
        if let Some(scorers) = strategy.scorers() {
            scorers.retain(|scorer| scorer.name() != PageReaching.name());
            scorers.push(Box::new(self.clone()));
        }
    }

    /// Writes the cache file, if there is one.
    pub fn save(&self) -> Result<(), Error> {
        Ok(self.client().save_cache()?)
    }

    /// What it has cost so far.
    pub fn usage(&self) -> Usage {
        self.client().usage.clone()
    }

    fn client(&self) -> MutexGuard<'_, Client> {
        self.client.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The widgets that the model picks, the first pick first.
    fn rank(&self, goal: &Goal, screen: &Screen, offers: &[Offer]) -> Option<Vec<usize>> {
        let target = goal.activity().or(goal.pages().first().map(|page| page.class()))?;
        let mut choices = choices(screen, offers);
        if choices.len() < 2 || goal.is_crash_page(screen) {
            return None;
        }
        let question = Question::new(goal.app().activities(), screen, target);
        let answer = self.client().ask(&NAVIGATING, &question.next_page())?;
        let pages: Vec<_> = goal.app().activities().iter().map(|class| page_name(class)).collect();
        let next = match_answer(&answer, &pages)
            .map_or_else(|| page_name(target), |page| pages[page].clone());
        let mut ranked = Vec::new();
        while ranked.len() < RANKED && !choices.is_empty() {
            let names: Vec<_> = choices.iter().map(|(_, name)| name.clone()).collect();
            let answer = self.client().ask(&NAVIGATING, &question.widget(&next, &names));
            let Some(pick) = answer.and_then(|answer| match_answer(&answer, &names)) else { break };
            ranked.push(choices.remove(pick).0);
        }
        Some(ranked)
    }
}

impl Scorer for LanguageModel {
    fn name(&self) -> &str {
        "llm"
    }

    fn aim(&self) -> Aim {
        Aim::Reach
    }

    fn score(&mut self, goal: &Goal, screen: &Screen, offers: &[Offer]) -> Vec<f64> {
        by_rank(offers, &self.rank(goal, screen, offers).unwrap_or_default())
    }
}

impl std::fmt::Debug for LanguageModel {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("LanguageModel").finish_non_exhaustive()
    }
}
