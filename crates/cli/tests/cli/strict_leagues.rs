//! `cogcade player` at the originals' servers as they are today.

use std::process::Command;
use std::sync::Arc;

use cogcade_catalog::CATALOG;
use cogcade_engine::{BySeat, Entrant, Options, Seat, Setup, object};
use serde_json::{Value, json};

use crate::support::strict_league::host;
use crate::support::web::Scripted;
use crate::support::{Sandbox, example_bot, run};

const STRICT_GAMES: [&str; 2] = ["cabinet", "knights"];
const SEED: i64 = 7;

fn setup(game: &str, changes: Value) -> Arc<dyn Setup> {
    let game = CATALOG.by_name(game).unwrap();
    game.configure(&game.variant_config(None, &object(changes)).unwrap()).unwrap()
}

fn player(sandbox: &Sandbox, policy: &str) -> Command {
    let mut command = sandbox.command("player");
    command.args(["--policy", policy]);
    command
}

#[test]
fn every_baseline_plays_over_a_socket_the_episode_that_it_plays_in_process() {
    for game in STRICT_GAMES {
        let setup = setup(game, json!({}));
        let info = setup.game().info();
        for (index, baseline) in info.baselines.iter().enumerate() {
            let sandbox = Sandbox::new();
            let league = host(&*setup, SEED, &[0, 1, 2, 3], &mut player(&sandbox, baseline.name));
            let entrants = BySeat::from_fn(|_| Entrant::scripted(info, index));
            let mut local = setup.start(SEED, &entrants, Options::default());
            local.advance();
            let [there, here] = [&league.episode, &local]
                .map(|it| (it.state().tick(), it.state().hash(), it.state().scores()));
            assert_eq!((league.unscored, there), (None, here), "{game} {}", baseline.name);
            let kind = if index < 2 { "scripted" } else { "external" };
            assert_eq!(league.registrations[0]["kind"], kind);
        }
    }
}

#[test]
fn loose_orders_and_bots_are_sent_strictly_and_score_as_they_do_locally() {
    let loose_stance = r#"order:{"stance":"aim","aim_at":"opposite","post":9}"#;
    let loose_directive = r#"order:{"intent":"hold","target":[900,300]}"#;
    for (game, order) in [("cabinet", loose_stance), ("knights", loose_directive)] {
        for policy in [order, &example_bot()] {
            let sandbox = Sandbox::new();
            let league =
                host(&*setup(game, json!({})), SEED, &[0, 2], &mut player(&sandbox, policy));
            let default = league.episode.state().info().baselines[0].name;
            let mut local = sandbox.command(&format!("play {game} --seed {SEED} --json"));
            local.args(["--seat", policy, "--seat", default, "--seat", policy]);
            let scores = json!(league.episode.state().scores());
            assert_eq!((league.unscored, &scores), (None, &run(&mut local).json()[0]["scores"]));
        }
    }
}

#[test]
fn a_prompt_calls_its_model_itself_and_outlasts_rambling() {
    for (game, changes) in [
        ("cabinet", json!({ "maxTicks": 600 })),
        ("knights", json!({ "maxTicks": 480, "maxGames": 1, "zombieHp": 3 })),
    ] {
        let model = Scripted::start(|request, count| match count {
            0 | 2 | 3 => request.reply("Let me think about it."),
            _ => request.reply(&format!("<think>Hm.</think>So: {} Good luck!", request.example())),
        });
        let (sandbox, setup) = (Sandbox::new(), setup(game, changes));
        sandbox.write("mine.txt", "Be bold.");
        let mut player = player(&sandbox, "prompt:mine.txt");
        player.env("COWORLD_LLM_ENDPOINT", &model.url).env("COWORLD_LLM_MODEL", "anthropic/some");
        let league = host(&*setup, SEED, &[2], &mut player);
        assert_eq!((league.unscored, &league.registrations[0]["kind"]), (None, &json!("prompt")));

        let (requests, state) = (model.requests(), league.episode.state());
        assert_eq!(requests.len(), state.ledger().seats[Seat::ALL[2]].own_turns as usize + 2);
        assert!(requests[1].user().contains("could not be used"));
        let last = requests.last().unwrap();
        assert_eq!(last.header("x-coworld-player-slot"), Some("2"));
        assert!(last.json()["model"] == "anthropic/some" && last.user().contains("Be bold."));
        let own_words = if game == "cabinet" { "The league's own words.\n" } else { "" };
        assert_eq!(last.json()["system"], own_words.to_owned() + &state.briefing(Seat::ALL[2]));
    }
}

#[test]
fn an_outage_is_inconclusive_and_a_dead_bot_is_the_players_error() {
    let broken = Scripted::start(|_, _| (500, String::new()));
    for game in STRICT_GAMES {
        let sandbox = Sandbox::new();
        sandbox.write("mine.txt", "Be bold.");
        for (policy, endpoint, kind) in [
            ("prompt:mine.txt", &*broken.url, "episode_inconclusive"),
            ("prompt:mine.txt", "", "episode_inconclusive"),
            ("exec:true", "", "player_error"),
        ] {
            let mut player = player(&sandbox, policy);
            player.env("COWORLD_LLM_ENDPOINT", endpoint);
            assert_eq!(
                host(&*setup(game, json!({})), SEED, &[1], &mut player).unscored,
                Some(kind)
            );
        }
    }
}
