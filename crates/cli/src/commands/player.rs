//! `cogcade player`

use cogcade_engine::Catalog;
use cogcade_io::env::Environment;
use cogcade_seats::Policy;
use cogcade_server::block_on;
use cogcade_server::player::{self, PlayerPolicy};

use crate::exit::{Exit, Outcome};

const FORMS: &str = "a baseline's name, order:JSON, prompt:FILE or exec:COMMAND";
const HELP: &str = "\
Variables:
  COWORLD_PLAYER_WS_URL  the seat's address, with its slot and token (or COGAMES_ENGINE_WS_URL)
  PLAYER_PROMPT          strategy text for a model, which the game calls, or else this player
  PLAYER_SCRIPTED        a baseline's name, used if there is no prompt
  PLAYER_POLICY_LABEL    the policy's name in the replay
  COWORLD_LLM_ENDPOINT   the platform's proxy, for this player's own calls; other providers work too";

#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// A baseline's name, order:JSON, prompt:FILE or exec:COMMAND, in place of PLAYER_PROMPT and PLAYER_SCRIPTED
    #[arg(long, value_name = "POLICY")]
    policy: Option<String>,
}

pub fn run(args: &Args, catalog: Catalog) -> Outcome {
    let variable = |name| Environment::PROCESS.get(name);
    let (policy, label) = match &args.policy {
        Some(spec) => from_policy(catalog, spec).map_err(Exit::Unusable)?,
        None => {
            let prompt = variable("PLAYER_PROMPT").unwrap_or_default();
            (
                PlayerPolicy::Hosted { prompt, model: None, baseline: variable("PLAYER_SCRIPTED") },
                None,
            )
        }
    };
    let url = variable("COWORLD_PLAYER_WS_URL").or_else(|| variable("COGAMES_ENGINE_WS_URL"));
    let url = url.ok_or_else(|| Exit::Failed("COWORLD_PLAYER_WS_URL is not set".into()))?;
    let label = variable("PLAYER_POLICY_LABEL").or(label);
    block_on(player::play(catalog, &url, policy, label.as_deref())).map_err(Exit::Failed)
}

fn from_policy(catalog: Catalog, spec: &str) -> Result<(PlayerPolicy, Option<String>), String> {
    let is_baseline = || catalog.games.iter().any(|game| game.info().baseline(spec).is_some());
    let fielded = match Policy::parse_any_game(spec)? {
        Some(policy) => PlayerPolicy::of(policy).map(|(policy, label)| (policy, Some(label))),
        None => is_baseline().then(|| (PlayerPolicy::baseline(spec), None)),
    };
    fielded.ok_or_else(|| format!("{spec:?} cannot take a hosted seat; give {FORMS}"))
}
