//! Accepting connections, and dropping those that ask for nothing.

use std::collections::VecDeque;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::task::JoinHandle;

/// How long a connection has to send a request's headers, at first and after each response.
const TIME_TO_ASK: Duration = Duration::from_secs(30);
/// WebSockets do not count: their task here ends at the upgrade, and they have their own limits.
/// With the most viewers, this stays under the usual limit of 1,024 open files.
const MAX_CONNECTIONS: usize = 400;

/// `axum::serve` has neither a time limit nor a cap.
pub(super) async fn accept(mut listener: impl Listener, routes: Router) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(TIME_TO_ASK);
    let mut open = VecDeque::<JoinHandle<_>>::new();
    loop {
        let (stream, _) = listener.accept().await;
        open.retain(|connection| !connection.is_finished());
        // Turning the newcomer away instead would let idlers keep a seat out.
        if open.len() == MAX_CONNECTIONS
            && let Some(oldest) = open.pop_front()
        {
            oldest.abort();
        }
        let service = TowerToHyperService::new(routes.clone());
        let connection = http.serve_connection(TokioIo::new(stream), service).with_upgrades();
        open.push_back(tokio::spawn(connection));
    }
}

#[cfg(test)]
mod tests {
    use axum::extract::WebSocketUpgrade;
    use axum::routing::get;
    use futures_util::{SinkExt, StreamExt};
    use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream, duplex};
    use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
    use tokio::time::{Instant, sleep, timeout};
    use tokio_tungstenite::client_async;

    use super::*;

    const HOUR: Duration = Duration::from_hours(1);

    /// A paused clock would run ahead of real sockets.
    struct Pipes(UnboundedReceiver<DuplexStream>);

    impl Listener for Pipes {
        type Io = DuplexStream;
        type Addr = ();

        async fn accept(&mut self) -> (DuplexStream, ()) {
            (self.0.recv().await.unwrap(), ())
        }

        fn local_addr(&self) -> std::io::Result<()> {
            Ok(())
        }
    }

    /// Serves an echoing WebSocket, and returns the way to connect.
    fn start() -> impl Fn() -> DuplexStream {
        let echo = async |upgrade: WebSocketUpgrade| {
            upgrade.on_upgrade(async |socket| {
                let (sink, stream) = socket.split();
                drop(stream.forward(sink).await);
            })
        };
        let (sender, receiver) = unbounded_channel();
        tokio::spawn(accept(Pipes(receiver), Router::new().route("/echo", get(echo))));
        move || {
            let (near, far) = duplex(1024);
            sender.send(far).unwrap();
            near
        }
    }

    async fn seconds_until_closed(stream: &mut DuplexStream) -> u64 {
        let started = Instant::now();
        timeout(HOUR, stream.read_to_end(&mut Vec::new())).await.unwrap().unwrap();
        started.elapsed().as_secs()
    }

    #[tokio::test(start_paused = true)]
    async fn a_connection_that_asks_for_nothing_is_closed() {
        let connect = start();
        for sent in ["", "GET / HTTP/1.1\r\n", "GET / HTTP/1.1\r\nhost: game\r\n\r\n"] {
            let mut stream = connect();
            stream.write_all(sent.as_bytes()).await.unwrap();
            assert_eq!(seconds_until_closed(&mut stream).await, 30, "{sent:?}");
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_crowd_pushes_out_the_oldest_connection_but_never_a_websocket() {
        let connect = start();
        let (mut early, _) = client_async("ws://game/echo", connect()).await.unwrap();
        let mut crowd: Vec<_> = (0..MAX_CONNECTIONS).map(|_| connect()).collect();
        let (mut late, _) = client_async("ws://game/echo", connect()).await.unwrap();
        assert_eq!(seconds_until_closed(&mut crowd[0]).await, 0);
        assert_eq!(seconds_until_closed(&mut crowd[1]).await, 30);
        sleep(HOUR).await;
        for socket in [&mut early, &mut late] {
            socket.send("there?".into()).await.unwrap();
            assert_eq!(socket.next().await.unwrap().unwrap(), "there?".into());
        }
    }
}
