//! The real binary, as users and the platform run it.

mod artifacts;
mod hosting;
mod lab;
mod playing;
mod programs;
mod providers;
mod replays;
mod sockets;
mod streams;
mod support;
