//! The `file` and `http(s)` addresses of the platform's contract.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use bytes::Bytes;
use reqwest::header::{CONTENT_TYPE, HeaderValue};
use reqwest::{Method, Request, Response, Url};
use tokio::time::{sleep, timeout};

use crate::file;
use crate::http::{self, Network, Transport};

const READ_TIME: Duration = Duration::from_secs(30);
const WRITE_TIME: Duration = Duration::from_secs(60);
const RETRY_WAITS: [Duration; 3] =
    [Duration::from_millis(500), Duration::from_secs(1), Duration::from_secs(2)];

#[derive(Clone, PartialEq, Eq)]
pub enum Uri {
    File(PathBuf),
    Http(Url),
}

impl Uri {
    /// A `file://`, `http://` or `https://` address, or a bare path.
    pub fn parse(text: &str) -> Result<Uri, String> {
        let Some((scheme, rest)) = text.split_once("://") else {
            return Ok(Uri::File(text.into()));
        };
        match scheme.to_ascii_lowercase().as_str() {
            "file" => {
                let path =
                    rest.strip_prefix("localhost").filter(|it| it.starts_with('/')).unwrap_or(rest);
                Ok(Uri::File(
                    percent_encoding::percent_decode_str(path).decode_utf8_lossy().as_ref().into(),
                ))
            }
            "http" | "https" => {
                Url::parse(text).map(Uri::Http).map_err(|why| format!("not a URL: {why}"))
            }
            _ => Err(format!("only file, http and https addresses are known, not {scheme:?}")),
        }
    }

    pub async fn read(&self, limit: usize) -> Result<Vec<u8>, String> {
        let url = match self {
            Uri::File(path) => return file::read(path, limit),
            Uri::Http(url) => url,
        };
        let fetch = async {
            let response =
                with_retries(|| Network.send(Request::new(Method::GET, url.clone()))).await?;
            http::body(response, limit).await
        };
        let fetched = timeout(READ_TIME, fetch).await.unwrap_or_else(|_| Err("timed out".into()));
        fetched.map_err(|why| format!("cannot read {self}: {why}"))
    }

    /// Writes a whole artifact. All but the bytes matter only over HTTP.
    pub async fn write(
        &self,
        transport: &dyn Transport,
        bytes: Bytes,
        method: Method,
        content_type: &'static str,
    ) -> Result<(), String> {
        let url = match self {
            Uri::File(path) => return file::write(path, &bytes),
            Uri::Http(url) => url,
        };
        let upload = || {
            let mut request = Request::new(method.clone(), url.clone());
            request.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
            *request.body_mut() = Some(bytes.clone().into());
            *request.timeout_mut() = Some(WRITE_TIME);
            transport.send(request)
        };
        with_retries(upload).await.map(drop).map_err(|why| format!("cannot write {self}: {why}"))
    }
}

/// The first successful response, trying again after a failure that may pass.
async fn with_retries<F>(mut send: impl FnMut() -> F) -> Result<Response, String>
where
    F: Future<Output = Result<Response, String>>,
{
    let mut waits = RETRY_WAITS.into_iter();
    loop {
        let (why, may_pass) = match send().await {
            Ok(response) if response.status().is_success() => return Ok(response),
            Ok(response) => {
                let status = response.status();
                (format!("HTTP {status}"), matches!(status.as_u16(), 429 | 500 | 502..=504))
            }
            Err(why) => (why, true),
        };
        sleep(waits.next().filter(|_| may_pass).ok_or(why)?).await;
    }
}

/// Shows a URL's origin alone: the rest may be a signature.
impl fmt::Display for Uri {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Uri::File(path) => path.display().fmt(f),
            Uri::Http(url) => write!(f, "{}/...", url.origin().ascii_serialization()),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use async_trait::async_trait;
    use tokio::time::Instant;

    use super::*;

    /// Answers every request with one status, and notes when it came.
    struct Store(u16, Mutex<Vec<Instant>>);

    #[async_trait]
    impl Transport for Store {
        async fn send(&self, _: Request) -> Result<Response, String> {
            self.1.lock().unwrap().push(Instant::now());
            Ok(::http::Response::builder().status(self.0).body("").unwrap().into())
        }
    }

    #[test]
    fn addresses_parse_and_show_no_secret() {
        let shown = |text| Uri::parse(text).map(|uri| uri.to_string());
        assert_eq!(shown("file:///a%20b/c").unwrap(), "/a b/c");
        assert_eq!(shown("out/100%").unwrap(), "out/100%");
        assert_eq!(
            shown("https://me:pw@example.com/key?sig=1").unwrap(),
            "https://example.com/..."
        );
        assert!(shown("s3://bucket/key").is_err());
    }

    #[tokio::test(start_paused = true)]
    async fn only_a_failure_that_may_pass_is_tried_again() {
        let uri = Uri::parse("http://store.invalid/results").unwrap();
        for (statuses, succeeds, tries_ms) in [
            (&[200, 201, 204][..], true, &[0][..]),
            (&[302, 400, 403, 404, 501], false, &[0]),
            (&[429, 500, 502, 503, 504], false, &[0, 500, 1500, 3500]),
        ] {
            for &status in statuses {
                let (store, started) = (Store(status, Mutex::default()), Instant::now());
                let written = uri.write(&store, Bytes::new(), Method::PUT, "text/plain").await;
                let tries = store.1.into_inner().unwrap().into_iter();
                let tries: Vec<_> = tries.map(|at| (at - started).as_millis()).collect();
                assert_eq!((written.is_ok(), &*tries), (succeeds, tries_ms), "{status}");
            }
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_silent_server_has_thirty_seconds_for_a_read_and_sixty_for_each_write() {
        let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let uri = Uri::parse(&format!("http://{}/", silent.local_addr().unwrap())).unwrap();
        let (started, hour) = (Instant::now(), Duration::from_hours(1));
        let read = timeout(hour, uri.read(1)).await.unwrap();
        assert!(read.unwrap_err().contains("timed out"));
        assert_eq!(started.elapsed().as_secs(), 30);

        let started = Instant::now();
        let write = uri.write(&Network, Bytes::new(), Method::PUT, "text/plain");
        assert!(timeout(hour, write).await.unwrap().unwrap_err().contains("timed out"));
        assert_eq!(started.elapsed().as_millis(), 4 * 60_000 + 3500);
    }
}
