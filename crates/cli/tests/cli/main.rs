//! The real binary, as users and the platform run it.

mod hosting;
mod lab;
mod playing;
mod replays;
mod sockets;
mod support;
