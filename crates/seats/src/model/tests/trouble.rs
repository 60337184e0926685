//! Waiting out a provider's trouble, and giving up.

use std::time::Duration;

use cogcade_engine::Seat;
use futures_util::future::join_all;
use reqwest::Request;
use tokio::time::{Instant, sleep};

use super::{Answer, find};
use crate::commander::Reply;
use crate::error::RunError;
use crate::model::request::Call;
use crate::model::{Client, Model, ModelOptions};
use crate::prompt::Messages;

const CROWD: u64 = 64;
const LIMIT: Duration = Duration::from_secs(9);
const SECOND: Duration = Duration::from_secs(1);

fn answers() -> Answer {
    (SECOND, 200, r#"{"content":"{}"}"#.into())
}

fn fails(status: u16, message: &str) -> Answer {
    (SECOND / 100, status, format!(r#"{{"error":{{"message":"{message}"}}}}"#))
}

fn body(request: &Request) -> String {
    String::from_utf8_lossy(request.body().unwrap().as_bytes().unwrap()).into_owned()
}

async fn model(
    options: ModelOptions,
    answer: impl Fn(&Request) -> Answer + Send + Sync + 'static,
) -> Model {
    let variables = "OPENAI_API_KEY=the-secret-key";
    find(Client::local(&options), variables, None, answer).await.unwrap()
}

async fn ask(model: &Model, user: &str) -> Result<Reply, RunError> {
    let messages = Messages { system: String::new(), user: user.into() };
    let call = Call { seat: Seat::ALL[0], messages: &messages, max_tokens: 9 };
    model.call_until_answered(call, LIMIT).await
}

async fn ask_together(model: &Model) -> Vec<Result<Reply, RunError>> {
    join_all((0..CROWD).map(|_| ask(model, ""))).await
}

#[tokio::test(start_paused = true)]
async fn an_outage_is_waited_out_with_few_requests() {
    let silence = (Duration::from_hours(1), 200, String::new());
    for (seconds, trouble) in [
        (4, fails(529, "")),
        (45, fails(503, "")),
        (4, fails(0, "")),
        (4, fails(200, "busy")),
        (45, silence),
    ] {
        let end = Instant::now() + seconds * SECOND;
        let answer =
            move |_: &Request| if Instant::now() < end { trouble.clone() } else { answers() };
        let model = model(ModelOptions::default(), answer).await;
        for reply in ask_together(&model).await {
            assert_eq!(reply.unwrap().latency_ms, 1000);
        }
        // Each call fails once, before anything is known, and then one probes for all.
        let probes = model.client().calls() - 2 * CROWD;
        assert!(probes <= 15, "{probes}");
    }
}

#[tokio::test(start_paused = true)]
async fn trouble_that_lasts_stops_every_call_with_its_cause() {
    let silence = (Duration::from_hours(1), 200, String::new());
    for (trouble, cause, seconds) in [
        (fails(529, "overloaded"), "is failing: HTTP 529: overloaded", 60..70),
        (fails(0, ""), "cannot be reached: connection refused", 10..20),
        (fails(429, "slow down"), "is limiting the rate", 299..310),
        (silence, "is not answering", 99..120),
    ] {
        let started = Instant::now();
        let model = model(ModelOptions::default(), move |_| trouble.clone()).await;
        for reply in ask_together(&model).await {
            assert!(
                matches!(&reply, Err(RunError::ProviderDown(why)) if why.contains(cause)),
                "{reply:?}"
            );
        }
        assert!(seconds.contains(&started.elapsed().as_secs()), "{cause}: {:?}", started.elapsed());
        assert!(model.client().calls() < CROWD + 50);
    }
}

#[tokio::test(start_paused = true)]
async fn a_refusal_stops_the_run_at_once_and_never_shows_the_key() {
    for (status, cause) in [(401, "key was refused"), (402, "out of credit"), (404, "refused by")] {
        let model =
            model(ModelOptions::default(), move |_| fails(status, "not the-secret-key")).await;
        for _ in 0..2 {
            let Err(RunError::ProviderRefused(why)) = ask(&model, "").await else { panic!() };
            assert!(why.contains(cause) && why.ends_with("not [the key]"), "{why}");
        }
        assert_eq!(model.client().calls(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_request_that_always_fails_is_not_hidden_by_others_that_succeed() {
    let answer =
        |it: &Request| if body(it).contains("cursed") { fails(500, "") } else { answers() };
    let model = model(ModelOptions::default(), answer).await;
    let others = async { while ask(&model, "").await.is_ok() {} };
    let cursed = tokio::time::timeout(Duration::from_mins(5), ask(&model, "cursed"));
    let (cursed, ()) = tokio::join!(cursed, others);
    assert!(matches!(cursed, Ok(Err(RunError::ProviderDown(_)))), "{cursed:?}");
}

#[tokio::test(start_paused = true)]
async fn a_late_reply_is_the_models_own_and_is_not_asked_for_again() {
    let model = model(ModelOptions::default(), |_| (2 * LIMIT, 200, answers().2)).await;
    assert_eq!((ask(&model, "").await.unwrap().latency_ms, model.client().calls()), (18_000, 1));
}

#[tokio::test(start_paused = true)]
async fn a_refused_effort_is_replaced_unless_the_user_chose_it() {
    let answer = |request: &Request| match body(request).contains("reasoning_effort") {
        true => fails(400, "unsupported reasoning_effort"),
        false => answers(),
    };
    let usual = model(ModelOptions::default(), answer).await;
    assert!(ask(&usual, "").await.is_ok() && ask(&usual, "").await.is_ok());
    assert_eq!(usual.client().calls(), 4);
    let chosen =
        model(ModelOptions { effort: "max".parse().ok(), ..Default::default() }, answer).await;
    assert!(matches!(ask(&chosen, "").await, Err(RunError::ProviderRefused(_))));
}

#[tokio::test(start_paused = true)]
async fn calls_are_spaced_and_a_halt_counts_only_those_that_were_sent() {
    let options = ModelOptions { calls_per_minute: Some(6), ..ModelOptions::default() };
    let model = model(options, |_| answers()).await;
    let halt = async {
        sleep(20 * SECOND + SECOND / 2).await;
        model.client().halt(RunError::Interrupted)
    };
    let (replies, _) = tokio::join!(ask_together(&model), halt);
    let latencies: Vec<_> = replies.iter().flatten().map(|it| it.latency_ms).collect();
    assert_eq!((latencies, model.client().calls()), (vec![1000; 3], 3));
}
