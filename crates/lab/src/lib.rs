//! Measuring policies: schedules, statistics, reports and exports.

pub mod parallel;
