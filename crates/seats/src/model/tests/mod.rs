//! Models behind a scripted transport, on a paused clock.

mod requests;
mod responses;
mod trouble;

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use cogcade_io::env::Environment;
use cogcade_io::http::Transport;
use reqwest::{Request, Response};

use super::{Client, Model, Providers};

/// How long an answer takes, and its status and body. Status 0 is a broken connection.
type Answer = (Duration, u16, String);

struct Scripted<F>(F);

#[async_trait]
impl<F: Fn(&Request) -> Answer + Send + Sync> Transport for Scripted<F> {
    async fn send(&self, request: Request) -> Result<Response, String> {
        let (latency, status, body) = self.0(&request);
        tokio::time::sleep(latency).await;
        let response = http::Response::builder().status(status).body(body);
        Ok(response.or(Err("connection refused"))?.into())
    }
}

/// `variables` are written as `NAME=VALUE NAME=VALUE`.
async fn providers(variables: &str) -> Option<Providers> {
    let variable = |name: &str| {
        let mut pairs = variables.split(' ').filter_map(|it| it.split_once('='));
        pairs.find(|it| it.0 == name).map(|it| it.1.to_owned())
    };
    Providers::find(&Environment(&variable)).await.unwrap()
}

async fn find(
    mut client: Client,
    variables: &str,
    name: Option<&str>,
    answer: impl Fn(&Request) -> Answer + Send + Sync + 'static,
) -> Result<Model, String> {
    client.transport = Box::new(Scripted(answer));
    Model::find(Arc::new(client), &providers(variables).await.unwrap(), name, "").await
}
