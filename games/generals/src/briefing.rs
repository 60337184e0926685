//! The rules as a model is told them.

use cogcade_engine::text::NOTE_RUNES;

use crate::board::crown_sites;
use crate::order::{MAX_MOVES, MAX_RESERVE, MAX_SCOUTS};
use crate::pilot::{CITY_REACH, GUARD_REACH, SCOUT_CYCLE};
use crate::rules::{NewRules, Sight, Terms};
use crate::team::team;
use crate::view::{LEGEND, Legend};

pub fn write(sight: Sight) -> String {
    let terms = sight.terms();
    let Terms {
        growth_period, directive_every, city_army, scout_army, mission_steps, rules, ..
    } = *terms;
    let (winning, crowns, moves) = (winning(terms), crowns(sight), moves(terms));
    let [defend, idle, bare_crown] = guarding(rules);
    let (no_moves, unkept) = match rules.own_moves {
        true => ("", r#""moves" and "note""#),
        false => ("You make no moves yourself. ", r#""note""#),
    };
    let note = match rules.any() {
        true => r#"your next view has it as "your_last_note", so use it to remember"#,
        false => "you will not see it again",
    };
    let (width, height) = (sight.grid().width, sight.grid().height);
    let (alias, corner) = (team(sight.seat).alias, team(sight.seat).corner);
    let Legend { terrain, owner, sight } = LEGEND;
    format!(
        r#"You command {alias} in a war for a grid {width} cells wide and {height} high, starting from a crown in the {corner} quarter. You have three anonymous rivals and no way to talk to them. A cell is written [x, y], from [0, 0] at the top left.

WINNING
{winning} The places score 1, 2/3, 1/3 and 0.

ARMIES
- Each turn, each seat makes at most one move: some of one cell's army steps north, south, east or west. At least 1 stays behind. Mountains cannot be entered. The seat that moves first rotates every turn.
- Onto your own cell, armies merge. Onto any other, the two sides cancel one for one, and you take the cell only if you sent more than it held.
- A neutral city starts with {city_army} defenders. Every crown and owned city gains 1 a turn. Every {growth_period} turns, every owned cell gains 1.
- Take a crown and its owner is out. The crown becomes your city, and all their other cells become yours at half strength.

FOG
You see your cells and the eight around each. Elsewhere you remember the terrain and owner that you last saw, which may be out of date, and no armies. Everyone's land, army and city totals are public and true. The board has three maps, each a list of rows:
- terrain: {terrain}
- owner: {owner}
- sight: {sight}
"armies" lists the largest armies in sight, and "smaller_armies" the rest as [x, y, army].{crowns}

YOUR CAPTAIN
{no_moves}Every {directive_every} turns you send a plan, and a captain follows it. He marches one stack (a cell of yours holding 2 or more) at a time towards one goal, for up to {mission_steps} moves, taking all but 1 from each cell on the way. He takes the shortest route and walks into any garrison on it, however strong. A new plan cancels the march. Your main stack is your largest, which is often the crown itself. For each new march he takes the first of these that applies:
1. On "scouts" turns out of every {SCOUT_CYCLE}, the stack nearest to the fog heads into it. It takes at most {scout_army}, unless it is leaving the crown.
2. The main stack attacks the nearest known neutral city, if that is within {CITY_REACH} steps and "cities" allows it.
3. Your "intent":
- expand: the main stack goes to the nearest empty or unseen cell.
- gather: the second largest stack joins the main stack.
- attack: the main stack goes to "target", or with no target to the nearest rival cell in sight. If the main stack already stands on the target, or cannot reach it, he does nothing.
- defend: {defend}
- scout: as in 1, on every turn.
- raid: the main stack goes for the nearest rival crown that you have seen, even one that has since fallen, and avoids passing rivals as strong as itself. It ignores "target". With no crown seen, he scouts.
{idle}

YOUR REPLY
Send one JSON object and nothing else. A key that you leave out keeps its value from your last plan, except {unkept}.
- "intent": expand, gather, attack, defend, scout or raid.
- "target": [x, y] or null. Only attack uses it, and it may lie in the fog.
- "reserve": 0 to {MAX_RESERVE}, kept back whenever a stack leaves the crown.{bare_crown}
- "cities": never; cheap (with more than twice the garrison); or always (with more than the garrison).
- "scouts": 0 to {MAX_SCOUTS}.
{moves}- "note": up to {NOTE_RUNES} characters for the spectators. No rival sees it, and {note}.
For example:
{{"intent":"attack","target":[{x},{y}],"reserve":0,"cities":"cheap","scouts":1,"note":"Contesting the middle"}}"#,
        x = width / 2,
        y = height / 2,
    )
}

fn winning(&Terms { max_turns, rules, .. }: &Terms) -> String {
    if !rules.land_points {
        return format!(
            "The game ends when one crown is left, or after {max_turns} turns. Seats that still have their crown rank first, by land, then army, then cities. Of the fallen, whoever lasted longer ranks higher."
        );
    }
    format!(
        "After every turn you earn a point for each cell that you hold. The game ends after {max_turns} turns, or when one crown is left, whose owner then comes first. All other places go by points. A seat that loses its crown keeps its points and earns no more, so one that hides comes last."
    )
}

fn crowns(sight: Sight) -> String {
    if !sight.terms().rules.hidden_crowns {
        return String::new();
    }
    let grid = sight.grid();
    let areas = sight.seat.others().map(|rival| {
        let sites = || crown_sites(grid, rival).map(|cell| grid.point(cell));
        let [[left, top], [right, bottom]] =
            [sites().min(), sites().max()].map(Option::unwrap_or_default);
        format!("{} at x {left} to {right}, y {top} to {bottom}", team(rival).alias)
    });
    format!(
        "\nThe mountains and cities of each quarter are a mirror image of yours, but the crowns are not. They are hidden, with {}.",
        areas.collect::<Vec<_>>().join("; ")
    )
}

/// What `defend` does, what an idle intent does, and what a crown with nothing to spare does.
fn guarding(rules: NewRules) -> [String; 3] {
    if !rules.crown_guard {
        return [
            "the largest stack away from the crown walks to the crown, but only while the crown is threatened or has open ground beside it that is not yours. He does not clear the cells around it.".into(),
            "When an intent has nothing to do, he expands. He never guards the crown on his own: when it is threatened (a rival at least as strong is in sight within 2 cells), he only abandons his march and chooses again as above.".into(),
            " If he picks the crown and it has nothing to spare, he passes and moves no other stack.".into(),
        ];
    }
    [
        format!(
            "he guards the crown, and skips 1 and 2. While a rival in sight within {GUARD_REACH} steps could take the crown, he brings a nearby stack home before all else. At other times he walks your largest stack to the crown, or passes. He takes nothing off the crown."
        ),
        "When another intent has nothing to do, he expands. He guards the crown only under defend."
            .into(),
        " The crown counts as a stack of only what it can spare.".into(),
    ]
}

fn moves(&Terms { directive_every, rules, .. }: &Terms) -> String {
    if !rules.own_moves {
        return String::new();
    }
    let guard =
        if rules.crown_guard { " Under defend, a rescue of the crown comes first." } else { "" };
    format!(
        r#"- "moves": optional; up to {MAX_MOVES} moves of your own, each like {{"from":[3,2],"to":[4,2]}} with "to" one step from "from". Each sends all but 1, or half with "half":true, and respects "reserve". One is played each turn in place of the captain's, so {directive_every} fill a plan. One that is impossible when its turn comes is skipped for the next. When they run out, the captain takes over.{guard}
"#
    )
}
