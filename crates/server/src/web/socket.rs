//! Moving packets over a WebSocket.

use std::time::Duration;

use axum::extract::WebSocketUpgrade;
use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use futures_util::stream::SplitSink;
use futures_util::{SinkExt, StreamExt};
use tokio::time::sleep;

use crate::hub::{Outgoing, Packet};

/// The largest message from a seat. A larger one closes its socket. An answer may come with a
/// provider's whole response, and the prompt twice, as evidence.
pub(super) const SEAT_MESSAGE_BYTES: usize = 4 << 20;
/// The same for a viewer: room for the longest chat message.
pub(super) const VIEWER_MESSAGE_BYTES: usize = 1 << 17;
const READ_BUFFER_BYTES: usize = 4096;
/// Holds the largest part of a frame, and bounds the pongs owed to a peer that never reads.
const WRITE_BUFFER_BYTES: usize = 2 << 20;
/// How long a peer has to answer our close frame.
const CLOSING_TIME: Duration = Duration::from_secs(5);

pub(super) fn limited(upgrade: WebSocketUpgrade, message_bytes: usize) -> WebSocketUpgrade {
    upgrade
        .max_message_size(message_bytes)
        .max_frame_size(message_bytes)
        .read_buffer_size(READ_BUFFER_BYTES)
        .max_write_buffer_size(WRITE_BUFFER_BYTES)
}

/// Writes what is queued and reads all the while, so that pings are always answered.
pub(super) async fn pump(
    socket: WebSocket,
    outgoing: Outgoing,
    mut on_message: impl FnMut(Message),
) {
    let (sink, mut stream) = socket.split();
    let read = async {
        while let Some(Ok(message)) = stream.next().await {
            on_message(message);
            // A flood that is already buffered must not starve the other sockets.
            tokio::task::consume_budget().await;
        }
    };
    tokio::select! {
        () = read => {}
        _ = write(sink, outgoing) => {}
    }
}

async fn write(
    mut sink: SplitSink<WebSocket, Message>,
    mut outgoing: Outgoing,
) -> Result<(), axum::Error> {
    while let Some(packet) = outgoing.next().await {
        sink.feed(match packet {
            Packet::Binary(bytes) => Message::Binary(bytes),
            Packet::Text(text) => Message::Text(text.into()),
            Packet::Ping => Message::Ping(Default::default()),
        })
        .await?;
        if outgoing.is_empty() {
            sink.flush().await?;
        }
    }
    let farewell = CloseFrame { code: close_code::NORMAL, reason: "the episode is over".into() };
    sink.send(Message::Close(Some(farewell))).await?;
    // Closing with unread input would reset the connection, and could lose the last messages.
    sleep(CLOSING_TIME).await;
    Ok(())
}
