//! What a provider's response means.

use std::time::{Duration, SystemTime};

use cogcade_engine::ledger::DETAIL_RUNES;
use cogcade_engine::{Cause, Value, text};
use reqwest::StatusCode;
use reqwest::header::HeaderMap;

use crate::commander::{Reply, Usage};
use crate::error::{FailedAttempt, Retry};

/// The pause before retrying a rate limit that names none.
const DEFAULT_THROTTLE_WAIT: Duration = Duration::from_secs(1);

/// Reads a successful body of either maker's API.
pub(super) fn reply(body: &[u8]) -> Result<Reply, FailedAttempt> {
    let junk = || {
        FailedAttempt::new(
            Cause::ProviderError,
            "the response is not a model's message",
            Retry::NOW,
        )
    };
    let body: Value = serde_json::from_str(&String::from_utf8_lossy(body)).map_err(|_| junk())?;
    let choice = &body["choices"][0];
    let (text, stop) = match (&body["content"], &choice["message"]) {
        (Value::Array(blocks), _) => {
            let texts = blocks.iter().filter(|block| block["type"] == "text");
            (texts.filter_map(|block| block["text"].as_str()).collect(), &body["stop_reason"])
        }
        (_, message @ Value::Object(_)) => {
            (message["content"].as_str().unwrap_or_default().to_owned(), &choice["finish_reason"])
        }
        _ => return Err(junk()),
    };
    let tokens = |keys: &[&str]| {
        let counts = keys.iter().filter_map(|key| u32::try_from(body["usage"][key].as_u64()?).ok());
        counts.map(u64::from).sum()
    };
    let input_keys =
        ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "prompt_tokens"];
    let (input_tokens, output_tokens) =
        (tokens(&input_keys), tokens(&["output_tokens", "completion_tokens"]));
    Ok(Reply {
        text,
        latency_ms: 0,
        usage: Usage { calls: 1, input_tokens, output_tokens, ..Usage::default() },
        refused: stop == "refusal"
            || stop == "content_filter"
            || !choice["message"]["refusal"].is_null(),
        cut_off: stop == "max_tokens" || stop == "length",
    })
}

/// Reads an error. Its detail is published, and a provider's message can quote the prompt or the
/// key, so the detail has only the status and the error's short codes.
pub(super) fn miss(status: StatusCode, headers: &HeaderMap, body: &[u8]) -> FailedAttempt {
    let body: Value = serde_json::from_slice(body).unwrap_or_default();
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
    let platform = &body["softmax_error"];
    let category = header("x-softmax-llm-error-category").or(platform["category"].as_str());
    let call_id = header("x-softmax-llm-call-id").or(platform["call_id"].as_str());
    let code = body["error"]["code"].as_str().or(body["error"]["type"].as_str());

    let cause = match (status.as_u16(), category) {
        (_, Some("spend_limit")) => Cause::SpendLimit,
        (429, _) if code == Some("insufficient_quota") => Cause::SpendLimit,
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
        (None, None) => matches!(status.as_u16(), 408 | 409 | 429 | 500..),
    };
    let default_wait =
        if cause == Cause::Throttled { DEFAULT_THROTTLE_WAIT } else { Duration::ZERO };
    let wait = retry_after(header("retry-after-ms"), header("retry-after")).unwrap_or(default_wait);

    let is_code =
        |it: &&str| it.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    let codes = [category.or(code), call_id].into_iter().flatten().filter(is_code);
    let detail =
        codes.fold(format!("HTTP {}", status.as_u16()), |all, it| all + " " + text::cut(it, 64));
    FailedAttempt::new(
        cause,
        detail,
        if may_pass { Retry::After(wait) } else { Retry::NotThisTurn },
    )
}

/// The message of an error that is about the request, for its sender's eyes alone.
pub(super) fn complaint(status: StatusCode, body: &[u8]) -> Option<String> {
    let body: Value = serde_json::from_slice(body).unwrap_or_default();
    let message = body["error"]["message"].as_str().or(body["error"].as_str());
    let hint = (status == 404).then_some("check the model's name, and any /v1 in the base URL");
    let message = message.or(hint).filter(|_| matches!(status.as_u16(), 400 | 404 | 413 | 422));
    message.map(|it| text::printable(&text::one_line(it, DETAIL_RUNES)))
}

fn retry_after(millis: Option<&str>, seconds_or_date: Option<&str>) -> Option<Duration> {
    let seconds =
        |text: &str| Duration::try_from_secs_f64(text.trim().parse::<f64>().ok()?.min(1e9)).ok();
    let until = |text| httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).ok();
    let from_millis = millis.and_then(seconds).map(|it| it / 1000);
    from_millis.or_else(|| seconds_or_date.and_then(|text| seconds(text).or_else(|| until(text))))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn missed(status: u16, headers: &[(&'static str, &str)], body: &str) -> FailedAttempt {
        let headers =
            headers.iter().map(|&(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
        miss(StatusCode::from_u16(status).unwrap(), &headers.collect(), body.as_bytes())
    }

    #[test]
    fn errors_get_their_true_cause() {
        let after = |millis| Retry::After(Duration::from_millis(millis));
        let category = |name| [("x-softmax-llm-error-category", name)];
        for (miss, cause, retry) in [
            (
                missed(429, &[("retry-after-ms", "250"), ("retry-after", "9")], ""),
                Cause::Throttled,
                after(250),
            ),
            (missed(429, &[("retry-after", "1.5")], ""), Cause::Throttled, after(1500)),
            (missed(429, &category("spend_limit"), ""), Cause::SpendLimit, Retry::NotThisTurn),
            (missed(403, &category("model_denied"), ""), Cause::ProviderError, Retry::NotThisTurn),
            (missed(401, &[], ""), Cause::NoCredentials, Retry::NotThisTurn),
            (missed(529, &[], ""), Cause::ProviderError, Retry::NOW),
            (
                missed(500, &[("x-should-retry", "false")], ""),
                Cause::ProviderError,
                Retry::NotThisTurn,
            ),
            (missed(400, &[("x-should-retry", "true")], ""), Cause::ProviderError, Retry::NOW),
        ] {
            assert_eq!((miss.cause, miss.retry), (cause, retry), "{}", miss.detail);
        }
    }

    #[test]
    fn a_status_alone_says_whether_to_try_again() {
        for (statuses, retry) in [
            (&[400, 403, 404, 413][..], Retry::NotThisTurn),
            (&[408, 409, 500, 503], Retry::NOW),
            (&[429], Retry::After(DEFAULT_THROTTLE_WAIT)),
        ] {
            for &status in statuses {
                assert_eq!(missed(status, &[], "").retry, retry, "{status}");
            }
        }
    }

    #[test]
    fn retry_after_may_be_a_date() {
        let hour = Duration::from_hours(1);
        let retry_at =
            |time| missed(503, &[("retry-after", &httpdate::fmt_http_date(time))], "").retry;
        let ahead = retry_at(SystemTime::now() + hour);
        assert!(matches!(ahead, Retry::After(wait) if (hour / 2..=hour).contains(&wait)));
        assert_eq!(retry_at(SystemTime::now() - hour), Retry::NOW);
    }

    #[test]
    fn only_known_stop_reasons_mark_a_reply() {
        for (anthropic, openai, refused, cut_off) in [
            ("end_turn", "stop", false, false),
            ("max_tokens", "length", false, true),
            ("refusal", "content_filter", true, false),
            ("novel", "novel", false, false),
        ] {
            let usage = json!({ "cache_read_input_tokens": null });
            let message = json!({ "content": null, "refusal": null });
            for body in [
                json!({ "content": [], "stop_reason": anthropic, "usage": usage }),
                json!({ "choices": [{ "message": message, "finish_reason": openai }] }),
            ] {
                let read = reply(body.to_string().as_bytes()).unwrap();
                assert_eq!((read.refused, read.cut_off), (refused, cut_off), "{body}");
            }
        }
    }

    #[test]
    fn a_providers_message_is_not_published() {
        let body = r#"{"error":{"type":"invalid_request_error","message":"bad key sk-123"}}"#;
        assert_eq!(missed(400, &[], body).detail, "HTTP 400 invalid_request_error");
    }

    #[test]
    fn both_makers_replies_are_read() {
        let blocks = br#"{"content":[{"type":"thinking"},{"type":"text","text":"a"},{"type":"text","text":"b"}],
            "stop_reason":"max_tokens","usage":{"input_tokens":3,"cache_read_input_tokens":4,"output_tokens":2}}"#;
        let read = reply(blocks).unwrap();
        assert_eq!((read.text.as_str(), read.cut_off, read.usage.input_tokens), ("ab", true, 7));
        assert!(
            reply(br#"{"choices":[{"message":{"content":null,"refusal":"no"}}]}"#).unwrap().refused
        );
        assert_eq!(reply(b"<html>").unwrap_err().cause, Cause::ProviderError);
    }
}
