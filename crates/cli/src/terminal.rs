//! Writing for a person: data to standard output, progress and logs to standard error.

use std::io::{ErrorKind, Write};

use cogcade_engine::text;
use cogcade_seats::in_dollars;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use unicode_width::UnicodeWidthStr;

use crate::exit::{Exit, Outcome};

/// Writes data as it is, and a line end.
pub fn print_data(line: &str) -> Outcome {
    std::io::stdout().write_all(format!("{line}\n").as_bytes()).map_err(|error| {
        match error.kind() {
            ErrorKind::BrokenPipe => Exit::Quiet(0),
            _ => Exit::Failed(format!("cannot write the output: {error}")),
        }
    })
}

/// Writes text that may hold a user's or a model's words, and a line end.
pub fn print(text: &str) -> Outcome {
    print_data(&text::printable(text))
}

/// Writes a remark that is no part of the output, if there is one.
pub fn tell(remark: Option<String>) {
    if let Some(remark) = remark {
        eprintln!("{}", text::printable(&remark));
    }
}

pub fn tell_calls(calls: u64, dollars: Option<f64>) {
    let cost = dollars.map(|it| format!(" They cost {}.", in_dollars(it))).unwrap_or_default();
    tell((calls > 0).then(|| format!("Model calls made: {calls}.{cost}")));
}

/// Lines up cells under their headings. A column of numbers is set to the right.
pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let one_line = |cell: &String| text::printable(cell).replace('\n', " ");
    let mut lines = vec![headings.iter().map(|&it| it.to_owned()).collect::<Vec<_>>()];
    lines.extend(rows.into_iter().map(|row| row.iter().map(one_line).collect()));
    for column in 0..headings.len() {
        let width = lines.iter().map(|line| line[column].width()).max().unwrap_or(0);
        let is_number = |cell: &str| cell.trim_end_matches('%').parse::<f64>().is_ok();
        let numeric = lines[1..].iter().all(|line| is_number(&line[column]));
        for cell in lines.iter_mut().map(|line| &mut line[column]) {
            cell.insert_str(
                if numeric { 0 } else { cell.len() },
                &" ".repeat(width - cell.width()),
            );
        }
    }
    lines.iter().map(|line| line.join("  ").trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}

/// A bar that shows only on a terminal, and clears itself when dropped.
pub fn progress(total: u64, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {prefix}, {eta} left {msg}");
    let bar = ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::stderr_with_hz(8));
    bar.with_style(style.expect("the template is sound")).with_prefix(unit)
}

/// Prints data without tearing a progress bar that shares the terminal.
pub fn print_above(bar: &ProgressBar, line: &str) -> Outcome {
    use std::io::IsTerminal;
    static SHARED: std::sync::LazyLock<bool> =
        std::sync::LazyLock::new(|| std::io::stdout().is_terminal());
    if *SHARED { bar.suspend(|| print_data(line)) } else { print_data(line) }
}

pub fn start_logging(level: tracing::Level) {
    let logger = tracing_subscriber::fmt().with_writer(std::io::stderr).with_max_level(level);
    // It fails only if the command has already run in this process, which then keeps its logger.
    let _ = logger.without_time().with_target(false).try_init();
}
