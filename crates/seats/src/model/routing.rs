//! Choosing the provider of a model, and its name there.

use std::fmt;
use std::time::Duration;

use cogcade_engine::{Value, text};
use cogcade_io::http::{self, Transport};
use serde::{Deserialize, Serialize};
use tokio::time::timeout;

use super::client::MAX_RESPONSE_BYTES;
use super::names::{self, Claude, DEFAULT_CLAUDE, DEFAULT_OPENAI, Maker};
use super::options::Effort;
use super::provider::{Provider, Providers, Route};

const TIME_TO_LIST_MODELS: Duration = Duration::from_secs(3);
const HOW_TO_NAME: &str = "name one with prompt@MODEL=FILE or COGCADE_MODEL";

/// What tells one model's replies from another's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModelId {
    pub name: String,
    /// The base URL, without credentials or a query.
    pub endpoint: String,
    /// `None` if no effort is sent.
    pub effort: Option<Effort>,
    /// Nobody has said which model this server runs, so `name` is only what it is asked for.
    pub is_unnamed: bool,
}

/// Its name, with its address if that is all that is known.
impl fmt::Display for ModelId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_unnamed {
            write!(f, "{} at {}", self.name, self.endpoint)
        } else {
            f.write_str(&self.name)
        }
    }
}

/// The two names that can be given besides the environment's.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub by_policy: Option<&'a str>,
    /// Empty if the config names none.
    pub by_config: &'a str,
}

impl Providers {
    /// The name that is asked for at a provider, in any route's form.
    fn name_at<'a>(&'a self, provider: &'a Provider, wanted: Wanted<'a>) -> Option<&'a str> {
        let by_config = Some(wanted.by_config).filter(|it| !it.is_empty());
        // The platform's leagues choose their own default.
        let by_default =
            self.default_model.as_deref().filter(|_| provider.route != Route::Platform);
        wanted.by_policy.or(provider.imposed_model.as_deref()).or(by_config).or(by_default)
    }

    /// The provider that the model's name points to. Where it could mean two, a hosted game takes
    /// the first, as the platform expects, and anything else is refused.
    pub(super) fn route(&self, wanted: Wanted, is_hosted: bool) -> Result<&Provider, String> {
        let fit = |provider: &Provider| provider.fit(self.name_at(provider, wanted));
        let best = self.all.iter().map(fit).max().filter(|&it| it != Fit::Impossible);
        let fitting: Vec<_> = self.all.iter().filter(|it| Some(fit(it)) == best).collect();
        let first = fitting.first().copied().unwrap_or(&self.all[0]);
        // Bedrock and Anthropic run the same models, so only OpenAI's route can be a rival.
        let rival = fitting.iter().skip(1).find(|it| it.route == Route::OpenAi);
        let (here, name) = (first.describe(), self.name_at(first, wanted));
        match (rival.map(|it| it.describe()), name) {
            _ if is_hosted => Ok(first),
            (Some(there), None) => Err(format!(
                "prompts could go to {here} or to {there}, and no model is named: {HOW_TO_NAME}"
            )),
            (Some(there), Some(name)) => Err(format!(
                "the model {name} could be at {here} or at {there}: unset one's variables"
            )),
            (None, Some(name)) if best.is_none() => {
                let needed = match names::family(name).map(|it| it.maker) {
                    Some(Maker::Anthropic) => "ANTHROPIC_API_KEY",
                    Some(Maker::OpenAi) => "OPENAI_API_KEY",
                    Some(Maker::Other) | None => "OPENAI_BASE_URL to its server",
                };
                Err(format!("{name} is not a model of {here}: check its name, or set {needed}"))
            }
            (None, _) => Ok(first),
        }
    }

    /// `effort` is the user's choice.
    pub(super) async fn identify(
        &self,
        provider: &Provider,
        wanted: Wanted<'_>,
        effort: Option<Effort>,
        transport: &dyn Transport,
    ) -> ModelId {
        let name = match self.name_at(provider, wanted) {
            Some(name) => Some(provider.translate(name)),
            None if provider.route != Route::OpenAi => Some(provider.translate(DEFAULT_CLAUDE)),
            None if provider.is_the_makers() => Some(DEFAULT_OPENAI.into()),
            None => provider.ask_for_its_model(transport).await,
        };
        let effort = match name.as_deref().and_then(names::family) {
            Some(family) => family.effort.map(|usual| effort.unwrap_or(usual)),
            None => effort,
        };
        ModelId {
            is_unnamed: name.is_none(),
            name: name.unwrap_or_else(|| DEFAULT_OPENAI.into()),
            endpoint: provider.endpoint(),
            effort: effort.filter(|&it| it != Effort::Default),
        }
    }
}

/// What the platform's proxy calls a model.
pub fn name_at_the_platform(name: &str) -> String {
    let is_openai = names::family(name).is_some_and(|it| it.maker == Maker::OpenAi);
    match Claude::parse(name) {
        _ if name.contains('/') => name.into(),
        Some(claude) => claude.at_the_platform(),
        None if is_openai => format!("openai/{name}"),
        None => name.into(),
    }
}

/// How well a name suits a provider.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Impossible,
    /// A gateway may serve anything.
    Possible,
    Usual,
    /// The name means this provider and no other.
    Exact,
}

impl Provider {
    fn fit(&self, name: Option<&str>) -> Fit {
        let Some(name) = name else { return Fit::Usual };
        let maker = names::family(name).map(|it| it.maker);
        let is_imposed = self.imposed_model.as_deref() == Some(name);
        match (&self.route, maker) {
            (Route::Platform, _) => Fit::Exact,
            (Route::Bedrock { .. }, _) if names::is_bedrock_id(name) || is_imposed => Fit::Exact,
            (Route::Bedrock { .. } | Route::Anthropic, Some(Maker::Anthropic))
            | (Route::OpenAi, Some(Maker::OpenAi)) => Fit::Usual,
            (Route::Bedrock { .. }, Some(Maker::OpenAi)) => Fit::Impossible,
            // OpenAI's own names have no one form.
            (Route::OpenAi, None) if self.is_the_makers() => Fit::Possible,
            _ if self.is_the_makers() => Fit::Impossible,
            // `anthropic/claude-…` is also what OpenRouter calls it.
            (Route::OpenAi, Some(Maker::Anthropic)) if !name.contains('/') => Fit::Possible,
            (Route::OpenAi, _) => Fit::Usual,
            (Route::Bedrock { .. } | Route::Anthropic, _) => Fit::Possible,
        }
    }

    fn translate(&self, name: &str) -> String {
        match (&self.route, Claude::parse(name)) {
            (Route::Anthropic, Some(claude)) => claude.at_anthropic(),
            (Route::Platform, _) => name_at_the_platform(name),
            // Bedrock's own names stand, but for `us.` ones, which configs carry to any region.
            (Route::Bedrock { region }, Some(claude))
                if !names::is_bedrock_id(name)
                    || name.starts_with("us.") && !region.starts_with("us-") =>
            {
                claude.at_bedrock(region)
            }
            (Route::OpenAi, _) if self.is_the_makers() => name.trim_start_matches("openai/").into(),
            _ => name.into(),
        }
    }

    /// `None` if the server will not say, or has several.
    async fn ask_for_its_model(&self, transport: &dyn Transport) -> Option<String> {
        let ask = async {
            let response = transport.send(self.model_list_request()).await.ok()?;
            let body =
                http::body(response.error_for_status().ok()?, MAX_RESPONSE_BYTES).await.ok()?;
            serde_json::from_slice::<Value>(&body).ok()
        };
        let list = timeout(TIME_TO_LIST_MODELS, ask).await.ok()??;
        let listed = list["data"].as_array()?.iter().filter_map(|model| model["id"].as_str());
        let listed: Vec<_> = listed.filter(|it| !it.is_empty()).collect();
        match listed[..] {
            [] => None,
            [only] => Some(only.into()),
            _ if listed.contains(&DEFAULT_OPENAI) => Some(DEFAULT_OPENAI.into()),
            _ => {
                let listed = text::printable(&text::one_line(&listed.join(", "), 200));
                tracing::warn!("the server has several models ({listed}): {HOW_TO_NAME}");
                None
            }
        }
    }
}
