//! Forecasts, prices and limits, and the cache that every command shares.

use crate::support::web::Scripted;
use crate::support::{Ran, Sandbox, run};

const GAME: &str = "generals --set maxTurns=24";

struct Bench {
    sandbox: Sandbox,
    model: Scripted,
}

impl Bench {
    fn new() -> Bench {
        let sandbox = Sandbox::new();
        sandbox.write("plan.txt", "Grow.");
        Bench { sandbox, model: Scripted::model() }
    }

    /// With the number of calls that it made.
    fn run(&self, words: &str) -> (Ran, usize) {
        let before = self.model.requests().len();
        let ran = run(self.sandbox.command(words).env("OPENAI_BASE_URL", &self.model.url));
        (ran, self.model.requests().len() - before)
    }
}

#[test]
fn a_forecast_comes_before_any_call_and_the_cost_after_the_last() {
    let bench = Bench::new();
    let eval = format!("eval {GAME} --policy prompt:plan.txt --seeds 1..2");
    let (ran, calls) = bench.run(&format!("{eval} --dry-run --price 1,5"));
    let forecast = ran.ok();
    assert!(calls == 0 && forecast.contains("about 24 calls") && forecast.contains("out, or $0.0"));
    assert!(!bench.run(&format!("{eval} --dry-run")).0.ok().contains('$'));
    // The stand-in reports 100 tokens in and 10 out.
    let (ran, calls) = bench.run(&format!("{eval} --price 1000,5000 --json"));
    assert!(calls == 24 && ran.err.contains("They cost $3.60."), "{}", ran.err);
    assert!((ran.json()[0]["dollars"].as_f64().unwrap() - 3.6).abs() < 1e-9);
    for (more, cause) in
        [("--max-cost 1", "needs the price"), ("--price other=1,5", "a price for other")]
    {
        bench.run(&format!("{eval} {more}")).0.refused(2, cause);
    }
    assert_eq!(bench.run(&format!("{eval} --price 1,nan")).0.status, 2);
}

#[test]
fn calls_in_flight_never_add_up_to_more_than_the_limit() {
    let bench = Bench::new();
    // Only output is charged: a reply costs 10 cents, and could have cost a dollar.
    let eval = format!(
        "eval {GAME} --set maxOutputTokens=100 --policy prompt:plan.txt --seeds 1..3 --out run --price 0,10000"
    );
    let (ran, calls) = bench.run(&format!("{eval} --max-cost 2.55 --jobs 12"));
    assert!(ran.status == 1 && ran.err.contains("limit of $2.55"), "{}", ran.err);
    assert_eq!(calls, 16);
    let (ran, calls) = bench.run(&eval);
    assert_eq!((ran.status, calls), (0, 36 - 16));
}

#[test]
fn play_and_fork_share_an_evaluations_replies_and_limits() {
    let bench = Bench::new();
    bench.run(&format!("eval {GAME} --policy prompt:plan.txt --seeds 1..1")).0.ok();
    let play = format!("play {GAME} --seed 1 --seat sprawl --seat prompt:plan.txt --out . --force");
    let fork = "replay fork 1.replay --turn 8 --seat 1=prompt:plan.txt --force";
    for (words, fresh) in [(&*play, 3), (fork, 2)] {
        let (ran, calls) = bench.run(words);
        assert!(ran.err.contains(&format!("about {fresh} calls")), "{}", ran.err);
        assert_eq!((ran.status, calls), (0, 0));
        assert_eq!(bench.run(&format!("{words} --no-cache")).1, fresh);
        for limit in ["--max-calls 0", "--price 1,5 --max-cost 0"] {
            let (ran, calls) = bench.run(&format!("{words} --no-cache {limit}"));
            assert_eq!((ran.status, calls), (1, 0));
        }
    }
}

#[test]
fn few_calls_are_paid_for_after_the_verdict() {
    let words = "eval generals --policy prompt:plan.txt rush --until-decided --json --jobs 16";
    let (ran, calls) = Bench::new().run(words);
    let found = ran.json().remove(0);
    let counted = found["policies"][0]["usage"]["calls"].as_u64().unwrap() as usize;
    assert!(found["verdict"] == "better" && calls <= counted * 3 / 2, "{calls} for {counted}");
}
