//! Prices, and the most that a run may spend.

use std::str::FromStr;

use cogcade_engine::text;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use super::request::Call;
use crate::commander::Reply;
use crate::error::RunError;
use crate::forecast::in_dollars;

const TOKENS_PER_PRICE: f64 = 1e6;
/// Tokenizers differ, so these give only the order of things: a word is a token unless it is long,
/// and digits and signs go into tokens a few at a time.
const LETTERS_PER_TOKEN: usize = 8;
const SIGNS_PER_TOKEN: usize = 3;

/// Dollars for a million tokens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Price {
    /// `None` for any model that has no price of its own.
    pub model: Option<String>,
    pub input: f64,
    pub output: f64,
}

impl Price {
    pub fn of(&self, input_tokens: u64, output_tokens: u64) -> f64 {
        (input_tokens as f64 * self.input + output_tokens as f64 * self.output) / TOKENS_PER_PRICE
    }
}

/// `IN,OUT` or `MODEL=IN,OUT`.
impl FromStr for Price {
    type Err = String;

    fn from_str(given: &str) -> Result<Price, String> {
        let (model, prices) =
            given.rsplit_once('=').map_or((None, given), |(model, it)| (Some(model.into()), it));
        let Some((input, output)) = prices.split_once(',') else {
            let given = text::cut(given, 64);
            return Err(format!("a price is IN,OUT or MODEL=IN,OUT, such as 1,5, not {given:?}"));
        };
        Ok(Price { model, input: parse_dollars(input)?, output: parse_dollars(output)? })
    }
}

pub fn parse_dollars(given: &str) -> Result<f64, String> {
    let dollars = given.trim().trim_start_matches('$').parse().ok();
    let dollars = dollars.filter(|it: &f64| it.is_finite() && *it >= 0.0);
    dollars.ok_or_else(|| format!("{:?} is not a number of dollars", text::cut(given, 64)))
}

pub fn estimate_tokens(text: &str) -> u64 {
    let kind = |byte: &u8| (byte.is_ascii_alphabetic(), byte.is_ascii_digit(), *byte == b' ');
    let runs = text.as_bytes().chunk_by(|one, next| kind(one) == kind(next));
    let tokens = runs.map(|run| match kind(&run[0]) {
        (true, ..) => run.len().div_ceil(LETTERS_PER_TOKEN),
        (.., true) => 0,
        _ => run.len().div_ceil(SIGNS_PER_TOKEN),
    });
    tokens.sum::<usize>() as u64
}

#[derive(Default)]
struct Account {
    spent: f64,
    /// The most that the calls in flight can come to, and how many they are.
    held: f64,
    holders: u32,
}

pub(super) struct Purse {
    most: f64,
    account: watch::Sender<Account>,
}

impl Purse {
    pub fn new(most_dollars: Option<f64>) -> Purse {
        Purse { most: most_dollars.unwrap_or(f64::INFINITY), account: watch::Sender::default() }
    }

    pub fn spent(&self) -> f64 {
        self.account.borrow().spent
    }

    /// Sets aside the most that a call can cost, so that calls in flight never add up to more than
    /// the limit. If that does not fit, it waits to see what the others leave.
    pub async fn hold<'a>(
        &'a self,
        price: &'a Price,
        call: Call<'a>,
    ) -> Result<Hold<'a>, RunError> {
        // No token is shorter than a byte.
        let bytes = call.messages.system.len() + call.messages.user.len();
        let most = price.of(bytes as u64, call.max_tokens.into());
        let fits = |account: &Account| account.spent + account.held + most <= self.most;
        let take = |account: &mut Account| {
            let is_taken = fits(account);
            if is_taken {
                (account.held, account.holders) = (account.held + most, account.holders + 1);
            }
            is_taken
        };
        let mut changes = self.account.subscribe();
        while !self.account.send_if_modified(take) {
            let settled = changes.wait_for(|it| fits(it) || it.holders == 0).await;
            if !settled.is_ok_and(|account| fits(&account)) {
                return Err(RunError::CostLimit(in_dollars(self.most)));
            }
        }
        Ok(Hold { purse: self, price, call, most, cost: 0.0 })
    }
}

/// Dropping it gives back what was not spent.
pub(super) struct Hold<'a> {
    purse: &'a Purse,
    price: &'a Price,
    call: Call<'a>,
    most: f64,
    cost: f64,
}

impl Hold<'_> {
    /// A provider that reports no usage is charged by estimate, or the limit would never be reached.
    pub fn pay_for(mut self, Reply { usage, text, .. }: &Reply) {
        let asked = self.call.messages;
        self.cost = if usage.input_tokens > 0 {
            self.price.of(usage.input_tokens, usage.output_tokens)
        } else {
            let input_tokens = estimate_tokens(&asked.system) + estimate_tokens(&asked.user);
            self.price.of(input_tokens, estimate_tokens(text))
        };
    }
}

impl Drop for Hold<'_> {
    fn drop(&mut self) {
        self.purse.account.send_modify(|account| {
            account.spent += self.cost;
            account.held -= self.most;
            account.holders -= 1;
        });
    }
}
