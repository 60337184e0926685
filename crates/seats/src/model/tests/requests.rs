//! Which provider is called, and with what.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use cogcade_engine::{Seat, Value};
use reqwest::Request;
use serde_json::json;

use super::{find, providers};
use crate::model::request::Call;
use crate::model::{Client, Model, ModelOptions};
use crate::prompt::Messages;

const BOTH: &str = "ANTHROPIC_API_KEY=a OPENAI_BASE_URL=http://local/v1";
const PLATFORM: &str = "COWORLD_LLM_ENDPOINT=http://league ANTHROPIC_API_KEY=sidecar";

fn local() -> Client {
    Client::local(&ModelOptions::default())
}

/// The request for an order, and its body. An empty name is none.
async fn sent(client: Client, variables: &str, name: &str) -> Result<(Request, Value), String> {
    let last = Arc::new(Mutex::new(None));
    let keep = last.clone();
    let answer = move |request: &Request| {
        *keep.lock().unwrap() = request.try_clone();
        (Duration::ZERO, 404, String::new())
    };
    let model = find(client, variables, Some(name).filter(|it| !it.is_empty()), answer).await?;
    let messages = Messages { system: "rules".into(), user: "view".into() };
    let call = Call { seat: Seat::ALL[2], messages: &messages, max_tokens: 9 };
    model.call_once(call, Duration::from_secs(1)).await.unwrap_err();
    let request = last.lock().unwrap().take().unwrap();
    let body = serde_json::from_slice(request.body().unwrap().as_bytes().unwrap()).unwrap();
    Ok((request, body))
}

#[tokio::test]
async fn when_hosted_each_variable_outranks_those_after_it() {
    let bedrock = |region, geography| {
        let model = format!("{geography}.anthropic.claude-haiku-4-5-20251001-v1:0");
        format!("https://bedrock-runtime.{region}.amazonaws.com/model/{model}/invoke")
    };
    let rows = [
        ("COWORLD_LLM_ENDPOINT=http://league", "http://league/v1/messages"),
        ("AWS_REGION=eu-west-1", &bedrock("eu-west-1", "eu")),
        ("AWS_DEFAULT_REGION=ap-south-1", &bedrock("ap-south-1", "global")),
        ("AWS_BEARER_TOKEN_BEDROCK=t", &bedrock("us-west-2", "us")),
        ("ANTHROPIC_BASE_URL=http://mirror", "http://mirror/v1/messages"),
        ("ANTHROPIC_API_KEY=k", "https://api.anthropic.com/v1/messages"),
        ("OPENAI_BASE_URL=http://local/v1", "http://local/v1/chat/completions"),
        ("OPENAI_API_KEY=o", "https://api.openai.com/v1/chat/completions"),
    ];
    let variables = rows.map(|(variable, _)| variable);
    for (first, (_, url)) in rows.into_iter().enumerate() {
        let (request, _) = sent(Client::hosted(), &variables[first..].join(" "), "").await.unwrap();
        assert_eq!(request.url().as_str(), url);
    }
}

#[tokio::test]
async fn a_name_picks_its_provider() {
    let makers = "ANTHROPIC_API_KEY=a OPENAI_API_KEY=o";
    let aws = "AWS_BEARER_TOKEN_BEDROCK=t AWS_REGION=eu-west-1 OPENAI_API_KEY=o";
    for (variables, name, place) in [
        (BOTH, "gpt-6-sol", "http://local/"),
        (BOTH, "qwen3:8b", "http://local/"),
        (BOTH, "claude-haiku-5-5", "api.anthropic.com"),
        (&format!("{BOTH} COGCADE_MODEL=gpt-oss:20b"), "", "http://local/"),
        (makers, "o3", "api.openai.com"),
        (makers, "anthropic/claude-opus-5.6", "api.anthropic.com"),
        ("OPENAI_BASE_URL=http://gateway", "claude-haiku-5-5", "http://gateway/"),
        (aws, "gpt-6-luna", "api.openai.com"),
        (aws, "us.anthropic.claude-opus-5", "/model/eu.anthropic.claude-opus-5/"),
        (aws, "global.anthropic.claude-opus-5", "/model/global.anthropic.claude-opus-5/"),
        (&format!("{aws} BEDROCK_MODEL=a/b:0"), "", "/model/a%2Fb:0/invoke"),
        (PLATFORM, "self-hosted/mine", "http://league/v1/chat/completions"),
    ] {
        for client in [local(), Client::hosted()] {
            let (request, _) = sent(client, variables, name).await.unwrap();
            assert!(request.url().as_str().contains(place), "{name}: {}", request.url());
        }
    }
}

#[tokio::test]
async fn a_name_that_fits_two_providers_or_none_is_refused() {
    for (variables, name, cause) in [
        (BOTH, "", "no model is named"),
        (BOTH, "anthropic/claude-haiku-4.5", "could be at Anthropic"),
        ("ANTHROPIC_API_KEY=a", "gpt-6-luna", "set OPENAI_API_KEY"),
        ("ANTHROPIC_API_KEY=a", "llama3", "set OPENAI_BASE_URL"),
        ("OPENAI_API_KEY=o", "claude-opus-5", "set ANTHROPIC_API_KEY"),
    ] {
        let why = sent(local(), variables, name).await.unwrap_err();
        assert!(why.contains(cause), "{name}: {why}");
    }
}

#[tokio::test]
async fn each_route_gets_only_what_it_reads() {
    let user = json!({ "role": "user", "content": "view" });
    let chat = json!([{ "role": "system", "content": "rules" }, user]);
    let marked =
        json!([{ "type": "text", "text": "rules", "cache_control": { "type": "ephemeral" } }]);
    for (variables, name, mut expected) in [
        (
            PLATFORM,
            "",
            json!({ "model": "anthropic/claude-haiku-4.5", "max_tokens": 9, "system": "rules" }),
        ),
        (PLATFORM, "self-hosted/a", json!({ "model": "self-hosted/a", "max_tokens": 9 })),
        (
            "ANTHROPIC_API_KEY=a",
            "",
            json!({ "model": "claude-haiku-4-5-20251001", "max_tokens": 9, "system": marked }),
        ),
        (
            "AWS_BEARER_TOKEN_BEDROCK=t",
            "",
            json!({ "anthropic_version": "bedrock-2023-05-31", "max_tokens": 9, "system": "rules" }),
        ),
        (
            "OPENAI_API_KEY=o",
            "",
            json!({ "model": "gpt-6-luna", "max_completion_tokens": 9, "reasoning_effort": "none" }),
        ),
        ("OPENAI_BASE_URL=http://local", "", json!({ "model": "gpt-6-luna", "max_tokens": 9 })),
        (BOTH, "small", json!({ "model": "small", "max_tokens": 9 })),
    ] {
        expected["messages"] =
            if expected["system"].is_null() { chat.clone() } else { json!([user]) };
        let (request, body) = sent(local(), variables, name).await.unwrap();
        assert_eq!(body, expected);
        let header = |name| request.headers().get(name).map(|it| it.to_str().unwrap());
        assert_eq!(header("x-coworld-player-slot"), (variables == PLATFORM).then_some("2"));
        assert_eq!(header("x-api-key"), (variables == "ANTHROPIC_API_KEY=a").then_some("a"));
        assert_eq!(header("anthropic-version").is_some(), request.url().path() == "/v1/messages");
    }
}

#[tokio::test]
async fn each_model_gets_the_effort_control_that_it_has() {
    for (name, chosen, expected) in [
        ("claude-sonnet-5-6", "", json!({ "output_config": { "effort": "low" } })),
        ("claude-sonnet-5-6", "HIGH", json!({ "output_config": { "effort": "high" } })),
        ("claude-sonnet-5-6", "none", json!({ "thinking": { "type": "disabled" } })),
        ("claude-sonnet-5-6", "default", json!({})),
        ("claude-haiku-4-5", "high", json!({})),
        ("gpt-6.3-astra", "", json!({ "reasoning_effort": "low" })),
        ("gpt-4.1", "high", json!({})),
        ("qwen3", "", json!({})),
        ("gpt-neox-20b", "", json!({})),
        ("qwen3", "none", json!({ "reasoning_effort": "none" })),
    ] {
        let variables = format!("{BOTH} COGCADE_EFFORT={chosen}");
        let (_, body) = sent(local(), &variables, name).await.unwrap();
        for key in ["output_config", "thinking", "reasoning_effort"] {
            assert_eq!(body[key], expected[key], "{name} {chosen}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_local_server_is_asked_for_its_model_and_need_not_say() {
    for (seconds, status, list, expected) in [
        (0, 200, r#"{"data":[{"id":"qwen"}]}"#, "qwen"),
        (0, 200, r#"{"data":[{"id":"a"},{"id":"b"}]}"#, "gpt-6-luna at http://local/v1"),
        (0, 404, "<html>", "gpt-6-luna at http://local/v1"),
        (999, 200, r#"{"data":[{"id":"qwen"}]}"#, "gpt-6-luna at http://local/v1"),
    ] {
        let answer = move |request: &Request| {
            assert_eq!(request.url().path(), "/v1/models");
            (Duration::from_secs(seconds), status, list.to_owned())
        };
        let model = find(local(), "OPENAI_BASE_URL=http://local/v1", None, answer).await.unwrap();
        assert_eq!((&*model.id().to_string(), model.client().calls()), (expected, 0));
    }
}

#[tokio::test]
async fn a_leagues_model_overrides_the_configs_but_not_a_policys() {
    let providers = providers(&format!("{PLATFORM} COWORLD_LLM_MODEL=the/leagues")).await.unwrap();
    for (by_policy, expected) in [(None, "the/leagues"), (Some("mine"), "mine")] {
        let model = Model::find(Arc::new(local()), &providers, by_policy, "the config's").await;
        assert_eq!(model.unwrap().id().name, expected);
    }
}

#[tokio::test]
async fn an_unresolved_unreadable_or_empty_key_is_no_provider() {
    let empty = tempfile::NamedTempFile::new().unwrap();
    let empty = empty.path().to_str().unwrap();
    for uri in ["secret://coworld/game/key", &format!("{empty}/missing"), empty] {
        assert!(providers(&format!("ANTHROPIC_API_KEY_URI={uri}")).await.is_none(), "{uri}");
        let both = format!("ANTHROPIC_API_KEY_URI={uri} ANTHROPIC_API_KEY=k");
        assert_eq!(sent(local(), &both, "").await.unwrap().0.headers()["x-api-key"], "k");
    }
}
