//! `cogcade games`

use cogcade_engine::{AnyGame, Catalog, Value};
use serde_json::json;

use crate::exit::Outcome;
use crate::terminal::{print, print_data, table};

#[derive(clap::Args)]
pub struct Args {
    /// List only this game, with its config keys
    game: Option<String>,
    /// Print one JSON object for each game
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, catalog: Catalog) -> Outcome {
    let only = args.game.as_deref().map(|name| crate::args::game(catalog, name)).transpose()?;
    let games = if only.is_some() { only.as_slice() } else { catalog.games };
    if args.json {
        return games.iter().try_for_each(|&game| print_data(&as_json(game).to_string()));
    }
    let sections: Vec<_> =
        games.iter().map(|&game| overview(game)).chain(only.map(config_keys)).collect();
    print(&sections.join("\n\n"))
}

fn as_json(game: AnyGame) -> Value {
    let info = game.info();
    json!({
        "game": info.short_name,
        "name": info.name,
        "title": info.title,
        "description": info.description,
        "variants": info.variants.iter().map(|it| it.id).collect::<Value>(),
        "baselines": info.baselines.iter().map(|it| it.name).collect::<Value>(),
    })
}

fn overview(game: AnyGame) -> String {
    let info = game.info();
    let variants = info.variants.iter().map(|it| ("variant", it.id, it.description));
    let baselines = info.baselines.iter().map(|it| ("baseline", it.name, it.description));
    let rows = variants
        .chain(baselines)
        .map(|(kind, name, about)| format!("  {kind:<9} {name:<12} {about}"));
    format!(
        "{} ({}): {}\n{}",
        info.short_name,
        info.name,
        info.description,
        rows.collect::<Vec<_>>().join("\n")
    )
}

fn config_keys(game: AnyGame) -> String {
    let keys = cogcade_engine::object(game.config_schema()["properties"].take());
    let shown = |value: &Value| {
        if value.is_null() || value.is_array() { String::new() } else { value.to_string() }
    };
    let rows = keys.iter().map(|(key, schema)| {
        let range =
            schema.get("maximum").map(|most| format!("{}..{most}", shown(&schema["minimum"])));
        let meaning = schema["description"].as_str().unwrap_or_default().to_owned();
        vec![key.clone(), shown(&schema["default"]), range.unwrap_or_default(), meaning]
    });
    table(&["config key", "default", "range", "meaning"], rows)
}
