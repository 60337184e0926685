//! `cogcade play`

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use cogcade_engine::{BySeat, Options, SEATS};
use cogcade_io::file;
use cogcade_lab::parallel;
use cogcade_seats::{Match, ModelOptions, Played, Policy, Runner};

use crate::args::{Chosen, GameArgs, POLICY_HELP};
use crate::browser::BrowserArgs;
use crate::exit::{Exit, Outcome};
use crate::scoreboard::{self, Totals};
use crate::terminal::{print, print_above, print_data, progress};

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
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Write SEED.replay and SEED.results.json here, and SEED.transcript.jsonl if a seat is not scripted
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print one results document a line, in seed order
    #[arg(long)]
    json: bool,
    /// Play one episode in real time, in a browser
    #[arg(long, conflicts_with = "episodes")]
    watch: bool,
    #[command(flatten)]
    browser: BrowserArgs,
}

pub fn run(args: &Args) -> Outcome {
    let chosen = args.game.choose()?;
    let policies = seat_policies(args, &chosen)?;
    let seed = chosen.seed(args.seed).unwrap_or_else(cogcade_seats::draw_seed);
    if seed.checked_add(i64::from(args.episodes) - 1).is_none() {
        return Err(Exit::Unusable("the last episode's seed would be too large".into()));
    }
    let runner = Runner::new(&*chosen.setup, policies.values(), &ModelOptions::default())?;
    args.out.as_deref().map(file::prepare_folder).transpose().map_err(Exit::Failed)?;
    let first =
        Match { setup: &*chosen.setup, seed, sample: 0, policies: policies.map(|policy| policy) };
    if args.watch {
        let on_end = |played| args.keep(&played).and_then(|()| args.show(&played));
        args.browser
            .show(async |showing| cogcade_server::watch(&runner, first, showing, on_end).await)?
    } else if args.episodes == 1 {
        args.show(&args.play(&runner, first)?)
    } else {
        args.play_many(&runner, first, &chosen)
    }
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

impl Args {
    fn play(&self, runner: &Runner, game: Match) -> Outcome<Played> {
        let options = Options { replay: self.out.is_some(), ..Options::default() };
        let played = runner.play(game, options)?;
        self.keep(&played).map(|()| played)
    }

    fn keep(&self, played: &Played) -> Outcome {
        let state = played.episode.state();
        if let Some(folder) = &self.out {
            let path = folder.join(format!("{}.replay", state.seed()));
            played.recording().save(&path).map_err(Exit::Failed)?;
            file::write(&path.with_extension("results.json"), (state.results() + "\n").as_bytes())
                .map_err(Exit::Failed)?;
        }
        Ok(played.check()?)
    }

    fn show(&self, played: &Played) -> Outcome {
        explain_fallbacks(played);
        let state = played.episode.state();
        if self.json { print_data(&state.results()) } else { print(&scoreboard::episode(state)) }
    }

    fn play_many(&self, runner: &Runner, first: Match, chosen: &Chosen) -> Outcome {
        let (started, bar) = (Instant::now(), progress(self.episodes.into(), "episodes"));
        let (mut totals, mut explained) = (Totals::default(), false);
        let play = |index: u64| {
            let played = self.play(runner, Match { seed: first.seed + index as i64, ..first })?;
            Ok((self.json.then(|| played.episode.state().results()), played))
        };
        let mut take = |outcome: Outcome<(Option<String>, Played)>| {
            let (results, played) = outcome?;
            totals.add(played.episode.state());
            explained = explained || explain_fallbacks(&played);
            bar.inc(1);
            match results.map_or(Ok(()), |line| print_above(&bar, &line)) {
                // The reader has gone, but the files are still wanted.
                Err(Exit::Quiet(_)) if self.out.is_some() => Ok(()),
                printed => printed,
            }
        };
        let threads = self.jobs.map_or_else(parallel::available_threads, usize::from);
        let flow = parallel::in_order(self.episodes.into(), threads, play, |_, outcome| {
            take(outcome)
                .inspect_err(|_| runner.stop())
                .map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        bar.finish_and_clear();
        flow.break_value().map_or(Ok(()), Err)?;
        if self.json {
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
