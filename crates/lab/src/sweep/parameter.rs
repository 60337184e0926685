//! One thing that a sweep varies, and how its values are drawn.

use cogcade_engine::Value;

use crate::identity::draw;

/// Chance that is the same on every machine.
pub(super) struct Dice {
    seed: u64,
    rolls: u64,
}

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice { seed, rolls: 0 }
    }

    /// From 0 up to, but not including, 1.
    pub fn share(&mut self) -> f64 {
        self.rolls += 1;
        (draw(&(self.seed, self.rolls)) >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.share() * count as f64) as usize
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    /// A size from 1 to `most`, with every order of magnitude as likely as the next.
    fn size(&mut self, most: f64) -> f64 {
        most.max(1.0).powf(self.share())
    }
}

/// Evenly spaced numbers, both ends included. The ends are counted in steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Span {
    low: f64,
    high: f64,
    steps_per_unit: f64,
}

impl Span {
    pub fn whole(low: f64, high: f64) -> Span {
        Span { low: low.ceil(), high: high.floor(), steps_per_unit: 1.0 }
    }

    /// It takes as many decimals as give it a hundred steps, so that a winner is short to write.
    pub fn fractional(low: f64, high: f64) -> Span {
        let steps_per_unit = 10_f64.powf((2.0 - (high - low).log10().floor()).clamp(0.0, 15.0));
        // Without the allowance 0.07 would be 7.000000000000001 hundredths, and be left out.
        let (low, high) = (low * steps_per_unit - 1e-6, high * steps_per_unit + 1e-6);
        Span { low: low.ceil(), high: high.floor(), steps_per_unit }
    }

    fn steps(self) -> f64 {
        self.high - self.low
    }

    fn value(self, step: f64) -> Value {
        let number = step.round().clamp(self.low, self.high) / self.steps_per_unit;
        if number.fract() == 0.0 { (number as i64).into() } else { number.into() }
    }

    fn anywhere(self, dice: &mut Dice) -> Value {
        self.value((self.low + dice.share() * (self.steps() + 1.0)).floor())
    }

    /// Settings are often best at an end, or at a small value of a wide range.
    fn draw(self, dice: &mut Dice) -> Value {
        match dice.below(8) {
            0 => self.value(self.low),
            1 => self.value(self.high),
            2 | 3 => self.value(self.low.max(0.0) + dice.size(self.steps()) - 1.0),
            _ => self.anywhere(dice),
        }
    }

    fn moved(self, value: &Value, steps: f64) -> Value {
        self.value(value.as_f64().unwrap_or_default() * self.steps_per_unit + steps)
    }

    /// The length of a step to a neighbour, from a hundredth to a third of the span.
    fn stride(self, dice: &mut Dice) -> f64 {
        (self.steps() / 100.0 * dice.size(33.0)).max(1.0)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Parameter {
    Choice(Vec<Value>),
    Number(Span),
    Point { axes: [Span; 2], may_be_null: bool },
}

impl Parameter {
    pub fn draw(&self, dice: &mut Dice) -> Value {
        match self {
            Parameter::Choice(choices) => dice.pick(choices).clone(),
            Parameter::Number(span) => span.draw(dice),
            Parameter::Point { may_be_null: true, .. } if dice.below(2) == 0 => Value::Null,
            Parameter::Point { axes, .. } => axes.iter().map(|axis| axis.anywhere(dice)).collect(),
        }
    }

    /// Mostly a value near this one, and sometimes any other.
    pub fn vary(&self, value: &Value, dice: &mut Dice) -> Value {
        match self {
            _ if value.is_null() || dice.below(5) == 0 => self.draw(dice),
            Parameter::Choice(_) => self.draw(dice),
            Parameter::Number(span) => {
                // A small value in a wide span needs steps of its own size.
                let own_size = value.as_f64().unwrap_or_default().abs() * span.steps_per_unit;
                let strides = [span.stride(dice), dice.size(own_size.min(span.steps()) / 2.0)];
                span.moved(value, dice.pick(&strides) * dice.pick(&[-1.0, 1.0]))
            }
            Parameter::Point { axes: [x, y], .. } => {
                let stride = x.stride(dice).max(y.stride(dice));
                let mut offset = || stride * (2.0 * dice.share() - 1.0);
                vec![x.moved(&value[0], offset()), y.moved(&value[1], offset())].into()
            }
        }
    }

    /// Every value, unless there are more than `most`.
    pub fn values(&self, most: usize) -> Option<Vec<Value>> {
        match self {
            Parameter::Choice(choices) => Some(choices.clone()),
            Parameter::Number(span) if span.steps() < most as f64 => {
                Some((0..=span.steps() as u64).map(|it| span.value(span.low + it as f64)).collect())
            }
            Parameter::Number(_) | Parameter::Point { .. } => None,
        }
    }
}
