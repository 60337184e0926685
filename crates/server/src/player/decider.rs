//! Answering decisions for a policy.
//!
//! A cogcade server is passed a policy's replies as they are. An original server repairs nothing, so
//! there the player does that work: it reads the reply, asks again once, and sends a strict order.

use std::sync::Arc;

use cogcade_engine::hosting::Hosting;
use cogcade_engine::{
    AnyGame, BySeat, Catalog, Cause, Entrant, Object, Options, Seat, Value, text,
};
use cogcade_seats::model::{Model, ModelSeat};
use cogcade_seats::{
    AskError, Commander, ExternalSeat, FailedAttempt, Link, Program, Question, Retry, prompt,
    read_reply,
};
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep};

use super::PlayerPolicy;
use super::decision::Decision;
use crate::serve::find_model;

pub(super) struct Decider {
    catalog: Catalog,
    /// The seat in the player's address.
    seat: Option<Seat>,
    mind: Mind,
    /// What the views have shown of the config. The first sight of each key stands.
    settings: Object,
}

enum Mind {
    Baseline(String),
    Repeated(BySeat<String>),
    /// The model is looked for only once it is needed, since the game may make the calls.
    Prompt {
        text: String,
        model_name: Option<String>,
        model: Option<Arc<Model>>,
    },
    Program(Program),
}

impl Decider {
    pub fn new(catalog: Catalog, seat: Option<Seat>, policy: PlayerPolicy) -> Result<Self, String> {
        let mind = match policy {
            PlayerPolicy::Hosted { prompt, model, baseline } => match prompt::clean(&prompt) {
                text if text.is_empty() => Mind::Baseline(baseline.unwrap_or_default()),
                text => Mind::Prompt { text, model_name: model, model: None },
            },
            PlayerPolicy::Repeated(replies) => Mind::Repeated(replies),
            PlayerPolicy::Program(command) => {
                Mind::Program(Program::start(&command).map_err(|error| error.to_string())?)
            }
        };
        Ok(Decider { catalog, seat, mind, settings: Object::new() })
    }

    /// Works on the latest decision, and drops it for a newer one.
    pub async fn run(mut self, mut asked: watch::Receiver<String>, answers: mpsc::Sender<String>) {
        let mut is_asked = asked.changed().await.is_ok();
        while is_asked {
            let message = asked.borrow_and_update().clone();
            is_asked = tokio::select! {
                biased;
                newer = asked.changed() => newer.is_ok(),
                () = self.answer(message, &answers) => asked.changed().await.is_ok(),
            };
        }
    }

    async fn answer(&mut self, message: String, answers: &mpsc::Sender<String>) {
        let decision = match serde_json::from_str::<Decision>(&message) {
            Ok(decision) => decision,
            Err(why) => return tracing::warn!("a decision is malformed: {why}"),
        };
        let game = decision.game(self.catalog);
        let action = match (&mut self.mind, game) {
            (Mind::Program(program), _) if decision.takes_raw_replies() || game.is_none() => {
                Err(relay(program, message, answers).await)
            }
            (_, Some(game)) => self.action(game, &decision).await,
            (_, None) => Err(own_fault("the decision is of a game that this player lacks".into())),
        };
        let answer = action.map_or_else(
            |failed| {
                tracing::warn!("giving up a turn: {}", text::printable(&failed.detail));
                decision.give_up(&failed)
            },
            |action| decision.answer(action),
        );
        let _ = answers.send(answer).await;
    }

    async fn action(&mut self, game: AnyGame, decision: &Decision) -> Result<Value, FailedAttempt> {
        let (asked, view) = (Instant::now(), &decision.view);
        let seat = decision.slot.or(self.seat).unwrap_or(Seat::ALL[0]);
        let briefing = decision.system.clone().unwrap_or_else(|| self.briefing(game, seat, view));
        let read = |reply: &str| {
            if decision.takes_raw_replies() {
                return Ok(reply.into());
            }
            game.read_from_view(view, &briefing, reply).map(|order| game.strict_form(order, view))
        };
        let baseline = |index| {
            let order = game.baseline_order(index, view).map_err(own_fault)?;
            Ok(game.strict_form(order, view))
        };
        let hosting = Hosting::new("", &game.info().timing);
        let time = decision.time_to_think(hosting.turn_budget);
        let (turn, briefing) = (decision.turn(), briefing.as_str());
        let question =
            Question { game, seat, turn, attempt: 1, briefing, view: "", complaint: None };

        let (action, is_program) = match &mut self.mind {
            Mind::Baseline(name) => return baseline(game.info().baseline(name).unwrap_or(0)),
            Mind::Repeated(replies) => return read(&replies[seat]).map_err(own_fault),
            Mind::Prompt { text, model_name, model } => {
                if model.is_none() {
                    let unusable =
                        |why| FailedAttempt::new(Cause::NoCredentials, why, Retry::NotThisTurn);
                    *model = find_model(model_name.as_deref(), "").await.map_err(unusable)?;
                }
                // These servers allow one reply the whole turn.
                let time = time.saturating_sub(asked.elapsed());
                let hosting =
                    Hosting { first_attempt: time, retry: time, turn_budget: time, ..hosting };
                let mut seat = ModelSeat::new(model.clone(), text, hosting);
                let view = &game.prompt_view(view.clone()).to_string();
                (ask_twice(&mut seat, Question { view, ..question }, read).await, false)
            }
            Mind::Program(program) => {
                let mut seat = ExternalSeat::new(program, Some(time)).worded(decision.wording());
                let view = &view.to_string();
                (ask_twice(&mut seat, Question { view, ..question }, read).await, true)
            }
        };
        // The policy's own lapses cost it a turn, as they do locally. An outage must not be scored.
        action.or_else(|failed| {
            let is_lapse = matches!(failed.cause, Cause::ParseError | Cause::Refusal)
                || is_program && failed.cause == Cause::Timeout;
            if !is_lapse {
                return Err(failed);
            }
            let why = text::printable(&failed.detail);
            tracing::warn!("falling back on turn {}: {why}", turn.number);
            baseline(0)
        })
    }

    /// The rules for a seat whose server sends none.
    fn briefing(&mut self, game: AnyGame, seat: Seat, view: &Value) -> String {
        for (key, value) in game.settings_in_view(seat, view) {
            self.settings.entry(key).or_insert(value);
        }
        let setup = game.configure(&self.settings).or_else(|_| game.configure(&Object::new()));
        let nobody = BySeat::from_fn(|_| Entrant::absent(game.info()));
        let setup = setup.expect("a game's defaults are usable");
        setup.start(0, &nobody, Options::default()).state().briefing(seat)
    }
}

fn own_fault(why: String) -> FailedAttempt {
    FailedAttempt::new(Cause::ParseError, why, Retry::NotThisTurn)
}

/// Passes on all that a program says. It returns only if the program is gone.
async fn relay(
    program: &mut Program,
    decision: String,
    answers: &mpsc::Sender<String>,
) -> FailedAttempt {
    let gone = |why| FailedAttempt::new(Cause::Disconnected, why, Retry::NotThisTurn);
    if let Err(why) = program.send(decision) {
        return gone(why);
    }
    loop {
        match program.receive().await {
            Ok(line) => drop(answers.send(line).await),
            Err(why) => return gone(why),
        }
    }
}

/// A failed attempt is followed by one more, if that is worth making.
async fn ask_twice(
    commander: &mut dyn Commander,
    question: Question<'_>,
    read: impl Fn(&str) -> Result<Value, String>,
) -> Result<Value, FailedAttempt> {
    let mut ask = async |question: &Question<'_>| match commander.ask(question).await {
        Ok(reply) => read_reply(&reply, &read),
        Err(AskError::Failed(failed)) => Err(failed),
        Err(AskError::Fatal(error)) => {
            Err(FailedAttempt::new(Cause::ProviderError, error.to_string(), Retry::NotThisTurn))
        }
    };
    let (first, wait) = match ask(&question).await {
        Err(failed @ FailedAttempt { retry: Retry::After(wait), .. }) => (failed, wait),
        settled => return settled,
    };
    sleep(wait).await;
    let complaint = (first.cause == Cause::ParseError).then_some(first.detail.as_str());
    match ask(&Question { attempt: 2, complaint, ..question }).await {
        // It was the first reply that left too little time.
        Err(second) if second.cause == Cause::Timeout => Err(first),
        second => second,
    }
}
