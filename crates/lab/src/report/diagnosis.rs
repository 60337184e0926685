//! The parts of the report that show what a policy was told, and what it did.

use std::collections::{BTreeMap, BTreeSet};

use similar::{ChangeTag, TextDiff};

use super::episodes::Links;
use super::words::{counted, percent};
use super::{escape, table};
use crate::study::FALLBACK;
use crate::summary::{OrderMix, Summary, TurnMix};

/// Longer games put several turns in a column.
const MOST_COLUMNS: usize = 60;

type Turn = (Option<u32>, u32);

/// A chart for each policy. They share their turns and their colours.
pub fn orders(summary: &Summary) -> String {
    let mixes = || summary.policies.iter().filter_map(|it| Some((&it.name, it.orders.as_ref()?)));
    let all_turns = || mixes().flat_map(|(_, mix)| &mix.turns);
    let turns = Vec::from_iter(all_turns().map(|it| (it.wave, it.turn)).collect::<BTreeSet<_>>());
    let kinds: BTreeSet<_> =
        all_turns().flat_map(|it| it.kinds.keys().map(String::as_str)).collect();
    let mark = |kind: &str, more: &str| {
        // Neighbours differ in lightness as well as in hue.
        let place = kinds.range(..kind).count();
        let (hue, light) = (250 + 360 * place / kinds.len(), [60, 78][place % 2]);
        let class = if kind == FALLBACK { "kind fallback" } else { "kind" };
        format!(r#"<i class="{class}" style="--hue:{hue};--light:{light}%;{more}"></i>"#)
    };
    mixes().map(|(name, mix)| chart(name, mix, &turns, &mark)).collect()
}

fn chart(
    name: &str,
    mix: &OrderMix,
    turns: &[Turn],
    mark: &impl Fn(&str, &str) -> String,
) -> String {
    let whole = count_kinds(mix.turns.iter());
    let orders: u64 = whole.values().sum();
    let key = whole.iter().map(|(kind, &count)| {
        let share = percent(count as f64 / orders as f64);
        format!("<span>{}{} {share}</span>", mark(kind, ""), escape(kind))
    });
    let tallest = mix.turns.iter().map(|it| it.kinds.values().sum()).fold(1, u64::max);
    let columns = turns.chunks(turns.len().div_ceil(MOST_COLUMNS)).map(|span| {
        let counts = count_kinds(mix.turns.iter().filter(|it| span.contains(&(it.wave, it.turn))));
        let bars = counts.iter().map(|(kind, &count)| {
            let height = count as f64 / (tallest * span.len() as u64) as f64;
            mark(kind, &format!("height:{}", percent(height)))
        });
        let listed: Vec<_> = counts.iter().map(|(kind, count)| format!("{kind} {count}")).collect();
        let title = escape(&format!("{}: {}", name_of(span[0]), listed.join(", ")));
        format!(r#"<div title="{title}">{}</div>"#, bars.collect::<String>())
    });
    let marked = [0, turns.len() / 2, turns.len() - 1];
    let axis = marked.map(|index| format!("<span>{}</span>", name_of(turns[index]))).concat();
    format!(
        r#"<h3>{} <small>in its first {}</small></h3><div class="key">{}</div><div class="columns">{}</div><div class="turns">{axis}</div>"#,
        escape(name),
        counted(mix.episodes, "episode"),
        key.collect::<String>(),
        columns.collect::<String>()
    )
}

fn count_kinds<'a>(turns: impl Iterator<Item = &'a TurnMix>) -> BTreeMap<&'a str, u64> {
    let mut counts = BTreeMap::new();
    for (kind, count) in turns.flat_map(|it| &it.kinds) {
        *counts.entry(kind.as_str()).or_default() += count;
    }
    counts
}

fn name_of((wave, turn): Turn) -> String {
    wave.map(|wave| format!("wave {wave}, ")).unwrap_or_default() + &format!("turn {turn}")
}

pub fn prompts(summary: &Summary) -> String {
    let mut prompts =
        summary.policies.iter().filter_map(|it| Some((escape(&it.name), it.prompt.as_ref()?)));
    let Some((first_name, first)) = prompts.next() else { return String::new() };
    let later = prompts.map(|(name, text)| {
        if text == first {
            return format!("<h3>{name} <small>has the same text as {first_name}</small></h3>");
        }
        format!(
            "<h3>{name} <small>as a change to {first_name}</small></h3><pre>{}</pre>\
             <details><summary>As it was sent</summary><pre>{}</pre></details>",
            difference(first, text),
            escape(text)
        )
    });
    format!("<h3>{first_name}</h3><pre>{}</pre>{}", escape(first), later.collect::<String>())
}

fn difference(old: &str, new: &str) -> String {
    let diff = TextDiff::from_words(old, new);
    let changes: Vec<_> = diff.iter_all_changes().map(|it| (it.tag(), it.value())).collect();
    // A space that both texts happen to have would cut a rewritten sentence into shreds.
    let is_kept =
        |&(tag, word): &(ChangeTag, &str)| tag == ChangeTag::Equal && !word.trim().is_empty();
    let passages = changes.chunk_by(|one, next| is_kept(one) == is_kept(next)).map(|passage| {
        let without = |unwanted| -> String {
            passage
                .iter()
                .filter(|(tag, _)| *tag != unwanted)
                .map(|(_, word)| escape(word))
                .collect()
        };
        let (was, is) = (without(ChangeTag::Insert), without(ChangeTag::Delete));
        if was == is {
            return is;
        }
        let marked = |tag, words: &str| match words.trim() {
            "" => String::new(),
            words => format!("<{tag}>{words}</{tag}>"),
        };
        let spaced = if is.trim().is_empty() { &was } else { &is };
        let (before, after) = spaced.split_once(spaced.trim()).unwrap_or_default();
        [before, &marked("del", &was), &marked("ins", &is), after].concat()
    });
    passages.collect()
}

pub fn refusals(summary: &Summary, links: Links) -> String {
    let examples = summary.first_refusals().map(|(first, words)| {
        let (words, way, text) = (escape(&words), links.to(first.place), escape(&first.reply.text));
        format!(r#"<p class="example">{words} {way}</p><pre>{text}</pre>"#)
    });
    table(&summary.refusals()) + &examples.collect::<String>()
}
