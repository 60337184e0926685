//! `cogcade prompt`

use cogcade_engine::{BySeat, Catalog, Entrant, Options, Seat, to_json};
use cogcade_seats::Policy;
use cogcade_seats::prompt::{Messages, messages};

use crate::args::{GameArgs, TurnArgs};
use crate::exit::{Exit, Outcome};
use crate::terminal::{print, print_data};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The guidance to include, as prompt:FILE
    #[arg(long, value_name = "POLICY")]
    policy: Option<String>,
    /// The seat that is asked
    #[arg(long, value_name = "S", default_value = "0")]
    seat: Seat,
    /// The episode's seed; the default baseline plays up to the turn [default: the config's, or 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,
    #[command(flatten)]
    moment: TurnArgs,
    /// Print one JSON object with `system` and `user`
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, catalog: Catalog) -> Outcome {
    let chosen = args.game.choose(catalog)?;
    chosen.setup.hosting().wording.check_briefing().map_err(Exit::Unusable)?;
    let guidance = match args.policy.as_deref().map(|spec| chosen.policy(spec)).transpose()? {
        Some(Policy::Prompt { text, .. }) => text,
        Some(_) => {
            return Err(Exit::Unusable("only a prompt:FILE policy is sent to a model".into()));
        }
        None => "(Your prompt goes here.)".into(),
    };
    let entrants = BySeat::from_fn(|_| Entrant::scripted(chosen.game.info(), 0));
    let seed = chosen.seed(args.seed).unwrap_or(1);
    let mut episode =
        chosen.setup.start(seed, &entrants, Options { replay: true, ..Options::default() });
    episode.advance();
    let mut playback =
        chosen.game.open(episode.replay().unwrap_or_default()).map_err(Exit::Failed)?;
    let tick = playback.outline().turn_tick(args.moment.wave, args.moment.turn.unwrap_or(0));
    playback.seek(tick.map_err(Exit::Unusable)?);
    let state = playback.state();
    let messages = messages(&state.briefing(args.seat), &guidance, &state.view(args.seat), None);
    if args.json { print_data(&to_json(&messages)) } else { print(&describe(&messages)) }
}

fn describe(Messages { system, user }: &Messages) -> String {
    format!("--- system ---\n{system}\n\n--- user ---\n{user}")
}
