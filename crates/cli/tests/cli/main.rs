//! The real binary, as users and the platform run it.

mod hosting;
mod playing;
mod replays;
mod sockets;
mod support;
