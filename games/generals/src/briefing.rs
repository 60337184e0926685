//! The rules as a model is told them.

use cogcade_engine::text::NOTE_RUNES;

use crate::order::{MAX_RESERVE, MAX_SCOUTS};
use crate::pilot::{CITY_REACH, SCOUT_CYCLE};
use crate::rules::{Sight, Terms};
use crate::team::team;
use crate::view::{LEGEND, Legend};

pub fn write(sight: Sight) -> String {
    let Terms { max_turns, growth_period, directive_every, city_army, scout_army, mission_steps } =
        *sight.terms();
    let (width, height) = (sight.grid().width, sight.grid().height);
    let (alias, corner) = (team(sight.seat).alias, team(sight.seat).corner);
    let Legend { terrain, owner, sight } = LEGEND;
    format!(
        r#"You command {alias} in a war for a grid {width} cells wide and {height} high, starting from a crown in the {corner} quarter. You have three anonymous rivals and no way to talk to them. A cell is written [x, y], from [0, 0] at the top left.

WINNING
The game ends when one crown is left, or after {max_turns} turns. Seats that still have their crown rank first, by land, then army, then cities. Of the fallen, whoever lasted longer ranks higher. The places score 1, 2/3, 1/3 and 0.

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
"armies" lists the largest armies in sight, and "smaller_armies" the rest as [x, y, army].

YOUR CAPTAIN
You make no moves yourself. Every {directive_every} turns you send a plan, and a captain follows it. He marches one stack (a cell of yours holding 2 or more) at a time towards one goal, for up to {mission_steps} moves, taking all but 1 from each cell on the way. He takes the shortest route and walks into any garrison on it, however strong. A new plan cancels the march. Your main stack is your largest, which is often the crown itself. For each new march he takes the first of these that applies:
1. On "scouts" turns out of every {SCOUT_CYCLE}, the stack nearest to the fog heads into it. It takes at most {scout_army}, unless it is leaving the crown.
2. The main stack attacks the nearest known neutral city, if that is within {CITY_REACH} steps and "cities" allows it.
3. Your "intent":
- expand: the main stack goes to the nearest empty or unseen cell.
- gather: the second largest stack joins the main stack.
- attack: the main stack goes to "target", or with no target to the nearest rival cell in sight. If the main stack already stands on the target, or cannot reach it, he does nothing.
- defend: the largest stack away from the crown walks to the crown, but only while the crown is threatened or has open ground beside it that is not yours. He does not clear the cells around it.
- scout: as in 1, on every turn.
- raid: the main stack goes for the nearest rival crown that you have seen, even one that has since fallen, and avoids passing rivals as strong as itself. It ignores "target". With no crown seen, he scouts.
When an intent has nothing to do, he expands. He never guards the crown on his own: when it is threatened (a rival at least as strong is in sight within 2 cells), he only abandons his march and chooses again as above.

YOUR REPLY
Send one JSON object and nothing else. A key that you leave out keeps its value from your last plan, except "note".
- "intent": expand, gather, attack, defend, scout or raid.
- "target": [x, y] or null. Only attack uses it, and it may lie in the fog.
- "reserve": 0 to {MAX_RESERVE}, kept back whenever a stack leaves the crown. If he picks the crown and it has nothing to spare, he passes and moves no other stack.
- "cities": never; cheap (with more than twice the garrison); or always (with more than the garrison).
- "scouts": 0 to {MAX_SCOUTS}.
- "note": up to {NOTE_RUNES} characters for the spectators. No rival sees it, and you will not see it again.
For example:
{{"intent":"attack","target":[{x},{y}],"reserve":0,"cities":"cheap","scouts":1,"note":"Contesting the middle"}}"#,
        x = width / 2,
        y = height / 2,
    )
}
