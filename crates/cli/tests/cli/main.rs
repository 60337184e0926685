//! The real binary, as users and the platform run it.

mod artifacts;
mod constant;
mod costs;
mod diagnosis;
mod folders;
mod hosting;
mod keeping;
mod lab;
mod packaging;
mod playing;
mod programs;
mod providers;
mod replays;
mod review;
mod sockets;
mod stock_players;
mod streams;
mod strict;
mod strict_leagues;
mod support;
mod sweep;
