//! What the game is about, and why it came out as it did.

use crate::geometry::Side;
use crate::rules::{CROWN_SCORE, Cabinet, Defender, Ending, in_points};

pub fn goal(game: &Cabinet) -> String {
    let offence = if game.board.physics.steals_lives {
        "saves charge your bar, and a fully charged throw can steal one back"
    } else {
        "send the balls into your rivals' mouths instead"
    };
    format!(
        "Each ball in the mouth on your side costs you a life; {offence}. The last cabinet standing \
         wins, or the one with the most lives when time runs out."
    )
}

/// What took a life from this side, given who touched the ball last.
pub fn culprit(side: Side, last_touch: Option<Side>) -> &'static str {
    match last_touch {
        Some(by) if by == side => "its own shot",
        Some(by) => by.alias(),
        None => "a serve",
    }
}

pub fn fate(game: &Cabinet, side: Side) -> Option<String> {
    let it = &game.board.defenders[side];
    it.is_out().then(|| format!("Knocked out by {}", culprit(side, it.conceded_to)))
}

pub fn outcome(game: &Cabinet) -> Option<String> {
    let ending = game.ending.filter(|ending| ending.rule.is_complete())?;
    Some(format!("{} {}", why_it_won(game, &ending), bonus(game, ending.winner)))
}

/// Follows the order in which `Board::placements` compares the first two.
fn why_it_won(game: &Cabinet, &Ending { winner, placements, .. }: &Ending) -> String {
    let second = Side::ALL.into_iter().find(|&side| placements[side] == 2).unwrap_or(winner);
    let (won, lost) = (&game.board.defenders[winner], &game.board.defenders[second]);
    if !won.is_out() && lost.is_out() {
        return format!("{winner} is the last cabinet standing.");
    }
    if won.lives > lost.lives {
        return format!(
            "{winner} has the most lives at full time: {} to {second}'s {}.",
            won.lives, lost.lives
        );
    }
    let count = |of: fn(&Defender) -> u32| [won, lost].map(of);
    let (tie, tie_breaks) = if won.is_out() {
        ("went out together", vec![("knockouts", count(|it| it.knockouts))])
    } else {
        let bricks = ("bricks standing", count(|it| it.bricks.count()));
        ("are level on lives at full time", vec![bricks, ("saves", count(|it| it.saves))])
    };
    let decider = match tie_breaks.into_iter().find(|(_, [more, fewer])| more > fewer) {
        Some((what, [more, fewer])) => format!("{what}, {more} to {fewer}"),
        None => "the order of the colours".into(),
    };
    format!("{winner} and {second} {tie}, and {winner} wins on {decider}.")
}

fn bonus(game: &Cabinet, winner: Side) -> String {
    let (bonus, points) = (in_points(CROWN_SCORE), |it| in_points(game.board.defenders[it].score));
    let ahead = winner.rivals().into_iter().filter(|&rival| points(rival) > points(winner));
    match ahead.max_by_key(|&rival| game.board.defenders[rival].score) {
        Some(leader) => format!(
            "{leader} led on points, {:.2} to {:.2}, before the winner's bonus of {bonus}, but \
             points do not decide the places.",
            points(leader),
            points(winner),
        ),
        None => format!("Its score includes the winner's bonus of {bonus}."),
    }
}
