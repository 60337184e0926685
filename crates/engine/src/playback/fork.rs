//! Branching a replay into a live episode.

use super::reel::Reel;
use crate::config::Config;
use crate::episode::{Live, Options, write_opening};
use crate::events::Events;
use crate::game::Game;
use crate::ledger::{Account, Entrant, PolicyKind};
use crate::replay::{Gist, Record, Replay, Tape};
use crate::seat::{BySeat, Seat};
use crate::state::State;

pub(super) fn fork<G: Game>(
    replay: &Replay,
    playhead: &Reel<G>,
    entrants: &BySeat<Entrant>,
    options: Options,
) -> Result<Live<G>, String> {
    let fork_tick = playhead.tick();
    if playhead.at_end || playhead.table.turn().is_none() {
        return Err(format!(
            "no orders are given at tick {fork_tick}, so play cannot branch there"
        ));
    }
    if let Some(tick) = playhead.mismatch {
        return Err(format!("the hash of tick {tick} does not match, so later play is unknown"));
    }
    if playhead.table.most_turns() == 0 {
        return Err("the replay's config sets no time limit, so play might never end".into());
    }
    // Only a baseline is sure to be the same policy under the same label.
    let is_same_baseline = |(seat, account): (Seat, &Account)| {
        account.entrant == entrants[seat] && account.entrant.kind == PolicyKind::Scripted
    };
    let has_new_policy = !playhead.table.ledger.seats.iter().all(is_same_baseline);
    // Played afresh, so that the new replay has none of the old one's quirks or tokens.
    let mut reel = Reel::<G>::new(replay, true)?;
    for (seat, account) in reel.table.ledger.seats.iter_mut() {
        (account.entrant, account.rejected_values) = (entrants[seat].clone(), 0);
    }
    reel.table.ledger.stop_detail.clear();
    let mut tape = Tape::start(G::INFO, &reel.table.game.config().header());
    let is_join = |record: &Record| matches!(record, Record::Join(..));
    let first_joins =
        replay.records.iter().take_while(|(tick, it)| *tick == 0 && is_join(it)).count();
    replay.records[..first_joins].iter().for_each(|(_, join)| tape.copy(join));
    write_opening(&reel.table, &mut tape);

    let events = &mut Events::default();
    reel.settle(replay, events)?;
    while reel.tick() < fork_tick {
        let (first_record, first_input) = (reel.next_record.max(first_joins), reel.next_input);
        reel.run_to(reel.tick() + 1, replay, events)?;
        for (_, record) in &replay.records[first_record..reel.next_record] {
            if !matches!(record, Record::Chat(_, _, Gist::Register(_))) {
                tape.copy(record);
            }
        }
        replay.inputs[first_input..reel.next_input]
            .iter()
            .for_each(|it| tape.input(it.seat, it.byte));
        tape.hash(reel.tick(), reel.table.game.hash());
    }
    if has_new_policy || replay.forked_at >= Some(fork_tick) {
        tape.fork();
    }
    Ok(Live::resume(reel.table, tape, options))
}
