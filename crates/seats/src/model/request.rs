//! Wording a request for each route.

use cogcade_engine::{Seat, Value};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::header::{HeaderName, HeaderValue};
use reqwest::{Method, Request};
use serde_json::json;

use super::names::{self, Maker};
use super::options::Effort;
use super::provider::{Provider, Route};
use super::routing::ModelId;
use crate::prompt::Messages;

const BEDROCK_ID: &AsciiSet = &NON_ALPHANUMERIC.remove(b':').remove(b'.').remove(b'-').remove(b'_');
/// The proxy's models that need its chat route: it is their only one, or the one with their effort.
const CHAT_MODELS: [&str; 2] = ["self-hosted/", "openai/"];

/// What a seat asks of a model.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    pub seat: Seat,
    pub messages: &'a Messages,
    pub max_tokens: u32,
}

impl Provider {
    /// An optional parameter that a model lacks fails the whole call, so few are sent.
    pub fn request(&self, model: &ModelId, effort: Option<Effort>, call: Call) -> Request {
        let (path, body) = match self.route {
            Route::OpenAi => ("chat/completions".into(), self.chat_body(model, effort, call)),
            Route::Platform if CHAT_MODELS.iter().any(|it| model.name.starts_with(it)) => {
                ("v1/chat/completions".into(), self.chat_body(model, effort, call))
            }
            Route::Platform | Route::Anthropic => {
                ("v1/messages".into(), self.messages_body(model, effort, call))
            }
            Route::Bedrock { .. } => (
                format!("model/{}/invoke", utf8_percent_encode(&model.name, BEDROCK_ID)),
                self.messages_body(model, effort, call),
            ),
        };
        let mut request = self.authorised(Method::POST, &path);
        set_header(&mut request, "content-type", "application/json");
        if path == "v1/messages" {
            set_header(&mut request, "anthropic-version", "2023-06-01");
        }
        if self.route == Route::Platform {
            set_header(&mut request, "x-coworld-player-slot", &call.seat.to_string());
        }
        *request.body_mut() = Some(body.to_string().into());
        request
    }

    pub fn model_list_request(&self) -> Request {
        self.authorised(Method::GET, "models")
    }

    fn messages_body(&self, model: &ModelId, effort: Option<Effort>, call: Call) -> Value {
        let Messages { system, user } = call.messages;
        let user = json!({ "role": "user", "content": user });
        let mut body =
            json!({ "max_tokens": call.max_tokens.max(1), "system": system, "messages": [user] });
        match self.route {
            Route::Bedrock { .. } => body["anthropic_version"] = "bedrock-2023-05-31".into(),
            _ => body["model"] = model.name.as_str().into(),
        }
        // The platform's proxy marks the rules for caching itself.
        if self.route == Route::Anthropic {
            let mark = json!({ "type": "ephemeral" });
            body["system"] = json!([{ "type": "text", "text": system, "cache_control": mark }]);
        }
        match effort {
            None | Some(Effort::Default) => {}
            Some(Effort::None) => body["thinking"] = json!({ "type": "disabled" }),
            Some(Effort::Minimal) => body["output_config"] = json!({ "effort": Effort::Low }),
            Some(effort) => body["output_config"] = json!({ "effort": effort }),
        }
        body
    }

    fn chat_body(&self, model: &ModelId, effort: Option<Effort>, call: Call) -> Value {
        let Messages { system, user } = call.messages;
        let messages =
            json!([{ "role": "system", "content": system }, { "role": "user", "content": user }]);
        let mut body = json!({ "model": model.name, "messages": messages });
        body[self.token_limit_key(model)] = call.max_tokens.max(1).into();
        if let Some(effort) = effort {
            body["reasoning_effort"] = json!(effort);
        }
        body
    }

    /// OpenAI's reasoning models refuse `max_tokens`, and Ollama reads nothing else.
    fn token_limit_key(&self, model: &ModelId) -> &'static str {
        let family = names::family(&model.name).filter(|_| !model.is_unnamed);
        let reasons = family.is_some_and(|it| it.maker == Maker::OpenAi && it.effort.is_some());
        let is_azure = self.base.host_str().is_some_and(|host| host.ends_with(".azure.com"));
        if self.route == Route::OpenAi && (reasons || is_azure || self.is_the_makers()) {
            "max_completion_tokens"
        } else {
            "max_tokens"
        }
    }

    fn authorised(&self, method: Method, path: &str) -> Request {
        let mut url = self.base.clone();
        url.set_path(&format!("{}/{path}", self.base.path().trim_end_matches('/')));
        let mut request = Request::new(method, url);
        match (&self.key, &self.route) {
            (Some(key), Route::Anthropic) => set_header(&mut request, "x-api-key", key),
            (Some(key), _) => set_header(&mut request, "authorization", &format!("Bearer {key}")),
            (None, _) => {}
        }
        request
    }
}

fn set_header(request: &mut Request, name: &'static str, value: &str) {
    let value = HeaderValue::try_from(value).expect("keys were checked when they were read");
    request.headers_mut().insert(HeaderName::from_static(name), value);
}
