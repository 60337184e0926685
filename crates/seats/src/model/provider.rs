//! The model providers that the environment names.

use std::time::Duration;

use cogcade_engine::text;
use cogcade_io::env::Environment;
use cogcade_io::uri::Uri;
use reqwest::Url;

use super::options::Effort;

pub const NO_PROVIDER_HELP: &str = "a prompt needs a model: set ANTHROPIC_API_KEY, OPENAI_API_KEY, \
    or OPENAI_BASE_URL for a local server";

const MAX_KEY_BYTES: usize = 16 * 1024;
const ANTHROPIC: &str = "https://api.anthropic.com";
const OPENAI: &str = "https://api.openai.com/v1";
const DEFAULT_REGION: &str = "us-west-2";
const DEFAULT_PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Route {
    /// The proxy that the platform puts beside a hosted game.
    Platform,
    Bedrock {
        region: String,
    },
    Anthropic,
    OpenAi,
}

/// Where calls go. It holds a key, so it cannot be printed.
#[derive(Clone)]
pub(super) struct Provider {
    pub route: Route,
    pub base: Url,
    pub key: Option<String>,
    /// A league's choice of model, which overrides the config's.
    pub imposed_model: Option<String>,
}

/// The environment's providers and its settings for them.
pub struct Providers {
    /// In the platform's order of preference.
    pub(super) all: Vec<Provider>,
    pub(super) default_model: Option<String>,
    pub(super) effort: Option<Effort>,
    /// How long an outage is waited out.
    pub(super) patience: Duration,
}

impl Providers {
    /// `None` if the variables name no provider.
    pub async fn find(env: &Environment<'_>) -> Result<Option<Providers>, String> {
        let all = providers(env).await?;
        if all.is_empty() {
            return Ok(None);
        }
        let seconds = |text: &str| {
            let seconds = text.parse().ok().filter(|it| (0.0..=1e6).contains(it));
            seconds.map(Duration::from_secs_f64).ok_or(format!("{text:?} is not from 0 to 1000000"))
        };
        Ok(Some(Providers {
            all,
            default_model: env.get("COGCADE_MODEL"),
            effort: env.parse("COGCADE_EFFORT", str::parse)?,
            patience: env.parse("COGCADE_OUTAGE_SECONDS", seconds)?.unwrap_or(DEFAULT_PATIENCE),
        }))
    }
}

async fn providers(env: &Environment<'_>) -> Result<Vec<Provider>, String> {
    let url = |name: &str| {
        let url = env.get(name).map(|it| Url::parse(&it).ok());
        let url = url.map(|it| it.filter(|url| matches!(url.scheme(), "http" | "https")));
        url.map(|it| it.ok_or(format!("{name} is not an http or https URL"))).transpose()
    };
    // The platform also points the other variables at its proxy, with a dummy key.
    if let Some(base) = url("COWORLD_LLM_ENDPOINT")? {
        let imposed_model = env.get("COWORLD_LLM_MODEL");
        return Ok(vec![Provider { route: Route::Platform, base, key: None, imposed_model }]);
    }
    let mut all = Vec::new();
    let (base, token) =
        (url("AWS_ENDPOINT_URL_BEDROCK_RUNTIME")?, env.get("AWS_BEARER_TOKEN_BEDROCK"));
    if base.is_some() || token.is_some() {
        let region = base.as_ref().and_then(region_in_host);
        let region =
            region.or_else(|| env.get("AWS_REGION")).or_else(|| env.get("AWS_DEFAULT_REGION"));
        let region = region.unwrap_or_else(|| DEFAULT_REGION.into());
        let usual = format!("https://bedrock-runtime.{region}.amazonaws.com");
        let provider = Provider::new(Route::Bedrock { region }, base, &usual, token)?;
        all.push(Provider { imposed_model: env.get("BEDROCK_MODEL"), ..provider });
    }
    let key = match (env.get("ANTHROPIC_API_KEY"), env.get("ANTHROPIC_API_KEY_URI")) {
        (None, Some(uri)) => read_key(&uri).await,
        (key, _) => key,
    };
    if key.is_some() {
        all.push(Provider::new(Route::Anthropic, url("ANTHROPIC_BASE_URL")?, ANTHROPIC, key)?);
    }
    let (base, key) = (url("OPENAI_BASE_URL")?, env.get("OPENAI_API_KEY"));
    if base.is_some() || key.is_some() {
        all.push(Provider::new(Route::OpenAi, base, OPENAI, key)?);
    }
    Ok(all)
}

fn region_in_host(url: &Url) -> Option<String> {
    let mut labels = url.host_str()?.split('.').skip_while(|it| !it.starts_with("bedrock-runtime"));
    labels.nth(1).filter(|it| it.ends_with(|rune: char| rune.is_ascii_digit())).map(str::to_owned)
}

/// A placeholder that the platform has not resolved, or a key that cannot be read, is no key.
async fn read_key(uri: &str) -> Option<String> {
    if uri.starts_with("secret://") {
        return None;
    }
    let read = async { text::decode(&Uri::parse(uri)?.read(MAX_KEY_BYTES).await?) };
    let key = read.await.inspect_err(|why| tracing::warn!("ANTHROPIC_API_KEY_URI: {why}")).ok()?;
    Some(key.trim().to_owned()).filter(|key| !key.is_empty())
}

impl Provider {
    fn new(
        route: Route,
        base: Option<Url>,
        usual_base: &str,
        key: Option<String>,
    ) -> Result<Provider, String> {
        if key.as_ref().is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err("the model provider's key has a character that no key can have".into());
        }
        let base = base.or_else(|| Url::parse(usual_base).ok());
        let base = base.ok_or("AWS_REGION is not the name of a region")?;
        Ok(Provider { route, base, key, imposed_model: None })
    }

    /// Anthropic's or OpenAI's own service, which has nobody else's models.
    pub fn is_the_makers(&self) -> bool {
        let host = self.base.host_str().unwrap_or_default();
        match self.route {
            Route::Anthropic => host == "api.anthropic.com",
            Route::OpenAi => host.ends_with("api.openai.com"),
            Route::Platform | Route::Bedrock { .. } => false,
        }
    }

    /// The base URL without credentials or a query.
    pub fn endpoint(&self) -> String {
        self.base.origin().ascii_serialization() + self.base.path()
    }

    /// For a message or a public log.
    pub fn describe(&self) -> String {
        let name = match self.route {
            Route::Platform => "the platform's proxy",
            Route::Bedrock { .. } => "Bedrock",
            Route::Anthropic => "Anthropic",
            Route::OpenAi if self.is_the_makers() => "OpenAI",
            Route::OpenAi => "an OpenAI-compatible server",
        };
        format!("{name} ({})", self.base.origin().ascii_serialization())
    }

    /// A provider's message may quote the key.
    pub fn hide_key(&self, message: &str) -> String {
        // A local server's dummy key would match ordinary words.
        const SHORTEST_SECRET: usize = 6;
        match self.key.as_ref().filter(|key| key.len() >= SHORTEST_SECRET) {
            Some(key) => message.replace(key, "[the key]"),
            None => message.to_owned(),
        }
    }
}
