//! `cogcade replay fork`

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cogcade_engine::{BySeat, Cause, Options, Playback, PolicyKind, Seat, Source};
use cogcade_io::file;
use cogcade_seats::{
    AskError, Match, ModelOptions, Policy, Question, Retry, Runner, transcript_path,
};

use crate::args::{POLICY_HELP, TurnArgs};
use crate::commands::play::explain_fallbacks;
use crate::exit::{Exit, Outcome};
use crate::scoreboard;
use crate::terminal::{print, print_data};

#[derive(clap::Args)]
#[command(after_help = POLICY_HELP, mut_arg("turn", |turn| turn.required(true)))]
pub struct Args {
    /// A replay of any game
    file: PathBuf,
    #[command(flatten)]
    moment: TurnArgs,
    /// Give a seat another policy. Other baselines play on, and other seats repeat their recorded orders
    #[arg(long = "seat", value_name = "S=POLICY")]
    seats: Vec<String>,
    /// The new replay [default: X.fork.replay, for X.replay]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the new results document
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Outcome {
    let mut playback = super::open(&args.file)?;
    let tick = playback.outline().turn_tick(args.moment.wave, args.moment.turn.unwrap_or(0));
    playback.seek(tick.map_err(Exit::Unusable)?);
    let (state, setup) = (playback.state(), playback.setup());
    let mut entrants = state.ledger().seats.map(|account| account.entrant.clone());
    let mut policies = BySeat::from_fn(|seat| match &entrants[seat] {
        entrant if entrant.kind == PolicyKind::Scripted => Policy::Baseline(entrant.baseline),
        _ => recorded_orders(&*playback, seat),
    });
    for change in &args.seats {
        let parse = || {
            let (seat, spec) =
                change.split_once('=').ok_or(format!("--seat takes S=POLICY, not {change:?}"))?;
            Ok((seat.parse::<Seat>()?, Policy::parse(state.info(), spec)?))
        };
        let (seat, policy) = parse().map_err(Exit::Unusable)?;
        if !state.is_active(seat) {
            return Err(Exit::Unusable(format!(
                "seat {seat} is out by then; fork an earlier turn"
            )));
        }
        (entrants[seat], policies[seat]) = (policy.entrant(state.info()), policy);
    }
    let out = args.out.clone().unwrap_or_else(|| args.file.with_extension("fork.replay"));
    policies.values().try_for_each(Policy::check_unattended).map_err(Exit::Unusable)?;
    for (old, new) in
        [(args.file.clone(), out.clone()), (transcript_path(&args.file), transcript_path(&out))]
    {
        if resolve(&old).is_some_and(|old| Some(old) == resolve(&new)) {
            return Err(Exit::Unusable(format!("--out would replace {}", old.display())));
        }
    }
    let runner = Runner::new(&*setup, policies.values(), &ModelOptions::default())?;
    file::prepare_file(&out).map_err(Exit::Failed)?;

    let episode = playback.fork(&entrants, Options::default()).map_err(Exit::Unusable)?;
    let game = Match {
        setup: &*setup,
        seed: state.seed(),
        sample: 0,
        policies: policies.map(|policy| policy),
    };
    let played = runner.play_on(episode, game)?;
    played.recording().save(&out).map_err(Exit::Failed)?;
    played.check()?;
    explain_fallbacks(&played);
    let forked = played.episode.state();
    if args.json {
        return print_data(&forked.results());
    }
    playback.seek(u32::MAX);
    let before = playback.state().scores().map(|score| format!("{score:.3}")).0.join(", ");
    print(&format!(
        "{}\n\nWithout the fork the scores were {before}. Wrote {}",
        scoreboard::episode(forked),
        out.display()
    ))
}

/// Where a file is, or would be, once links are followed.
fn resolve(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let in_its_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_its_folder)
}

/// A seat that says what it said before, and falls back where it did or where the record ends.
fn recorded_orders(playback: &dyn Playback, seat: Seat) -> Policy {
    let own = playback.orders().into_iter().filter(|it| it.seat == seat);
    let orders: HashMap<_, _> = own.map(|it| ((it.wave, it.turn), it.given)).collect();
    let decide =
        move |question: &Question| match orders.get(&(question.turn.wave, question.turn.number)) {
            Some(given) if given.source == Source::Llm => Ok(given.order.to_string()),
            given => {
                let cause = given.and_then(|it| it.cause).unwrap_or(Cause::Unknown);
                Err(AskError::failed(
                    cause,
                    "the forked replay has no order of the seat's own for this turn",
                    Retry::NotThisTurn,
                ))
            }
        };
    Policy::Function { label: String::new(), decide: Arc::new(decide) }
}
