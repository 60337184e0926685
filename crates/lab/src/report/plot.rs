//! Plots as HTML boxes, so that their text wraps and scales like the rest of the page.

use super::escape;
use crate::stats::Estimate;

const BINS: usize = 21;
/// The room beyond the outermost value, as a share of the range.
const PADDING: f64 = 0.06;
const MOST_TICKS: f64 = 6.0;

/// One line of a dot plot. A bare value has an interval of no width.
pub struct Dot {
    pub label: String,
    pub estimate: Estimate,
    /// The place of its policy, which chooses the colour.
    pub series: usize,
}

struct Axis {
    least: f64,
    most: f64,
}

impl Axis {
    fn around(values: impl Iterator<Item = f64>) -> Axis {
        let widen = |(least, most): (f64, f64), it: f64| (least.min(it), most.max(it));
        let (least, most) = values.fold((f64::MAX, f64::MIN), widen);
        let room = PADDING * if most > least { most - least } else { 1.0 };
        Axis { least: least - room, most: most + room }
    }

    /// Percent from the left.
    fn place(&self, value: f64) -> f64 {
        (100.0 * (value - self.least) / (self.most - self.least)).clamp(0.0, 100.0)
    }

    /// Round values, and their labels.
    fn ticks(&self) -> Vec<(f64, String)> {
        let finest = (self.most - self.least) / MOST_TICKS;
        let decade = 10f64.powf(finest.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|it| it * decade).into_iter().find(|&it| it >= finest);
        let step = step.unwrap_or(10.0 * decade);
        let decimals = (-step.log10().floor()).max(0.0) as usize;
        let counts = (self.least / step).ceil() as i64..=(self.most / step).floor() as i64;
        counts.map(|count| count as f64 * step).map(|it| (it, format!("{it:.decimals$}"))).collect()
    }

    fn grid(&self) -> String {
        let line = |(value, _): &(f64, String)| {
            let class = if *value == 0.0 { "grid zero" } else { "grid" };
            format!(r#"<i class="{class}" style="left:{:.2}%"></i>"#, self.place(*value))
        };
        self.ticks().iter().map(line).collect()
    }

    fn labels(&self) -> String {
        let label = |(value, text): &(f64, String)| {
            format!(r#"<span style="left:{:.2}%">{text}</span>"#, self.place(*value))
        };
        line("", "axis", &self.ticks().iter().map(label).collect::<String>(), "")
    }
}

fn line(label: &str, class: &str, marks: &str, value: &str) -> String {
    format!(r#"<span>{}</span><div class="{class}">{marks}</div><b>{value}</b>"#, escape(label))
}

fn plot(lines: &str) -> String {
    format!(r#"<div class="plot">{lines}</div>"#)
}

/// Means with their intervals. The axis reaches `anchor`, if there is one.
pub fn dots(dots: &[Dot], anchor: Option<f64>) -> String {
    let ends = dots.iter().flat_map(|it| [it.estimate.low, it.estimate.mean, it.estimate.high]);
    let axis = Axis::around(ends.chain(anchor));
    let lines = dots.iter().map(|Dot { label, estimate, series }| {
        let [low, mean, high] = [estimate.low, estimate.mean, estimate.high].map(|it| axis.place(it));
        let (grid, width) = (axis.grid(), high - low);
        let marks = format!(
            r#"{grid}<i class="span" style="--series:{series};left:{low:.2}%;width:{width:.2}%"></i><i class="dot" style="--series:{series};left:{mean:.2}%"></i>"#
        );
        line(label, "track", &marks, &format!("{:.3}", estimate.mean))
    });
    plot(&(lines.collect::<String>() + &axis.labels()))
}

/// How many values fall in each band either side of zero.
pub fn histogram(label: &str, values: &[f64]) -> String {
    let axis = Axis::around(values.iter().flat_map(|&it| [it, -it]));
    let width = 100.0 / BINS as f64;
    let mut counts = [0usize; BINS];
    values.iter().for_each(|&it| counts[((axis.place(it) / width) as usize).min(BINS - 1)] += 1);
    let tallest = counts.iter().fold(1, |tallest, &count| count.max(tallest));
    let bars = counts.iter().enumerate().filter(|(_, count)| **count > 0).map(|(bin, &count)| {
        let class = match bin.cmp(&(BINS / 2)) {
            std::cmp::Ordering::Less => "worse",
            std::cmp::Ordering::Equal => "undecided",
            std::cmp::Ordering::Greater => "better",
        };
        let (left, height) = (bin as f64 * width, 100.0 * count as f64 / tallest as f64);
        format!(
            r#"<i class="bin {class}" title="seeds: {count}" style="left:{left:.2}%;width:{width:.2}%;height:{height:.1}%"></i>"#
        )
    });
    let marks = axis.grid() + &bars.collect::<String>();
    plot(&(line(label, "track tall", &marks, "") + &axis.labels()))
}

/// Shares from 0 to 1.
pub fn shares(bars: impl Iterator<Item = (String, f64)>) -> String {
    let lines = bars.map(|(label, share)| {
        let share = super::words::percent(share);
        line(
            &label,
            "track gauge",
            &format!(r#"<i class="fill" style="width:{share}"></i>"#),
            &share,
        )
    });
    plot(&lines.collect::<String>())
}
