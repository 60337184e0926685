//! The HTTP client.

use std::error::Error;
use std::net::IpAddr;
use std::sync::OnceLock;

use async_trait::async_trait;
use reqwest::redirect::Policy;
use reqwest::{Client, Method, Request, Response, Url};

const MOST_REDIRECTS: usize = 10;

/// By whether they read, and whether they go round the proxy.
static CLIENTS: [[OnceLock<reqwest::Result<Client>>; 2]; 2] =
    [const { [const { OnceLock::new() }; 2] }; 2];

fn client(reads: bool, is_direct: bool) -> reqwest::Result<Client> {
    // Only a read carries no key, and has no body that a redirect could drop.
    let redirects = Policy::custom(move |hop| {
        let stays = hop.previous().first().is_some_and(|it| it.origin() == hop.url().origin());
        let was_secure = hop.previous().iter().any(|it| it.scheme() == "https");
        let is_downgrade = was_secure && hop.url().scheme() != "https";
        let is_safe = reads && !is_downgrade || stays && matches!(hop.status().as_u16(), 307 | 308);
        if is_safe && hop.previous().len() < MOST_REDIRECTS { hop.follow() } else { hop.stop() }
    });
    let builder = Client::builder().user_agent(concat!("cogcade/", env!("CARGO_PKG_VERSION")));
    // A referer would hand a signed URL to the next host.
    let builder = builder.redirect(redirects).referer(false);
    if is_direct { builder.no_proxy() } else { builder }.build()
}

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
        let (reads, is_direct) = (request.method() == Method::GET, is_loopback(request.url()));
        let slot = &CLIENTS[usize::from(reads)][usize::from(is_direct)];
        let client = slot.get_or_init(|| client(reads, is_direct));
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
