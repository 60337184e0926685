//! `cogcade replay show`

use cogcade_engine::Catalog;
use std::collections::HashSet;
use std::path::PathBuf;

use cogcade_engine::playback::RecordedOrder;
use cogcade_engine::{Playback, PolicyKind, Seat, Source, Standing, State, Turn, Value, to_value};
use cogcade_seats::{Exchange, read_transcript};
use serde_json::json;

use crate::args::TurnArgs;
use crate::exit::{Exit, Outcome};
use crate::scoreboard;
use crate::terminal::{print, print_data, table};

#[derive(clap::Args)]
pub struct Args {
    /// A replay of any game; for X.replay, X.transcript.jsonl is read too if it is there
    file: PathBuf,
    #[command(flatten)]
    moment: TurnArgs,
    /// Show only this seat
    #[arg(long, value_name = "S")]
    seat: Option<Seat>,
    /// With --turn, print the rules that the seat was sent too
    #[arg(long, requires = "turn")]
    rules: bool,
    /// Print JSON: one object, or with --turn one for each seat
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, catalog: Catalog) -> Outcome {
    let mut playback = super::open(catalog, &args.file)?;
    let is_wanted = |seat| args.seat.is_none_or(|only| only == seat);
    let orders: Vec<_> =
        playback.orders().into_iter().filter(|order| is_wanted(order.seat)).collect();
    let transcript = || read_transcript(&args.file).map_err(Exit::Unusable);
    let Some(number) = args.moment.turn else {
        let standings = args.seat.map(|seat| standings(&mut *playback, seat, &orders));
        playback.seek(u32::MAX);
        return if args.json {
            print_data(&whole_json(&*playback, &orders, standings))
        } else {
            print(&whole(&*playback, &orders, &standings.unwrap_or_default(), &transcript()?))
        };
    };
    playback.seek(playback.outline().turn_tick(args.moment.wave, number).map_err(Exit::Unusable)?);
    let state = playback.state();
    let turn = state.turn().expect("the playhead is on a turn");
    let transcript = transcript()?;
    for seat in Seat::ALL.into_iter().filter(|&seat| is_wanted(seat)) {
        let is_this = |it: &&Exchange| {
            (it.seed, it.wave, it.turn, it.seat) == (state.seed(), turn.wave, number, seat)
        };
        let moment = Moment {
            playback: &*playback,
            turn,
            seat,
            shows_rules: args.rules,
            exchanges: transcript.iter().filter(is_this).collect(),
            order: orders.iter().find(|it| (it.tick, it.seat) == (state.tick(), seat)),
        };
        if args.json { print_data(&moment.json().to_string())? } else { print(&moment.describe())? }
    }
    Ok(())
}

fn parsed(json: &str) -> Value {
    serde_json::from_str(json).expect("views and results are JSON")
}

pub fn turn_name(wave: Option<u32>, number: u32) -> String {
    wave.map_or_else(|| number.to_string(), |wave| format!("{number} of wave {wave}"))
}

fn source(state: &dyn State, order: &RecordedOrder) -> String {
    match (order.given.cause, order.given.source) {
        (Some(cause), _) => format!("FALLBACK ({cause})"),
        // A record does not tell a model's answer from a program's.
        (None, Source::Own)
            if state.ledger().seats[order.seat].entrant.kind == PolicyKind::External =>
        {
            "external".into()
        }
        (None, source) => source.to_string(),
    }
}

/// How a seat stood when it was asked for an order.
#[derive(serde::Serialize)]
struct Position {
    score: f64,
    #[serde(flatten)]
    standing: Standing,
}

impl Position {
    fn of(state: &dyn State, seat: Seat) -> Position {
        Position { score: state.scores()[seat], standing: state.standing(seat) }
    }

    fn describe(&self) -> String {
        let stats = self.standing.stats.iter().map(|(name, count)| format!(", {name} {count}"));
        format!("score {:.3}{}", self.score, String::from_iter(stats))
    }
}

fn standings(playback: &mut dyn Playback, seat: Seat, orders: &[RecordedOrder]) -> Vec<Position> {
    let before = |order: &RecordedOrder| {
        playback.seek(order.tick);
        Position::of(playback.state(), seat)
    };
    orders.iter().map(before).collect()
}

/// `standings` has one for each order, or none.
fn whole(
    playback: &dyn Playback,
    orders: &[RecordedOrder],
    standings: &[Position],
    transcript: &[Exchange],
) -> String {
    let (state, outline) = (playback.state(), playback.outline());
    let repaired = transcript.iter().filter(|it| it.seed == state.seed() && !it.repairs.is_empty());
    let repaired: HashSet<_> = repaired.map(|it| (it.wave, it.turn, it.seat.index())).collect();
    let rows = orders.iter().enumerate().map(|(index, it)| {
        let is_repaired = repaired.contains(&(it.wave, it.turn, it.seat.index()));
        vec![
            turn_name(it.wave, it.turn),
            it.tick.to_string(),
            standings.get(index).map_or_else(|| it.seat.to_string(), Position::describe),
            source(state, it) + if is_repaired { ", REPAIRED" } else { "" },
            it.given.summary.clone(),
            it.given.note.clone(),
        ]
    });
    let whose = if standings.is_empty() { "seat" } else { "standing" };
    let orders = table(&["turn", "tick", whose, "source", "order", "note"], rows);
    let beats = outline.beats.iter().filter_map(|it| Some((it.tick, it.caption.clone()?)));
    let fork = outline.forked_at.map(|tick| (tick, "The fork begins".into()));
    let mut moments: Vec<_> = fork.into_iter().chain(beats).collect();
    moments.sort_by_key(|(tick, _)| *tick);
    let moments = moments.into_iter().map(|(tick, text)| vec![tick.to_string(), text]);
    [orders, table(&["tick", "key moment"], moments), scoreboard::episode(state)].join("\n\n")
}

fn whole_json(
    playback: &dyn Playback,
    orders: &[RecordedOrder],
    standings: Option<Vec<Position>>,
) -> String {
    let (state, outline) = (playback.state(), playback.outline());
    let mut summary = json!({
        "game": state.info().name,
        "ok": outline.verdict.problem.is_none(),
        "config": outline.config,
        "results": parsed(&state.results()),
        "orders": orders,
        "failures": outline.failures,
    });
    if let Some(standings) = standings {
        summary["standings"] = to_value(&standings);
    }
    summary.to_string()
}

/// One seat on one turn.
struct Moment<'a> {
    playback: &'a dyn Playback,
    turn: Turn,
    seat: Seat,
    shows_rules: bool,
    exchanges: Vec<&'a Exchange>,
    order: Option<&'a RecordedOrder>,
}

impl Moment<'_> {
    fn failures(&self) -> Vec<&cogcade_engine::Failure> {
        let failures = self.playback.outline().failures.iter();
        failures
            .filter(|it| {
                (it.wave, it.turn, it.seat) == (self.turn.wave, self.turn.number, self.seat)
            })
            .collect()
    }

    fn json(&self) -> Value {
        let (state, mut played) = (self.playback.state(), self.playback.duplicate());
        played.play(1);
        json!({
            "wave": self.turn.wave, "turn": self.turn.number, "tick": state.tick(), "seat": self.seat,
            "view": parsed(&state.view(self.seat)), "exchanges": self.exchanges,
            "failures": self.failures(), "order": self.order,
            "standing": Position::of(state, self.seat), "marks": played.state().marks(self.seat),
        })
    }

    fn describe(&self) -> String {
        let (state, seat) = (self.playback.state(), self.seat);
        let policy = match self.playback.outline().forked_at {
            Some(tick) if state.tick() < tick => "before the fork",
            _ => &state.ledger().seats[seat].entrant.label,
        };
        let alias = state.standing(seat).alias;
        let turn = turn_name(self.turn.wave, self.turn.number);
        let mut parts = vec![format!(
            "=== seat {seat} ({alias}, {policy}), turn {turn}, tick {} ===\n{}",
            state.tick(),
            Position::of(state, seat).describe()
        )];
        if self.shows_rules {
            let sent = self.exchanges.first().map(|it| it.messages.system.clone());
            parts.push(format!("--- system ---\n{}", sent.unwrap_or_else(|| state.briefing(seat))));
        }
        if self.exchanges.is_empty() {
            parts.push(format!("--- view, rebuilt from the replay ---\n{}", state.view(seat)));
            let failed = self.failures().into_iter();
            parts.extend(failed.map(|it| {
                format!("--- attempt {} failed: {} ---\n{}", it.attempt, it.cause, it.detail)
            }));
        }
        parts.extend(self.exchanges.iter().flat_map(|exchange| describe_exchange(exchange)));
        parts.push(match self.order {
            Some(order) => {
                format!("--- order played: {} ---\n{}\n", source(state, order), order.given.order)
            }
            None => "--- no order was recorded ---\n".into(),
        });
        parts.join("\n\n")
    }
}

fn describe_exchange(
    Exchange { attempt, messages, reply, stderr, repairs, failure, .. }: &Exchange,
) -> Vec<String> {
    let asked = match attempt {
        1 => format!("--- user ---\n{}", messages.user),
        _ => format!("--- user, attempt {attempt} ---\n{}", messages.user),
    };
    let reply =
        reply.as_ref().map(|it| format!("--- reply, after {} ms ---\n{}", it.latency_ms, it.text));
    let verdict = match failure {
        Some((cause, detail)) => format!("--- attempt {attempt} failed: {cause} ---\n{detail}"),
        None if repairs.is_empty() => "--- no repairs ---".into(),
        None => format!("--- repairs ---\n{}", repairs.join("\n")),
    };
    let log =
        (!stderr.is_empty()).then(|| format!("--- standard error ---\n{}", stderr.trim_end()));
    [Some(asked), log, reply, Some(verdict)].into_iter().flatten().collect()
}
