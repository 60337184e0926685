//! All the policies that a sweep may try.

use cogcade_engine::{ConstantOrder, Object, SEATS, Setup, Value, to_json};

use super::fields::{baseline_orders, fields};
use super::parameter::{Dice, Parameter};
use super::template::Template;

/// A value for each parameter; in a team, for each parameter of each seat.
pub(super) type Values = Vec<Value>;

pub(super) struct Space {
    parameters: Vec<Parameter>,
    /// How many times over the parameters are given: once for each seat of a team, or else once.
    copies: usize,
    form: Form,
    /// Worth trying before any random ones.
    pub guesses: Vec<Values>,
}

enum Form {
    Template(Template),
    /// The keys of a constant order.
    Order(Vec<String>),
}

impl Space {
    pub fn of_template(spec: &str) -> Result<Space, String> {
        let (template, parameters) = Template::parse(spec)?;
        Ok(Space { parameters, copies: 1, form: Form::Template(template), guesses: Vec::new() })
    }

    /// Every constant order of a game. `seed` is for watching its baselines.
    pub fn of_orders(setup: &dyn Setup, is_team: bool, seed: i64) -> Result<Space, String> {
        let (keys, parameters): (Vec<_>, Vec<_>) = fields(setup).into_iter().unzip();
        if keys.is_empty() {
            return Err("this game's order has no word, number or point; give a template".into());
        }
        let copies = if is_team { SEATS } else { 1 };
        let values = |orders: &[Value]| {
            orders.iter().flat_map(|order| keys.iter().map(|key| order[key].clone())).collect()
        };
        let tables = baseline_orders(setup, seed);
        let guesses = tables.iter().flat_map(|table| table.0.chunks(copies)).map(values).collect();
        Ok(Space { parameters, copies, form: Form::Order(keys), guesses })
    }

    pub fn dimensions(&self) -> usize {
        self.parameters.len() * self.copies
    }

    /// The policy as a user writes it.
    pub fn spec(&self, values: &[Value]) -> String {
        let keys = match &self.form {
            Form::Template(template) => return template.fill(values),
            Form::Order(keys) => keys,
        };
        let order = |values: &[Value]| -> Object {
            let pairs = keys.iter().cloned().zip(values.iter().cloned());
            pairs.filter(|(_, value)| !value.is_null()).collect()
        };
        let orders: Vec<_> = values.chunks(keys.len()).map(order).collect();
        let json = if self.copies == 1 { to_json(&orders[0]) } else { to_json(&orders) };
        format!("{}{json}", ConstantOrder::PREFIX)
    }

    /// Every candidate, unless there are more than `most`.
    pub fn everything(&self, most: usize) -> Option<Vec<Values>> {
        let mut all = vec![Values::new()];
        for parameter in self.parameters.iter().cycle().take(self.dimensions()) {
            let values = parameter.values(most).filter(|it| it.len() * all.len() <= most)?;
            let extended = |start: &Values| -> Vec<Values> {
                values.iter().map(|it| start.iter().chain([it]).cloned().collect()).collect()
            };
            all = all.iter().flat_map(extended).collect();
        }
        Some(all)
    }

    pub fn draw(&self, dice: &mut Dice) -> Values {
        let every = self.parameters.iter().cycle().take(self.dimensions());
        every.map(|parameter| parameter.draw(dice)).collect()
    }

    /// A candidate that differs a little from `parent`, at times by taking after `other`.
    pub fn neighbour(&self, parent: &Values, other: &Values, dice: &mut Dice) -> Values {
        let (mut child, width) = (parent.clone(), self.parameters.len());
        match dice.below(6) {
            // Two candidates that each gained by one change can gain by both.
            0 => {
                for (own, theirs) in child.iter_mut().zip(other) {
                    *own = dice.pick(&[&*own, theirs]).to_owned().clone();
                }
            }
            // A word and a point may be of use only together, so a seat's whole order is replaced.
            1 if self.copies > 1 => {
                let fresh = self.draw(dice);
                let donor = if dice.below(3) == 0 { &fresh } else { other };
                let [from, to] = [(); 2].map(|()| dice.below(self.copies) * width);
                child[to..to + width].clone_from_slice(&donor[from..from + width]);
            }
            _ => {
                for _ in 0..=dice.below(self.dimensions().ilog2() as usize + 1) {
                    let index = dice.below(child.len());
                    child[index] = self.parameters[index % width].vary(&child[index], dice);
                }
            }
        }
        child
    }
}
