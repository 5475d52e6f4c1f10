//! The flags that give a strategy a language model.

use std::path::PathBuf;

use reenact::explore::llm::{LanguageModel, Usage};
use reenact::explore::{Strategy, strategies};

use crate::output::Output;

#[derive(clap::Args)]
#[command(next_help_heading = "Language model (off unless --llm is given)")]
pub(crate) struct ModelFlags {
    /// The base URL of an OpenAI-compatible API; a key is taken from REENACT_LLM_KEY
    #[arg(long, value_name = "URL", requires = "llm_model")]
    llm: Option<String>,
    /// The model's name there
    #[arg(long, value_name = "NAME", requires = "llm")]
    llm_model: Option<String>,
    /// Keep its answers in this file
    #[arg(long, value_name = "FILE", requires = "llm")]
    llm_cache: Option<PathBuf>,
}

pub(crate) struct Model(Option<LanguageModel>);

impl ModelFlags {
    /// Tells one model from another. It is a hash, since a URL may hold a key.
    pub(crate) fn stamp(&self) -> Option<String> {
        let named = format!("{} {}", self.llm.as_ref()?, self.llm_model.as_ref()?);
        Some(format!("{:016x}", reenact::files::stable_hash(named.bytes())))
    }

    pub(crate) fn open(&self) -> anyhow::Result<Model> {
        let (Some(url), Some(name)) = (&self.llm, &self.llm_model) else { return Ok(Model(None)) };
        let mut model = LanguageModel::new(url, name);
        if let Ok(key) = std::env::var("REENACT_LLM_KEY") {
            model = model.with_key(key.trim());
        }
        if let Some(cache) = &self.llm_cache {
            model = model.with_cache(cache)?;
        }
        Ok(Model(Some(model)))
    }
}

impl Model {
    /// What makes the strategy of this name, with the model if there is one.
    pub(crate) fn strategy(
        &self,
        name: &str,
    ) -> anyhow::Result<impl Fn() -> Box<dyn Strategy> + Send + Sync + use<>> {
        let (make, model) = (strategies::maker(name)?, self.0.clone());
        Ok(move || {
            let mut strategy = make();
            model.iter().for_each(|model| model.equip(&mut *strategy));
            strategy
        })
    }

    pub(crate) fn read_steps(&self, report: &str) -> Option<String> {
        self.0.as_ref()?.read_steps(report)
    }

    /// Says what the model cost, and keeps its answers.
    pub(crate) fn finish(&self, output: &Output) {
        let Some(model) = &self.0 else { return };
        let Usage { prompts, cached, tokens, failure, .. } = model.usage();
        output.note(format_args!(
            "language model: {prompts} prompts, {tokens} tokens, {cached} answers from the cache"
        ));
        if let Some(why) = failure {
            output.warn(format_args!(
                "the language model failed, and the search went on without it: {why}"
            ));
        }
        if let Err(error) = model.save() {
            output.warn(format_args!("its answers were not kept: {error}"));
        }
    }
}
