//! What each kind of response is taken to mean.

use std::time::{Duration, SystemTime};

use cogcade_engine::{Cause, Value};
use serde_json::json;

use crate::commander::Reply;
use crate::error::Retry;
use crate::model::response::{CallError, read};

fn error(status: u16, headers: &[(&'static str, &str)], body: &str) -> CallError {
    let headers =
        headers.iter().map(|&(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
    read(status, &headers.collect(), body.as_bytes()).unwrap_err()
}

fn reply(body: &Value) -> Reply {
    read(200, &Default::default(), body.to_string().as_bytes()).unwrap()
}

fn chat(message: Value, finish_reason: &str) -> Value {
    json!({ "choices": [{ "message": message, "finish_reason": finish_reason }], "error": null })
}

#[test]
fn a_status_and_its_headers_say_whether_to_try_again() {
    use Cause::*;
    let (after, never) = (|millis| Retry::After(Duration::from_millis(millis)), Retry::NotThisTurn);
    let category = "x-softmax-llm-error-category";
    for (statuses, headers, cause, retry) in [
        (&[429][..], &[("retry-after-ms", "250"), ("retry-after", "9")][..], Throttled, after(250)),
        (&[429], &[("retry-after", "1.5")], Throttled, after(1500)),
        (&[429], &[], Throttled, after(1000)),
        (&[429], &[(category, "spend_limit")], SpendLimit, never),
        (&[402], &[], SpendLimit, never),
        (&[403], &[(category, "model_denied")], ProviderError, never),
        (&[401, 403], &[], NoCredentials, never),
        (&[307, 400, 404, 413], &[], ProviderError, never),
        (&[408, 409, 500, 503, 529], &[], ProviderError, Retry::NOW),
        (&[500], &[("x-should-retry", "false")], ProviderError, never),
        (&[400], &[("x-should-retry", "true")], ProviderError, Retry::NOW),
    ] {
        for failed in statuses.iter().map(|&status| error(status, headers, "").failed) {
            assert_eq!((failed.cause, failed.retry), (cause, retry), "{}", failed.detail);
        }
    }
}

#[test]
fn an_empty_account_is_told_from_a_rate_limit() {
    let capped = json!({ "error_code": "enforced_spend_limit_reached" });
    for (status, body, cause) in [
        (429, json!({ "type": "insufficient_quota", "code": null }), Cause::SpendLimit),
        (429, json!({ "type": "rate_limit_error", "details": capped }), Cause::SpendLimit),
        (429, json!({ "message": "Over the monthly spending cap." }), Cause::SpendLimit),
        (400, json!({ "message": "Your credit balance is too low." }), Cause::SpendLimit),
        (200, json!({ "code": 402 }), Cause::SpendLimit),
        (200, json!({ "code": "insufficient_quota" }), Cause::SpendLimit),
        (429, json!({ "message": "Quota for this minute used; see billing." }), Cause::Throttled),
    ] {
        let found = error(status, &[], &json!({ "error": body }).to_string());
        assert_eq!(found.failed.cause, cause, "{body}");
    }
}

#[test]
fn retry_after_may_be_a_date() {
    let hour = Duration::from_hours(1);
    let retry_at =
        |time| error(503, &[("retry-after", &httpdate::fmt_http_date(time))], "").failed.retry;
    let ahead = retry_at(SystemTime::now() + hour);
    assert!(matches!(ahead, Retry::After(wait) if (hour / 2..=hour).contains(&wait)));
    assert_eq!(retry_at(SystemTime::now() - hour), Retry::NOW);
}

#[test]
fn a_success_that_carries_an_error_is_a_failed_call() {
    for body in [
        chat(json!({ "content": "{}" }), "error"),
        chat(json!({ "content": null, "refusal": "" }), "stop"),
        json!({ "choices": [{ "message": { "content": "{}" }, "error": { "code": 502 } }] }),
        json!({ "content": [], "error": "overloaded" }),
        json!([{ "error": { "code": 503 } }]),
        json!({ "choices": [] }),
        chat(json!({ "content": "{\"inte" }), "network_error"),
        json!({ "choices": [{ "message": { "content": "" }, "finish_reason": null }] }),
        json!({ "content": [], "stop_reason": null }),
        json!("<html>"),
    ] {
        let failed = error(200, &[], &body.to_string()).failed;
        assert_eq!((failed.cause, failed.retry), (Cause::ProviderError, Retry::NOW), "{body}");
    }
}

#[test]
fn a_providers_message_is_found_but_not_published() {
    for body in [
        r#"{"error":{"type":"invalid_request_error","message":"my words"}}"#,
        r#"[{"error":{"code":400,"message":"my words"}}]"#,
        r#"{"error":"my words"}"#,
        r#"{"message":"my words"}"#,
        r#"{"Message":"my words"}"#,
    ] {
        let CallError { failed, message } = error(400, &[], body);
        assert!(failed.detail.starts_with("HTTP 400") && !failed.detail.contains("words"));
        assert_eq!(message.as_deref(), Some("my words"));
    }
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
        for body in [
            json!({ "content": [], "stop_reason": anthropic, "usage": usage }),
            chat(json!({ "content": "", "refusal": "" }), openai),
        ] {
            let read = reply(&body);
            assert_eq!((read.refused, read.cut_off), (refused, cut_off), "{body}");
        }
    }
    assert!(reply(&chat(json!({ "content": null, "refusal": "no" }), "stop")).refused);
}

#[test]
fn text_is_joined_from_its_parts_without_the_thinking() {
    let text = |text| json!({ "type": "text", "text": text });
    let parts = json!([{ "type": "thinking", "text": "hm" }, text("a"), text("b")]);
    let usage = json!({ "input_tokens": 3, "cache_read_input_tokens": 4, "output_tokens": 2 });
    let read = reply(&json!({ "content": parts, "usage": usage }));
    assert_eq!((&*read.text, read.usage.input_tokens, read.all_thinking), ("ab", 7, false));
    assert_eq!(reply(&chat(json!({ "content": parts }), "stop")).text, "ab");
}

#[test]
fn a_reply_that_was_all_thinking_is_marked() {
    for body in [
        json!({ "content": [{ "type": "thinking" }], "stop_reason": "max_tokens" }),
        chat(json!({ "content": null }), "length"),
        chat(json!({ "content": "", "reasoning_content": "hm" }), "stop"),
        chat(json!({ "content": "<think>perhaps {}" }), "length"),
    ] {
        assert!(reply(&body).all_thinking, "{body}");
    }
}
