//! What every game must do. It is played with random configs and orders, and checked for
//! determinism, replays, seeking, forks, schemas, secrets, chrome and features.
//!
//! Call [`run`] from the `main` of a test that has `harness = false`.

mod broadcast;
mod configs;
mod learning;
mod orders;
mod people;
mod registry;
mod replays;
mod secrets;
mod support;
#[cfg(test)]
mod tests;

use std::process::ExitCode;

use cogcade_engine::{Catalog, Object};
use libtest_mimic::{Arguments, Trial};
use support::Subject;

type Check = (&'static str, fn(&Subject));

macro_rules! checks {
    ($($module:ident::$check:ident,)*) => {
        &[$((concat!(stringify!($module), "::", stringify!($check)), $module::$check),)*]
    };
}

const CHECKS: &[Check] = checks![
    broadcast::a_picture_that_is_kept_up_is_the_one_painted_afresh,
    broadcast::a_replay_plays_to_its_end_holds_and_loops,
    broadcast::a_flood_of_events_is_thinned_to_fit_and_the_lightest_go_first,
    broadcast::a_late_viewer_sees_what_an_early_one_does,
    broadcast::keys_that_are_sent_as_changes_are_whole_on_a_keyframe,
    configs::a_wrong_config_names_its_key,
    configs::no_schema_promises_a_default_seed,
    configs::extreme_config_values_are_refused_or_played,
    learning::features_are_a_function_of_the_view,
    learning::an_action_plays_as_its_order_would,
    learning::a_baselines_action_is_one_that_the_mask_allows,
    learning::raw_control_makes_replays_that_verify,
    orders::the_briefings_example_is_always_a_strictly_valid_order,
    orders::one_strategy_plays_one_episode_however_it_is_worded,
    orders::a_reply_that_holds_no_order_is_refused,
    orders::any_text_is_recorded_within_its_limit,
    orders::the_detail_of_a_failure_is_cut_to_200_runes,
    orders::values_of_any_type_are_repaired_or_refused,
    orders::every_baseline_gives_strictly_valid_orders,
    people::whatever_the_form_offers_is_played_without_repair,
    people::no_winner_is_placed_behind_a_loser,
    people::a_persons_own_game_is_an_ordinary_replay,
    registry::it_has_the_results_and_baselines_that_tools_rely_on,
    replays::a_seed_always_gives_the_same_bytes_and_they_verify,
    replays::an_episode_stopped_at_any_moment_verifies,
    replays::the_results_tell_a_deadline_from_a_fault,
    replays::seeking_equals_stepping_equals_live_play,
    replays::a_fork_with_the_same_policies_is_the_same_episode,
    replays::a_copy_plays_on_as_the_episode_does,
    replays::recorded_orders_are_those_that_were_given,
    replays::compressed_replays_are_read_and_bombs_are_not,
    replays::a_cut_replay_never_verifies_and_a_changed_byte_never_changes_the_outcome_unnoticed,
    replays::an_edit_to_any_result_of_the_play_is_reported_by_its_key,
    replays::scores_lie_in_the_declared_range,
    replays::every_bit_of_a_drawn_seed_changes_the_play,
    secrets::chance_that_is_still_to_come_changes_nothing_that_is_shown,
    secrets::every_baseline_orders_the_same_from_its_view_alone,
    secrets::names_labels_and_the_seed_are_never_shown,
    secrets::what_rivals_say_and_are_changes_nothing_that_is_shown,
    secrets::this_turns_other_orders_change_nothing_that_is_shown,
];

/// Runs each check on each game, as `cargo test` would: it takes the same filters and options.
pub fn run(catalog: Catalog) -> ExitCode {
    let mut trials = vec![Trial::test("no_two_games_share_a_name", move || {
        registry::no_two_games_share_a_name(catalog);
        Ok(())
    })];
    for &game in catalog.games {
        trials.extend(CHECKS.iter().map(|&(name, check)| {
            Trial::test(format!("{}::{name}", game.info().short_name), move || {
                check(&Subject { game, changes: Object::new() });
                Ok(())
            })
        }));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
