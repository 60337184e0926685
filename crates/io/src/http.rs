//! The HTTP client.

use std::error::Error;
use std::net::IpAddr;
use std::sync::LazyLock;

use async_trait::async_trait;
use reqwest::redirect::Policy;
use reqwest::{Client, ClientBuilder, Request, Response, Url};

fn builder() -> ClientBuilder {
    // A redirect must not carry a key to another host.
    let same_origin = Policy::custom(|hop| {
        let stays = hop.previous().first().is_some_and(|it| it.origin() == hop.url().origin());
        if stays && hop.previous().len() < 10 { hop.follow() } else { hop.stop() }
    });
    Client::builder()
        .user_agent(concat!("cogcade/", env!("CARGO_PKG_VERSION")))
        .redirect(same_origin)
}

static PROXIED: LazyLock<reqwest::Result<Client>> = LazyLock::new(|| builder().build());
static DIRECT: LazyLock<reqwest::Result<Client>> = LazyLock::new(|| builder().no_proxy().build());

fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

/// Carries a request to its server.
#[async_trait]
pub trait Transport: Send + Sync {
    async fn send(&self, request: Request) -> Result<Response, String>;
}

/// Goes through the environment's proxy, unless the server is on this machine.
pub struct Network;

#[async_trait]
impl Transport for Network {
    async fn send(&self, request: Request) -> Result<Response, String> {
        let client = if is_loopback(request.url()) { &DIRECT } else { &PROXIED };
        let client = client.as_ref().map_err(|error| format!("cannot set up HTTP: {error}"))?;
        client.execute(request).await.map_err(describe)
    }
}

/// A response's body, unless it is over the limit.
pub async fn body(mut response: Response, limit: usize) -> Result<Vec<u8>, String> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(describe)? {
        if body.len() + chunk.len() > limit {
            return Err(format!("the response is over the limit of {} KiB", limit / 1024));
        }
        body.extend(chunk);
    }
    Ok(body)
}

/// The error and its causes, without the URL, whose query may be a signature.
fn describe(error: reqwest::Error) -> String {
    let error = error.without_url();
    let chain = std::iter::successors(Some(&error as &dyn Error), |&it| it.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machine_bypasses_the_proxy() {
        for (host, bypasses) in [
            ("localhost", true),
            ("127.0.0.2:9100", true),
            ("[::1]", true),
            ("localhost.invalid", false),
            ("192.0.2.1", false),
        ] {
            assert_eq!(
                is_loopback(&format!("https://{host}").parse().unwrap()),
                bypasses,
                "{host}"
            );
        }
    }
}
