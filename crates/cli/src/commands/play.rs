//! `cogcade play`

use cogcade_engine::Catalog;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use cogcade_engine::{BySeat, Options, Playback, SEATS, State};
use cogcade_lab::{Error, Recorder, parallel, sample_for};
use cogcade_seats::{Match, Played, Policy, RunError, Runner};
use cogcade_server::{PageOptions, watch};

use crate::args::{Chosen, ConditionArgs, ForceArgs, GameArgs, ModelArgs, POLICY_HELP};
use crate::browser::BrowserArgs;
use crate::exit::{Exit, Outcome};
use crate::interrupt;
use crate::scoreboard::{self, Totals};
use crate::terminal::{print, print_above, print_data, progress, tell, tell_calls};

#[derive(clap::Args)]
#[command(after_help = POLICY_HELP, mut_group("BrowserArgs", |group| group.requires("watch")))]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The first episode's seed [default: the config's, or a random one]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,
    /// The policy of the next seat, from seat 0, or `human` with --watch; the rest play the default baseline
    #[arg(long = "seat", value_name = "POLICY")]
    seats: Vec<String>,
    /// How many episodes to play, counting up from the seed
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    episodes: u32,
    /// How many to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = crate::args::job_count())]
    jobs: Option<usize>,
    /// Write SEED.replay and SEED.results.json here, and SEED.transcript.jsonl if a seat is not scripted
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
    /// Print one results document a line, in seed order
    #[arg(long)]
    json: bool,
    /// Play one episode in real time, in a browser
    #[arg(long, conflicts_with_all = ["episodes", "ConditionArgs"])]
    watch: bool,
    #[command(flatten)]
    conditions: ConditionArgs,
    #[command(flatten)]
    models: ModelArgs,
    #[command(flatten)]
    browser: BrowserArgs,
}

pub fn run(args: &Args, catalog: Catalog) -> Outcome {
    let chosen = args.game.choose(catalog)?;
    let policies = seat_policies(args, &chosen)?;
    let seed = chosen.seed(args.seed).unwrap_or_else(cogcade_seats::draw_seed);
    let Some(last_seed) = seed.checked_add(i64::from(args.episodes) - 1) else {
        return Err(Exit::Unusable("the last episode's seed would be too large".into()));
    };
    let runner = Runner::new(&*chosen.setup, policies.values(), &args.models.options())?;
    let runner = Arc::new(runner.under(args.conditions.read()?));
    let sample = sample_for(&*chosen.setup, &policies, &runner);
    let first =
        Match { setup: &*chosen.setup, seed, sample, policies: policies.map(|policy| policy) };
    let open = |out| Recorder::open(out, first, seed..=last_seed, &runner, args.force.existing());
    let recorder = args.out.as_deref().map(open).transpose()?;
    tell(runner.announcement());
    tell(runner.uses_models().then(|| runner.forecast_series(first, args.episodes).sentence()));
    let session = Session { args, runner: &runner, recorder };
    let outcome = if args.watch {
        let on_end = |played| session.show(&session.keep(played)?);
        let watch = async |page: PageOptions<'_>| watch(&runner, first, page, on_end).await;
        args.browser.show(watch).flatten()
    } else {
        let interrupted = runner.clone();
        interrupt::wind_up_with(move || interrupted.interrupt());
        match args.episodes {
            1 => session.play(first).map_err(Exit::from).and_then(|it| session.show(&it)),
            _ => session.play_many(first, &chosen),
        }
    };
    tell_calls(runner.calls(), runner.dollars());
    let is_complete = matches!(outcome, Ok(()) | Err(Exit::Quiet(_)));
    let closed = session.recorder.map_or(Ok(()), |recorder| recorder.close(is_complete));
    outcome.and(closed.map_err(Exit::from))
}

fn seat_policies(args: &Args, chosen: &Chosen) -> Outcome<BySeat<Policy>> {
    if args.seats.len() > SEATS {
        return Err(Exit::Unusable(format!(
            "--seat was given {} times, but there are {SEATS} seats",
            args.seats.len()
        )));
    }
    let mut policies = BySeat::from_fn(|_| Policy::Baseline(0));
    for ((_, policy), spec) in policies.iter_mut().zip(&args.seats) {
        *policy = chosen.policy(spec)?;
        if !args.watch {
            policy.check_unattended().map_err(Exit::Unusable)?;
        }
    }
    Ok(policies)
}

enum Finished {
    Now(Played),
    /// By the same command, before it stopped.
    Earlier(Box<dyn Playback>),
}

impl Finished {
    fn state(&self) -> &dyn State {
        match self {
            Finished::Now(played) => played.episode.state(),
            Finished::Earlier(playback) => playback.state(),
        }
    }

    fn explain_fallbacks(&self) -> bool {
        matches!(self, Finished::Now(played) if explain_fallbacks(played))
    }
}

struct Session<'a> {
    args: &'a Args,
    runner: &'a Runner,
    recorder: Option<Recorder<'a>>,
}

impl Session<'_> {
    fn play(&self, game: Match) -> Result<Finished, Error> {
        if interrupt::has_come() {
            return Err(RunError::Interrupted.into());
        }
        if let Some(end) = self.recorder.as_ref().and_then(|it| it.finished_earlier(game.seed)) {
            return Ok(Finished::Earlier(end));
        }
        let options = Options { replay: self.recorder.is_some(), ..Options::default() };
        self.keep(self.runner.play(game, options)?)
    }

    fn keep(&self, played: Played) -> Result<Finished, Error> {
        if let Some(recorder) = &self.recorder {
            recorder.save(&played)?;
        }
        played.check()?;
        Ok(Finished::Now(played))
    }

    fn show(&self, finished: &Finished) -> Outcome {
        finished.explain_fallbacks();
        let state = finished.state();
        if self.args.json {
            print_data(&state.results())
        } else {
            print(&scoreboard::episode(state))
        }
    }

    fn play_many(&self, first: Match, chosen: &Chosen) -> Outcome {
        let (args, is_kept) = (self.args, self.recorder.is_some());
        let (started, bar) = (Instant::now(), progress(args.episodes.into(), "episodes"));
        let (mut totals, mut explained) = (Totals::default(), false);
        let play = |index: u64| {
            let finished = self.play(Match { seed: first.seed + index as i64, ..first })?;
            Ok((args.json.then(|| finished.state().results()), finished))
        };
        let mut take = |outcome: Result<(Option<String>, Finished), Error>| {
            let (results, finished) =
                outcome.map_err(|error| Exit::stopped_early(error, is_kept))?;
            totals.add(finished.state());
            explained = explained || finished.explain_fallbacks();
            bar.inc(1);
            match results.map_or(Ok(()), |line| print_above(&bar, &line)) {
                // The reader has gone, but the files are still wanted.
                Err(Exit::Quiet(_)) if is_kept => Ok(()),
                printed => printed,
            }
        };
        let threads = args.jobs.unwrap_or_else(parallel::available_threads);
        let flow = parallel::in_order(args.episodes.into(), threads, play, |_, outcome| {
            take(outcome)
                .inspect_err(|_| self.runner.stop())
                .map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        bar.finish_and_clear();
        flow.break_value().map_or(Ok(()), Err)?;
        if args.json {
            return Ok(());
        }
        let (info, seconds) = (chosen.game.info(), started.elapsed().as_secs_f64());
        let labels = first.policies.map(|policy| policy.entrant(info).label.into_owned());
        let (Totals { episodes, ticks, .. }, seed) = (&totals, first.seed);
        eprintln!("{ticks} ticks in {seconds:.2} s");
        print(&format!(
            "{}, {}: {episodes} episodes from seed {seed}\n\n{}",
            info.title,
            chosen.variant,
            totals.table(&labels)
        ))
    }
}

/// Says why each seat that fell back first failed, and whether there was any.
pub fn explain_fallbacks(played: &Played) -> bool {
    let accounts = &played.episode.state().ledger().seats;
    let mut explained = false;
    for (seat, account) in accounts.iter().filter(|(_, account)| account.fallback_turns > 0) {
        let mut attempts = played.transcript.iter().filter(|exchange| exchange.seat == seat);
        if let Some((cause, detail)) = attempts.find_map(|exchange| exchange.failure.as_ref()) {
            let (turns, detail) = (account.fallback_turns, cogcade_engine::text::printable(detail));
            tracing::warn!(
                "seat {seat} fell back on {turns} turns; its first failure was {cause}: {detail}"
            );
            explained = true;
        }
    }
    explained
}
