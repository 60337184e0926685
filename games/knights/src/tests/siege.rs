//! Game version 2: packs, the rush and the `siege` variant.

use cogcade_engine::config::Origin;
use cogcade_engine::{Audience, Copying, Episode, Seat, Value, object};
use cogcade_testkit::{list, new_game, parse, screen};
use serde_json::json;

use super::{GAME, squad, start, step_to};
use crate::Knights;
use crate::arena::{INSIDE_X, nearest_gap};
use crate::config::Tuning;
use crate::geometry::point;
use crate::rules::buttons::{ATTACK, Buttons};
use crate::rules::{Moment, Rng, Zombie};

fn siege(changes: Value) -> Value {
    let mut config = object(parse(crate::SIEGE));
    config.extend(object(changes));
    config.into()
}

fn view(episode: &dyn Episode) -> Value {
    parse(&episode.state().view(Seat::ALL[0]))
}

/// A rule that changes any of these needs a new game version.
#[test]
fn the_pinned_episodes_are_played() {
    let pinned = [
        ("phalanx", 1, 1182, "ae0210ff93a7bb90"),
        ("phalanx", 2, 1194, "32320edd8b9bc3f4"),
        ("stand", 3, 1295, "fd975dddf7648885"),
    ];
    let played = pinned.map(|(baseline, seed, ..)| {
        let mut episode = start(siege(json!({})), seed, &squad(baseline));
        episode.advance();
        assert_eq!(GAME.verify(episode.replay().unwrap()).unwrap().problem, None);
        (episode.state().tick(), format!("{:016x}", episode.state().hash()))
    });
    assert_eq!(played, pinned.map(|(.., tick, hash)| (tick, hash.to_owned())));
}

/// The baselines above fall early. Here nobody can, so every assault of both waves is played.
#[test]
fn a_whole_pinned_episode_is_played() {
    let changes = json!({ "zombieReach": 1, "zombieLungePx": 0, "zombieRushSpeed": 1 });
    let mut episode = start(siege(changes), 4, &squad("stand"));
    episode.advance();
    let played = (episode.state().tick(), format!("{:016x}", episode.state().hash()));
    assert_eq!(played, (4920, "ee3e236196cc4cfe".into()));
}

#[test]
fn each_new_rule_raises_the_version_and_version_1_shows_none() {
    let shown = |changes: Value| {
        let config = GAME.variant_config(None, &object(changes.clone())).unwrap();
        let header = parse(&GAME.configure(&config).unwrap().resolved(1));
        let keys = Tuning::VERSION_2_KEYS.iter().filter(|&&key| header.get(key).is_some()).count();
        let episode = start(changes, 1, &squad("stand"));
        let is_told =
            episode.state().briefing(Seat::ALL[0]).contains("90, 186, 282, 377, 473, 569");
        assert_eq!(view(&*episode).get("wall").is_some(), is_told);
        (episode.events_file().contains(r#""gameVersion":"2""#), keys, is_told)
    };
    assert_eq!(shown(json!({ "packsAtOnce": 2 })), (false, 0, false));
    for key in ["packTicks", "zombieRushSpeed", "heroStartX"] {
        assert_eq!(shown(json!({ key: 700 })), (true, Tuning::VERSION_2_KEYS.len(), true), "{key}");
    }
}

#[test]
fn packs_come_as_announced_even_if_chance_is_redrawn() {
    let changes = json!({ "startWaitTicks": 0, "heroStartX": 100, "spawnStartPerMille": 100 });
    let mut episode = start(siege(changes), 7, &squad("stand"));
    step_to(&mut *episode, 1);
    let announced = view(&*episode)["packs"].take();
    let sizes = |pack: &Value| {
        vec![pack["gap_y"].as_i64().unwrap() as i32; pack["size"].as_u64().unwrap() as usize]
    };
    let promised: Vec<_> = list(&announced).iter().flat_map(sizes).collect();
    assert!(promised.len() > 15 && announced[0]["enters_in_ticks"] == 192, "{announced}");
    let badges = screen(episode.state(), Audience::Public);
    assert_eq!(
        badges.objects().filter(|it| it.1.starts_with("pack ")).count(),
        list(&announced).len()
    );

    let next_packs = [1, 2].map(|seed| {
        let mut copy = episode.duplicate(Copying::Redrawn(seed));
        step_to(&mut *copy, 1 + 192);
        assert_eq!(view(&*copy)["pressure"]["spawned"], 0);
        step_to(&mut *copy, 1 + 192 + 70);
        let mut later = view(&*copy);
        let gap = |zombie: &Value| nearest_gap(zombie["pos"][1].as_i64().unwrap() as i32);
        let mut came: Vec<_> = list(&later["zombies"]).iter().map(gap).collect();
        came.sort();
        assert_eq!(came, promised);
        later["packs"].take()
    });
    assert_ne!(next_packs[0], next_packs[1]);
}

#[test]
fn a_zombie_through_the_wall_runs_past_a_mace() {
    let after_a_swing = |x: i32| {
        let mut battle = new_game::<Knights>(siege(json!({})), Origin::Live).battle;
        battle.heroes[Seat::ALL[0]].at = point(x - 40, 330);
        battle.horde.zombies.push(Zombie::new(&battle.scenario, 0, point(x, 330)));
        let mut buttons = cogcade_engine::BySeat([Buttons::default(); 4]);
        buttons[Seat::ALL[0]].set(ATTACK);
        battle.fight(Moment { tick: 1, elapsed: 1 }, buttons, &mut Rng::new(1));
        battle.horde.zombies.first().map(|it| (it.lunging_at, it.at.span(point(x, 330)) >= 4))
    };
    assert_eq!(after_a_swing(1100), None);
    assert_eq!(after_a_swing(INSIDE_X - 20), Some((None, true)));
}

#[test]
fn packs_need_open_ground_and_time_between_them() {
    for (changes, cause) in [
        (json!({ "zombieSpawnX": 900 }), "with packTicks, zombieSpawnX must be from 973"),
        (json!({ "packTicks": 5 }), "packTicks must be 0, or at least 24"),
    ] {
        let error = GAME.configure(&object(siege(changes))).err().unwrap();
        assert!(error.contains(cause), "{error}");
    }
}
