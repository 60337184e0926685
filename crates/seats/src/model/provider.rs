//! Finding a model provider, and wording requests for it.

use cogcade_engine::{Seat, Value, text};
use cogcade_io::env::Environment;
use cogcade_io::uri::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::header::{HeaderName, HeaderValue};
use reqwest::{Method, Request, Url};
use serde_json::json;

use crate::prompt::Messages;

pub const NO_PROVIDER_HELP: &str = "a prompt needs a model: set ANTHROPIC_API_KEY, OPENAI_API_KEY, \
    or OPENAI_BASE_URL for a local server";

const MAX_KEY_BYTES: usize = 16 * 1024;
const BEDROCK_ID: &AsciiSet = &NON_ALPHANUMERIC.remove(b':').remove(b'.').remove(b'-').remove(b'_');

/// Models under their names at Anthropic, the platform's proxy and Bedrock. The first is the default.
const KNOWN_MODELS: [[&str; 3]; 3] = [
    [
        "claude-haiku-4-5-20251001",
        "anthropic/claude-haiku-4.5",
        "us.anthropic.claude-haiku-4-5-20251001-v1:0",
    ],
    [
        "claude-sonnet-4-5-20250929",
        "anthropic/claude-sonnet-4.5",
        "us.anthropic.claude-sonnet-4-5-20250929-v1:0",
    ],
    ["claude-sonnet-4-6", "anthropic/claude-sonnet-4.6", "us.anthropic.claude-sonnet-4-6"],
];
const DEFAULT_OPENAI_MODEL: &str = "gpt-4o-mini";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Route {
    Anthropic,
    Platform,
    Bedrock,
    OpenAi,
}

/// What tells one model's replies from another's.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct ModelId {
    pub name: String,
    /// The base URL, without credentials or a query.
    pub endpoint: String,
    /// `None` if no effort is sent.
    pub effort: Option<super::Effort>,
    /// Nobody has said which model this server runs, so `name` is only what it is asked for.
    pub is_unnamed: bool,
}

/// Its name, with its address if that is all that is known.
impl std::fmt::Display for ModelId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.is_unnamed {
            write!(f, "{} at {}", self.name, self.endpoint)
        } else {
            f.write_str(&self.name)
        }
    }
}

/// Where calls go. It holds a key, so it cannot be printed.
#[derive(Clone)]
pub struct Provider {
    route: Route,
    base: Url,
    key: Option<String>,
    /// The model that the environment names.
    model: Option<String>,
}

impl Provider {
    pub async fn from_env() -> Result<Option<Provider>, String> {
        Provider::find(Environment::PROCESS.0).await
    }

    /// The platform's proxy, Bedrock, Anthropic or an OpenAI-compatible server: the first that the
    /// variables name.
    pub async fn find(
        variable: impl Fn(&str) -> Option<String> + Sync,
    ) -> Result<Option<Provider>, String> {
        let var = |name: &str| Environment(&variable).get(name);
        let provider = |route,
                        base_name: &str,
                        default_base: &str,
                        key: Option<String>,
                        model_name| {
            let base = Url::parse(&var(base_name).unwrap_or_else(|| default_base.to_owned())).ok();
            let base = base.filter(|url| matches!(url.scheme(), "http" | "https"));
            let base = base.ok_or_else(|| format!("{base_name} is not an http or https URL"))?;
            if key.as_ref().is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
                return Err("the model provider's key has a character that no key can have".into());
            }
            Ok(Some(Provider { route, base, key, model: var(model_name) }))
        };
        if var("COWORLD_LLM_ENDPOINT").is_some() {
            return provider(
                Route::Platform,
                "COWORLD_LLM_ENDPOINT",
                "",
                None,
                "COWORLD_LLM_MODEL",
            );
        }
        let (endpoint, token) =
            ("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", var("AWS_BEARER_TOKEN_BEDROCK"));
        if var(endpoint).is_some() || token.is_some() {
            let region = var("AWS_REGION").or_else(|| var("AWS_DEFAULT_REGION"));
            let default = format!(
                "https://bedrock-runtime.{}.amazonaws.com",
                region.as_deref().unwrap_or("us-west-2")
            );
            return provider(Route::Bedrock, endpoint, &default, token, "BEDROCK_MODEL");
        }
        let key = match (var("ANTHROPIC_API_KEY"), var("ANTHROPIC_API_KEY_URI")) {
            (None, Some(uri)) => read_key(&uri).await,
            (key, _) => key,
        };
        if key.is_some() {
            return provider(
                Route::Anthropic,
                "ANTHROPIC_BASE_URL",
                "https://api.anthropic.com",
                key,
                "COGCADE_MODEL",
            );
        }
        let key = var("OPENAI_API_KEY");
        if key.is_some() || var("OPENAI_BASE_URL").is_some() {
            return provider(
                Route::OpenAi,
                "OPENAI_BASE_URL",
                "https://api.openai.com/v1",
                key,
                "COGCADE_MODEL",
            );
        }
        Ok(None)
    }

    pub fn endpoint(&self) -> String {
        self.base.origin().ascii_serialization() + self.base.path()
    }

    /// The route and host, for a log.
    pub fn describe(&self) -> String {
        format!("{:?} at {}", self.route, self.base.origin().ascii_serialization())
    }

    /// The model's name on this route. A policy's own choice comes first. A league's, in the proxy's
    /// or Bedrock's variable, overrides the config's, which may be empty.
    pub fn model_name(&self, chosen: Option<&str>, configured: &str) -> String {
        let imposed =
            matches!(self.route, Route::Platform | Route::Bedrock) || configured.is_empty();
        if let Some(model) = self.model.clone().filter(|_| imposed && chosen.is_none()) {
            return model;
        }
        let wanted = chosen.unwrap_or(configured);
        let is_wanted =
            |name: &&str| *name == wanted || name.rsplit_once('-').is_some_and(|it| it.0 == wanted);
        let known =
            KNOWN_MODELS.iter().find(|names| wanted.is_empty() || names.iter().any(is_wanted));
        match (self.route, known) {
            (Route::OpenAi, _) if wanted.is_empty() => DEFAULT_OPENAI_MODEL,
            (Route::Anthropic, Some([name, _, _]))
            | (Route::Platform, Some([_, name, _]))
            | (Route::Bedrock, Some([_, _, name])) => name,
            _ => wanted,
        }
        .to_owned()
    }

    /// What tells this model's replies from another's. A local server answers to any name, so under
    /// the default one it is known by its address.
    pub fn identify(&self, model: &str) -> String {
        match self.route {
            Route::OpenAi if model == DEFAULT_OPENAI_MODEL => {
                format!(
                    "{model} at {}{}",
                    self.base.origin().ascii_serialization(),
                    self.base.path()
                )
            }
            _ => model.to_owned(),
        }
    }

    pub(super) fn request(
        &self,
        seat: Seat,
        model: &str,
        max_tokens: u32,
        messages: &Messages,
    ) -> Request {
        let Messages { system, user } = messages;
        let user = json!({ "role": "user", "content": user });
        let mut body =
            json!({ "max_tokens": max_tokens.max(1), "system": system, "messages": [user] });
        let mut headers = vec![("content-type", "application/json".to_owned())];
        let bearer = self.key.as_ref().map(|key| ("authorization", format!("Bearer {key}")));
        let path = match self.route {
            Route::Anthropic | Route::Platform => {
                body["model"] = model.into();
                headers.push(("anthropic-version", "2023-06-01".into()));
                headers.extend(self.key.clone().map(|key| ("x-api-key", key)));
                headers.extend(
                    (self.route == Route::Platform)
                        .then(|| ("x-coworld-player-slot", seat.to_string())),
                );
                "v1/messages".to_owned()
            }
            Route::Bedrock => {
                body["anthropic_version"] = "bedrock-2023-05-31".into();
                headers.extend(bearer);
                format!("model/{}/invoke", utf8_percent_encode(model, BEDROCK_ID))
            }
            Route::OpenAi => {
                let messages = [json!({ "role": "system", "content": system }), user];
                body = json!({ "model": model, "max_completion_tokens": body["max_tokens"], "messages": messages });
                headers.extend(bearer);
                "chat/completions".to_owned()
            }
        };
        self.post(&path, headers, &body)
    }

    fn post(&self, path: &str, headers: Vec<(&'static str, String)>, body: &Value) -> Request {
        let mut url = self.base.clone();
        url.set_path(&format!("{}/{path}", self.base.path().trim_end_matches('/')));
        let mut request = Request::new(Method::POST, url);
        for (name, value) in headers {
            let value =
                HeaderValue::try_from(value).expect("keys were checked when they were read");
            request.headers_mut().insert(HeaderName::from_static(name), value);
        }
        *request.body_mut() = Some(body.to_string().into());
        request
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    async fn call(variables: &[(&str, &str)], model: &str) -> Option<(Request, Value)> {
        let lookup =
            |name: &str| variables.iter().find(|it| it.0 == name).map(|it| it.1.to_owned());
        let provider = Provider::find(lookup).await.unwrap()?;
        let request = provider.request(
            Seat::ALL[2],
            &provider.model_name(None, model),
            9,
            &Messages::default(),
        );
        let body = serde_json::from_slice(request.body()?.as_bytes()?).unwrap();
        Some((request, body))
    }

    #[tokio::test]
    async fn the_platforms_proxy_comes_before_its_dummy_key() {
        let variables =
            [("COWORLD_LLM_ENDPOINT", "http://127.0.0.1:9100/"), ("ANTHROPIC_API_KEY", "sidecar")];
        let (request, body) = call(&variables, "claude-sonnet-4-5").await.unwrap();
        assert_eq!(request.url().as_str(), "http://127.0.0.1:9100/v1/messages");
        assert_eq!(request.headers()["x-coworld-player-slot"], "2");
        assert!(!request.headers().contains_key("x-api-key"));
        assert_eq!(body["model"], "anthropic/claude-sonnet-4.5");
    }

    #[tokio::test]
    async fn bedrock_names_its_model_in_the_path() {
        let variables = [
            ("AWS_BEARER_TOKEN_BEDROCK", "t"),
            ("AWS_REGION", "eu-west-1"),
            ("BEDROCK_MODEL", "a/b:0"),
        ];
        let (request, body) = call(&variables, "").await.unwrap();
        assert_eq!(
            request.url().as_str(),
            "https://bedrock-runtime.eu-west-1.amazonaws.com/model/a%2Fb:0/invoke"
        );
        assert_eq!(request.headers()["authorization"], "Bearer t");
        assert_eq!(
            (&body["anthropic_version"], body.get("model")),
            (&json!("bedrock-2023-05-31"), None)
        );
    }

    #[tokio::test]
    async fn each_variable_outranks_those_after_it() {
        let bedrock = |region| {
            let model = "us.anthropic.claude-haiku-4-5-20251001-v1:0";
            format!("https://bedrock-runtime.{region}.amazonaws.com/model/{model}/invoke")
        };
        let rows = [
            (("COWORLD_LLM_ENDPOINT", "http://league"), "http://league/v1/messages"),
            (("AWS_REGION", "first"), &bedrock("first")),
            (("AWS_DEFAULT_REGION", "second"), &bedrock("second")),
            (("AWS_BEARER_TOKEN_BEDROCK", "t"), &bedrock("us-west-2")),
            (("ANTHROPIC_BASE_URL", "http://mirror"), "http://mirror/v1/messages"),
            (("ANTHROPIC_API_KEY", "k"), "https://api.anthropic.com/v1/messages"),
            (("OPENAI_BASE_URL", "http://local/v1"), "http://local/v1/chat/completions"),
            (("OPENAI_API_KEY", "o"), "https://api.openai.com/v1/chat/completions"),
        ];
        let variables = rows.map(|(variable, _)| variable);
        for (first, (_, url)) in rows.into_iter().enumerate() {
            assert_eq!(call(&variables[first..], "").await.unwrap().0.url().as_str(), url);
        }
    }

    #[tokio::test]
    async fn a_request_holds_no_optional_parameter() {
        let (system, user) =
            (json!({ "role": "system", "content": "" }), json!({ "role": "user", "content": "" }));
        let message =
            |model| json!({ "model": model, "max_tokens": 9, "system": "", "messages": [user] });
        let chat =
            json!({ "model": "small", "max_completion_tokens": 9, "messages": [system, user] });
        for (variable, model, expected, version) in [
            ("COWORLD_LLM_ENDPOINT", "", message("anthropic/claude-haiku-4.5"), Some("2023-06-01")),
            ("ANTHROPIC_API_KEY", "", message("claude-haiku-4-5-20251001"), Some("2023-06-01")),
            ("OPENAI_BASE_URL", "small", chat, None),
        ] {
            let (request, body) = call(&[(variable, "http://model")], model).await.unwrap();
            let header = |name| request.headers().get(name).map(|it| it.to_str().unwrap());
            assert_eq!((body, header("anthropic-version")), (expected, version));
            assert_eq!(header("content-type"), Some("application/json"));
        }
    }

    #[tokio::test]
    async fn a_chosen_model_is_never_overridden() {
        let variable = |name: &str| name.starts_with("COWORLD").then(|| "http://league".into());
        let provider = Provider::find(variable).await.unwrap().unwrap();
        assert_eq!(provider.model_name(None, "the config's"), "http://league");
        assert_eq!(provider.model_name(Some("mine"), "the config's"), "mine");
    }

    #[tokio::test]
    async fn an_unresolved_unreadable_or_empty_key_is_no_provider() {
        let empty = tempfile::NamedTempFile::new().unwrap();
        let empty = empty.path().to_str().unwrap();
        for uri in ["secret://coworld/game/key", &format!("{empty}/missing"), empty] {
            assert!(call(&[("ANTHROPIC_API_KEY_URI", uri)], "").await.is_none(), "{uri}");
            let both = [("ANTHROPIC_API_KEY_URI", uri), ("ANTHROPIC_API_KEY", "k")];
            assert_eq!(call(&both, "").await.unwrap().0.headers()["x-api-key"], "k");
        }
    }
}
