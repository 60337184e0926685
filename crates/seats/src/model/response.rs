//! What a provider's response means.

use std::time::{Duration, SystemTime};

use cogcade_engine::{Cause, Value, text};
use reqwest::header::HeaderMap;

use crate::commander::{Reply, Usage};
use crate::error::{FailedAttempt, Retry};

/// The pause before retrying a rate limit that names none.
const DEFAULT_THROTTLE_WAIT: Duration = Duration::from_secs(1);
/// Parts of the codes, and of the messages, with which providers say that an account is empty.
/// "Quota" alone is not one: some call their rate limits that.
const EMPTY_ACCOUNT_CODES: [&str; 5] =
    ["insufficient_quota", "spend_limit", "spend_cap", "billing_", "budget_exceeded"];
const EMPTY_ACCOUNT_WORDS: [&str; 6] = [
    "credit balance",
    "spend limit",
    "spending limit",
    "spend cap",
    "spending cap",
    "api usage limit",
];

/// A call that gave no reply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct CallError {
    /// It is published, so it has only the status and the error's short codes.
    pub failed: FailedAttempt,
    /// The provider's own words, which can quote the prompt or the key.
    pub message: Option<String>,
}

impl From<FailedAttempt> for CallError {
    fn from(failed: FailedAttempt) -> CallError {
        CallError { failed, message: None }
    }
}

impl CallError {
    /// The request was refused for its effort control.
    pub fn blames_effort(&self) -> bool {
        let message = self.message.as_deref().unwrap_or_default();
        (self.failed.cause, self.failed.retry) == (Cause::ProviderError, Retry::NotThisTurn)
            && ["effort", "output_config"].iter().any(|word| message.contains(word))
    }
}

/// Reads a response of either maker's API.
pub(super) fn read(status: u16, headers: &HeaderMap, body: &[u8]) -> Result<Reply, CallError> {
    let body: Value = serde_json::from_str(&String::from_utf8_lossy(body)).unwrap_or_default();
    // Gemini wraps its errors in an array.
    let body = body.get(0).unwrap_or(&body);
    let is_given = |error: &&Value| match error {
        Value::Object(fields) => !fields.is_empty(),
        Value::String(message) => !message.is_empty(),
        _ => false,
    };
    let error = [&body["error"], &body["choices"][0]["error"]].into_iter().find(is_given);
    if error.is_some() || !(200..300).contains(&status) {
        // Bedrock's and vLLM's errors stand at the top level.
        return Err(failure(status, headers, error.unwrap_or(body), &body["softmax_error"]));
    }
    reply(body).map_err(|why| FailedAttempt::new(Cause::ProviderError, why, Retry::NOW).into())
}

fn reply(body: &Value) -> Result<Reply, &'static str> {
    const BROKEN_OFF: &str = "the provider broke off the reply";
    let choice = &body["choices"][0];
    let (message, stop) = match choice {
        Value::Null => (body, body.get("stop_reason")),
        _ => (&choice["message"], choice.get("finish_reason")),
    };
    let never_stopped = stop.is_some_and(Value::is_null);
    let stop = stop.and_then(Value::as_str).unwrap_or_default();
    if stop.contains("error") || matches!(stop, "abort" | "insufficient_system_resource") {
        return Err(BROKEN_OFF);
    }
    let has_text = |value: &Value| value.as_str().is_some_and(|it| !it.trim().is_empty());
    let parts = || message["content"].as_array().into_iter().flatten();
    let has_part = |kinds: &[&str]| parts().any(|part| kinds.iter().any(|&it| part["type"] == it));
    let refused = matches!(stop, "refusal" | "content_filter")
        || has_text(&message["refusal"])
        || has_part(&["refusal"]);
    let cut_off = matches!(stop, "max_tokens" | "length" | "model_context_window_exceeded");
    let text: String = match &message["content"] {
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().filter_map(text_of_part).collect(),
        Value::Null if refused || cut_off => String::new(),
        _ => return Err("the response is not a model's message"),
    };
    if never_stopped && !refused && text.trim().is_empty() {
        return Err(BROKEN_OFF);
    }

    let usage = &body["usage"];
    let has_thought = has_part(&["thinking", "redacted_thinking", "reasoning"])
        || has_text(&message["reasoning_content"])
        || has_text(&message["reasoning"])
        || usage["completion_tokens_details"]["reasoning_tokens"].as_u64().is_some_and(|it| it > 0);
    // Output tokens that left no text went on thinking, whether or not the provider shows it.
    let all_thinking =
        if text.trim().is_empty() { has_thought || cut_off } else { is_open_thought(&text) };
    let tokens = |keys: &[&str]| {
        let counts = keys.iter().filter_map(|key| u32::try_from(usage[key].as_u64()?).ok());
        counts.map(u64::from).sum()
    };
    let input_keys =
        ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "prompt_tokens"];
    let (input_tokens, output_tokens) =
        (tokens(&input_keys), tokens(&["output_tokens", "completion_tokens"]));
    let usage = Usage { calls: 1, input_tokens, output_tokens, ..Usage::default() };
    Ok(Reply { text, latency_ms: 0, usage, refused, cut_off, all_thinking })
}

fn text_of_part(part: &Value) -> Option<&str> {
    let is_text = matches!(part["type"].as_str(), Some("text" | "output_text") | None);
    part.as_str().or(part["text"].as_str().filter(|_| is_text))
}

/// Local servers may leave a model's thinking in its text.
fn is_open_thought(text: &str) -> bool {
    text.trim_start().starts_with("<think") && !text.contains("</think")
}

/// `platform` is what the platform's proxy adds to an error.
fn failure(http_status: u16, headers: &HeaderMap, error: &Value, platform: &Value) -> CallError {
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
    let category = header("x-softmax-llm-error-category").or(platform["category"].as_str());
    let call_id = header("x-softmax-llm-call-id").or(platform["call_id"].as_str());
    let codes =
        [&error["details"]["error_code"], &error["error_code"], &error["code"], &error["type"]];
    let codes: Vec<_> =
        category.into_iter().chain(codes.into_iter().filter_map(Value::as_str)).collect();
    let words = [error, &error["message"], &error["Message"], &error["detail"]];
    let message = words.into_iter().find_map(Value::as_str).filter(|it| !it.is_empty());
    let status = if http_status < 300 { status_within(error, &codes) } else { http_status };

    let lower_case = message.unwrap_or_default().to_lowercase();
    let is_account_empty = status == 402
        || codes.iter().any(|code| EMPTY_ACCOUNT_CODES.iter().any(|it| code.contains(it)))
        || EMPTY_ACCOUNT_WORDS.iter().any(|it| lower_case.contains(it));
    let cause = match (status, category) {
        (_, Some("spend_limit")) => Cause::SpendLimit,
        (400..500, None) if is_account_empty => Cause::SpendLimit,
        (429, _) => Cause::Throttled,
        (401 | 403, None) => Cause::NoCredentials,
        _ => Cause::ProviderError,
    };
    let may_pass = match (category, header("x-should-retry")) {
        _ if matches!(cause, Cause::SpendLimit | Cause::NoCredentials) => false,
        (Some(it), _) => {
            matches!(it, "request_rate_limit" | "provider_rate_limit" | "provider_unavailable")
        }
        (None, Some(advice)) => advice == "true",
        // Bedrock answers 424 when the model behind it fails.
        (None, None) => matches!(status, 408 | 409 | 424 | 429 | 500..),
    };
    let default_wait =
        if cause == Cause::Throttled { DEFAULT_THROTTLE_WAIT } else { Duration::ZERO };
    let wait = retry_after(header("retry-after-ms"), header("retry-after")).unwrap_or(default_wait);

    let is_code =
        |it: &&str| it.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    let shown = [codes.first().copied(), call_id].into_iter().flatten().filter(is_code);
    let carrying = if http_status < 300 { " with an error" } else { "" };
    let detail = shown
        .fold(format!("HTTP {http_status}{carrying}"), |all, it| all + " " + text::cut(it, 64));
    let retry = if may_pass { Retry::After(wait) } else { Retry::NotThisTurn };
    let hint = (status == 404).then_some("check the model's name, and any /v1 in the base URL");
    CallError {
        failed: FailedAttempt::new(cause, detail, retry),
        message: message.or(hint).map(str::to_owned),
    }
}

/// The status that an error inside a successful response would have had.
fn status_within(error: &Value, codes: &[&str]) -> u16 {
    let given = error["code"].as_u64().and_then(|it| u16::try_from(it).ok());
    let implied = |code: &&str| match *code {
        "invalid_request_error" => Some(400),
        "authentication_error" | "invalid_api_key" => Some(401),
        _ if EMPTY_ACCOUNT_CODES.iter().any(|it| code.contains(it)) => Some(402),
        "not_found_error" | "model_not_found" => Some(404),
        "rate_limit_error" | "rate_limit_exceeded" => Some(429),
        _ => None,
    };
    given
        .filter(|it| (400..600).contains(it))
        .or_else(|| codes.iter().find_map(implied))
        .unwrap_or(500)
}

fn retry_after(millis: Option<&str>, seconds_or_date: Option<&str>) -> Option<Duration> {
    let seconds =
        |text: &str| Duration::try_from_secs_f64(text.trim().parse::<f64>().ok()?.min(1e9)).ok();
    let until = |text| httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).ok();
    let from_millis = millis.and_then(seconds).map(|it| it / 1000);
    from_millis.or_else(|| seconds_or_date.and_then(|text| seconds(text).or_else(|| until(text))))
}
