//! Reading a model's reply: one reader for every game, in time linear in the reply's length.
//!
//! The reply is cut into the objects that stand outside its reasoning (`scan`), the one that is meant
//! is picked and unwrapped (`choose`), its keys are respelt (`keys`), and the game reads its values.
//! Whatever any step had to interpret is a repair.

mod asides;
mod choose;
mod keys;
mod lenient;
mod prominence;
mod reasoning;
mod scan;
#[cfg(test)]
mod tests;
mod values;

pub use keys::{respell, same_letters};
pub use values::{coordinates, free_text, is_point, quoted};

use serde_json::Value;

use self::choose::Chooser;
use self::keys::OrderKeys;
use self::scan::{Piece, scan, unfenced};
use crate::compatibility::Game;
use crate::json::Object;
use crate::marks::{self, MARKS_KEY, Marks};
use crate::repairs::Repairs;
use crate::seat::Seat;

/// The longest reply that is read, in bytes.
pub const MAX_REPLY_BYTES: usize = 256 * 1024;

/// A reply that was read as an order.
#[derive(Clone, Debug)]
pub struct Reading<Order> {
    pub order: Order,
    pub marks: Marks,
    pub repairs: Repairs,
    /// Why a league that repairs nothing would refuse the reply, if it would.
    pub strict_refusal: Option<String>,
}

/// The order that a seat's reply means. The error says why it holds none.
pub fn read<G: Game>(game: &G, seat: Seat, reply: &str) -> Result<Reading<G::Order>, String> {
    let reply = within_limit(reply)?;
    let (keys, mut repairs) = (OrderKeys::of::<G>(), Repairs::default());
    let others = || seat.others().map(|other| game.standing(other).alias).collect();
    let briefing = || game.briefing(seat);
    let scanned = scan(reply);
    let mut object = Chooser::new(&keys, &others, &briefing).choose(&scanned, &mut repairs)?;
    let marks = keys.take_marks(&mut object);
    let order = game.read_order(seat, &object, &mut repairs)?;
    let strict_refusal = match lone_object(reply, &scanned.pieces) {
        // A player takes them out before a league sees the order.
        Ok(whole) if marks.is_some() => {
            let mut unmarked = whole.clone();
            unmarked.shift_remove(MARKS_KEY);
            game.strict_refusal(seat, &unmarked, &repairs)
        }
        Ok(whole) => game.strict_refusal(seat, whole, &repairs),
        Err(why) => Some(why.into()),
    };
    Ok(Reading { order, marks: marks.as_ref().and_then(marks::read), repairs, strict_refusal })
}

/// The order that a league which repairs nothing would play. The error says why it would refuse.
pub fn read_strictly<G: Game>(
    game: &G,
    seat: Seat,
    reply: &str,
) -> Result<Reading<G::Order>, String> {
    read(game, seat, reply)?.strict_refusal.map_or(Ok(()), Err)?;
    let mut whole = lone_object(reply, &scan(reply).pieces)?.clone();
    G::add_strict_defaults(&mut whole);
    read(game, seat, &crate::json::to_json(&whole))
}

/// The object that is the whole of a reply, as strict leagues want it.
fn lone_object<'a>(reply: &str, pieces: &'a [Piece]) -> Result<&'a Object, &'static str> {
    let (language, body) = unfenced(reply);
    match pieces {
        _ if !matches!(language, "" | "json") => Err("the code fence is tagged other than json"),
        [Piece { text, parsed: Some(parsed), .. }] if *text == body && parsed.is_valid_json => {
            Ok(&parsed.object)
        }
        _ => Err("the reply is not one valid JSON object, bare or in one code fence"),
    }
}

/// True if the text begins with a finished JSON object, bare or fenced, after any closed reasoning
/// block, and neither doubts it nor starts another. Only such a reply is safe to play when its end was
/// cut off.
pub fn opens_with_answer(text: &str) -> bool {
    let scanned = scan(text);
    let [piece @ Piece { parsed: Some(_), .. }] = &scanned.pieces[..] else { return false };
    let opening = piece.lead_in.trim().to_ascii_lowercase();
    let rest = text.rsplit(piece.text).next().unwrap_or_default();
    matches!(opening.as_str(), "" | "```" | "```json")
        && !scanned.ends_in_reasoning
        && !prominence::casts_doubt(rest)
}

/// The order that a reply means, for a player that has only the view and the briefing of its turn.
pub(crate) fn read_from_view<G: Game>(
    view: &Value,
    briefing: &str,
    reply: &str,
) -> Result<G::Order, String> {
    let from_view = G::FROM_VIEW.ok_or("only this game's server can read its replies")?;
    let (keys, mut repairs) = (OrderKeys::of::<G>(), Repairs::default());
    let (others, briefing) = (|| (from_view.others)(view), || briefing.to_owned());
    let scanned = scan(within_limit(reply)?);
    let object = Chooser::new(&keys, &others, &briefing).choose(&scanned, &mut repairs)?;
    (from_view.read_order)(view, &object, &mut repairs)
}

fn within_limit(reply: &str) -> Result<&str, String> {
    if reply.len() > MAX_REPLY_BYTES {
        return Err(format!("the reply is over {MAX_REPLY_BYTES} bytes"));
    }
    Ok(reply)
}
