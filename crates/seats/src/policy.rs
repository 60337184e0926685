//! What a user can put in a seat.

use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;
use cogcade_engine::{ConstantOrder, Entrant, Info, PolicyKind, Setup, text};

use crate::commander::{Commander, Question, Reply};
use crate::error::AskError;
use crate::prompt::{self, PROMPT_RUNES};

/// A policy in this process: it is given a question, and returns the text of a reply.
pub type Function = Arc<dyn Fn(&Question) -> Result<String, AskError> + Send + Sync>;

#[derive(Clone)]
pub enum Policy {
    /// An index into the game's baselines.
    Baseline(usize),
    Order {
        label: String,
        order: ConstantOrder,
    },
    Prompt {
        label: String,
        text: String,
        model: Option<String>,
    },
    Program {
        label: String,
        command: Vec<String>,
    },
    Function {
        label: String,
        decide: Function,
    },
    Human,
}

impl Policy {
    /// A baseline's name, `order:JSON`, `prompt:FILE`, `prompt@MODEL=FILE`, `exec:COMMAND` or `human`.
    pub fn parse(info: &Info, spec: &str) -> Result<Policy, String> {
        if let Some(policy) = Policy::parse_any_game(spec)? {
            return Ok(policy);
        }
        info.baseline(spec).map(Policy::Baseline).ok_or_else(|| {
            let baselines: Vec<_> = info.baselines.iter().map(|it| it.name).collect();
            let (spec, baselines) = (text::cut(spec, 200), baselines.join(", "));
            format!(
                "{spec:?} is not a policy; give one of {baselines}, order:JSON, prompt:FILE or exec:COMMAND"
            )
        })
    }

    /// The forms that do not depend on the game. `None` for what may be a baseline's name.
    pub fn parse_any_game(spec: &str) -> Result<Option<Policy>, String> {
        if let Some(json) = spec.strip_prefix(ConstantOrder::PREFIX) {
            ConstantOrder::parse(json).map(|order| Some(order.into()))
        } else if let Some(path) = spec.strip_prefix("prompt:") {
            Policy::read_prompt(path, None).map(Some)
        } else if let Some(rest) = spec.strip_prefix("prompt@") {
            let (model, path) = rest.split_once('=').ok_or("name a model as prompt@MODEL=FILE")?;
            Policy::read_prompt(path, Some(model)).map(Some)
        } else if let Some(line) = spec.strip_prefix("exec:") {
            let command = shlex::split(line).filter(|words| !words.is_empty());
            let command = command.ok_or("exec: needs a command, with its quotes closed")?;
            // Labels are published, so they hold no argument but the name of a script.
            let script = command[1..].iter().find(|word| Path::new(word).is_file());
            let named = command.first().into_iter().chain(script);
            let names: Vec<_> = named.map(|word| word.rsplit('/').next().unwrap_or(word)).collect();
            Ok(Some(Policy::Program { label: names.join(" "), command }))
        } else {
            Ok(spec.eq_ignore_ascii_case("human").then_some(Policy::Human))
        }
    }

    fn read_prompt(path: &str, model: Option<&str>) -> Result<Policy, String> {
        let whole = cogcade_io::file::read_text(Path::new(path))?;
        let (text, runes) = (prompt::clean(&whole), whole.trim().chars().count());
        if text.is_empty() {
            return Err(format!("the prompt in {path} is empty"));
        }
        if runes > PROMPT_RUNES {
            tracing::warn!(
                "{path} has {runes} characters; as in a league, only the first {PROMPT_RUNES} are used"
            );
        }
        let stem = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
        let label = model.map_or_else(|| stem.to_string(), |model| format!("{stem}@{model}"));
        Ok(Policy::Prompt { label, text, model: model.map(str::to_owned) })
    }

    /// An error for a policy that needs somebody at a browser.
    pub fn check_unattended(&self) -> Result<(), String> {
        match self {
            Policy::Human => Err("a human can play only under `play --watch`".into()),
            _ => Ok(()),
        }
    }

    /// An error for a constant order that this game and config cannot read.
    pub fn check_playable(&self, setup: &dyn Setup) -> Result<(), String> {
        match self {
            Policy::Order { order, .. } => order.check(setup),
            _ => Ok(()),
        }
    }

    /// True if the episode itself gives its orders, so that it costs nothing and always plays the same.
    pub fn is_native(&self) -> bool {
        matches!(self, Policy::Baseline(_) | Policy::Order { .. })
    }

    pub fn entrant(&self, info: &Info) -> Entrant {
        match self {
            Policy::Baseline(baseline) => Entrant::scripted(info, *baseline),
            Policy::Order { label, order } => Entrant::repeating(order, label),
            Policy::Prompt { label, .. } => Entrant::deciding(PolicyKind::Llm, label),
            Policy::Program { label, .. } | Policy::Function { label, .. } => {
                Entrant::deciding(PolicyKind::External, label)
            }
            Policy::Human => Entrant::deciding(PolicyKind::External, "human"),
        }
    }
}

impl From<ConstantOrder> for Policy {
    fn from(order: ConstantOrder) -> Policy {
        Policy::Order { label: order.label(), order }
    }
}

#[async_trait]
impl Commander for Function {
    async fn ask(&mut self, question: &Question<'_>) -> Result<Reply, AskError> {
        self(question).map(|text| Reply { text, ..Reply::default() })
    }

    fn is_briefed(&self) -> bool {
        false
    }
}
