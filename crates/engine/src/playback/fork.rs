//! Branching a replay into a live episode.

use crate::compatibility::Game;
use crate::episode::{Live, Options, Recording};
use crate::events::Events;
use crate::ledger::{Account, Entrant, PolicyKind};
use crate::replay::{ChatKind, Record, Replay};
use crate::replayer::Replayer;
use crate::seat::{BySeat, Seat};
use crate::state::State;

pub(super) fn fork<G: Game>(
    replay: &Replay,
    playhead: &Replayer<G>,
    entrants: &BySeat<Entrant>,
    options: Options,
) -> Result<Live<G>, String> {
    let fork_tick = playhead.tick();
    if playhead.at_end || playhead.state.turn().is_none() {
        return Err(format!(
            "no orders are given at tick {fork_tick}, so play cannot branch there"
        ));
    }
    if let Some(tick) = playhead.mismatch {
        return Err(format!("the hash of tick {tick} does not match, so later play is unknown"));
    }
    if playhead.state.limits().turns == 0 {
        return Err("the replay's config sets no time limit, so play might never end".into());
    }
    // Only a baseline is sure to be the same policy under the same label.
    let is_same_baseline = |(seat, account): (Seat, &Account)| {
        account.entrant == entrants[seat] && account.entrant.kind == PolicyKind::Scripted
    };
    let has_new_policy = !playhead.state.ledger.seats.iter().all(is_same_baseline);
    // Played afresh, so that the new replay has none of the old one's quirks or tokens.
    let mut replayer = Replayer::<G>::new(replay, true)?;
    for (seat, account) in replayer.state.ledger.seats.iter_mut() {
        (account.entrant, account.rejected_values) = (entrants[seat].clone(), 0);
    }
    replayer.state.ledger.stop_detail.clear();
    let mut recorder = replayer.state.start_recorder();
    let is_join = |record: &Record| matches!(record, Record::Join(..));
    let first_joins =
        replay.records.iter().take_while(|(tick, it)| *tick == 0 && is_join(it)).count();
    replay.records[..first_joins].iter().for_each(|(_, join)| recorder.copy(join));
    replayer.state.write_opening(&mut recorder);

    let events = &mut Events::default();
    replayer.settle(replay, events)?;
    while replayer.tick() < fork_tick {
        let (first_record, first_control) =
            (replayer.next_record.max(first_joins), replayer.next_control);
        replayer.run_to(replayer.tick() + 1, replay, events)?;
        for (_, record) in &replay.records[first_record..replayer.next_record] {
            if !matches!(record, Record::Chat(_, _, ChatKind::Register(_))) {
                recorder.copy(record);
            }
        }
        replay.controls[first_control..replayer.next_control]
            .iter()
            .for_each(|it| recorder.control(it.seat, it.byte));
        recorder.hash(replayer.tick(), replayer.state.game.hash());
    }
    if has_new_policy || replay.forked_at >= Some(fork_tick) {
        recorder.fork();
    }
    Ok(Live::resume(replayer.state, Some(Recording { recorder, input: replayer.input }), options))
}
