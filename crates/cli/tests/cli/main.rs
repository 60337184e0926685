//! The real binary, as users and the platform run it.

mod artifacts;
mod constant;
mod costs;
mod diagnosis;
mod folders;
mod hosting;
mod keeping;
mod lab;
mod playing;
mod programs;
mod providers;
mod replays;
mod sockets;
mod streams;
mod strict;
mod support;
mod sweep;
