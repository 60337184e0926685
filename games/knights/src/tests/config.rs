//! Reading configs.

use cogcade_engine::{Seat, Value, object};
use cogcade_testkit::parse;
use serde_json::json;

use super::{GAME, squad, start};

fn resolved(changes: Value) -> Result<Value, String> {
    let setup = GAME.configure(&GAME.variant_config(None, &object(changes))?)?;
    Ok(parse(&setup.resolved(1)))
}

#[test]
fn an_error_names_its_cause() {
    let named = |names: [&str; 4]| json!({ "players": names.map(|name| json!({ "name": name })) });
    for (changes, cause) in [
        (json!({ "zombieHp": 9 }), "zombieHp must be from 1 to 8"),
        (json!({ "zombieHp": 2.0 }), "zombieHp"),
        (json!({ "zombieHp": null }), "zombieHp"),
        (json!({ "zombieHP": 2 }), "did you mean \"zombieHp\""),
        (json!({ "maxGameTicks": 1 }), "maxTicks must be from 240"),
        (json!({ "turnBudgetMs": 999 }), "turnBudgetMs"),
        (json!({ "spawnMaxPerMille": 11 }), "spawnStartPerMille"),
        (json!({ "zombieSpawnX": 0 }), "zombieSpawnX 0 has 0 rows"),
        (json!({ "mapPath": "moon" }), "mapPath"),
        (json!({ "roles": ["knight"] }), "roles must have 4 entries"),
        (json!({ "roles": vec!["mage"; 4] }), "roles[0]"),
        (json!({ "slots": vec![json!({ "color": "gren" }); 4] }), "did you mean \"green\""),
        (named(["a", "b", "", "d"]), "players[2].name"),
        (named(["a", "b", "c", "a"]), "players[3].name repeats"),
    ] {
        let error = resolved(changes).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn an_alias_wins_over_the_main_key() {
    let header = resolved(json!({ "maxGameTicks": 300, "maxTicks": 400 })).unwrap();
    assert_eq!([&header["maxTicks"], &header["maxGameTicks"]], [300, 300]);
}

#[test]
fn aliases_count_within_each_role() {
    let episode =
        start(json!({ "roles": ["archer", "archer", "knight", "archer"] }), 1, &squad("stand"));
    let aliases = Seat::ALL.map(|seat| episode.state().standing(seat).alias);
    assert_eq!(aliases, ["ARCHER-alpha", "ARCHER-beta", "KNIGHT-alpha", "ARCHER-gamma"]);
}

#[test]
fn a_header_holds_no_token() {
    let mut config = GAME.variant_config(None, &Default::default()).unwrap();
    config.insert("tokens".into(), json!(["secret0", "secret1", "secret2", "secret3"]));
    assert!(!GAME.configure(&config).unwrap().resolved(1).contains("secret"));
}

#[test]
fn no_variant_has_fog() {
    for variant in GAME.info().variants {
        let config = GAME.variant_config(Some(variant.id), &Default::default()).unwrap();
        assert_eq!(parse(&GAME.configure(&config).unwrap().resolved(1))["fogOfWar"], false);
    }
}
