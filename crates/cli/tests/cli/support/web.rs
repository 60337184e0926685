//! A scripted HTTP server on loopback, which can play a model.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    pub url: String,
    headers: Vec<Header>,
    pub body: Vec<u8>,
}

/// A status and a body. A 429 says to try again in 20 ms.
pub type Answer = (u16, String);

pub struct Scripted {
    pub url: String,
    server: Arc<Server>,
    requests: Arc<Mutex<Vec<Request>>>,
    /// The answer to a request for the list of models, which is neither scripted nor counted.
    model_list: Arc<Mutex<Answer>>,
}

impl Scripted {
    /// `answer` gets each request and the number of those before it, on a thread of its own. The body
    /// of a redirect is its address.
    pub fn start(answer: impl Fn(&Request, usize) -> Answer + Send + Sync + 'static) -> Scripted {
        Scripted::with_bytes(move |request, count| {
            let (status, body) = answer(request, count);
            (status, body.into())
        })
    }

    /// A store that holds one file.
    pub fn serving(file: Vec<u8>) -> Scripted {
        Scripted::with_bytes(move |_, _| (200, file.clone()))
    }

    fn with_bytes(
        answer: impl Fn(&Request, usize) -> (u16, Vec<u8>) + Send + Sync + 'static,
    ) -> Scripted {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let (requests, answer) = (Arc::new(Mutex::new(Vec::new())), Arc::new(answer));
        let model_list = Arc::new(Mutex::new((404, String::new())));
        let scripted = Scripted {
            url: format!("http://{}", server.server_addr()),
            server: server.clone(),
            requests: requests.clone(),
            model_list: model_list.clone(),
        };
        std::thread::spawn(move || {
            for mut incoming in server.incoming_requests() {
                if incoming.url().ends_with("/models") {
                    let (status, body) = model_list.lock().unwrap().clone();
                    incoming.respond(Response::from_string(body).with_status_code(status)).unwrap();
                    continue;
                }
                let count = requests.lock().unwrap().len();
                let (method, url) = (incoming.method().to_string(), incoming.url().to_owned());
                let mut request =
                    Request { method, url, headers: incoming.headers().to_vec(), body: Vec::new() };
                incoming.as_reader().read_to_end(&mut request.body).unwrap();
                requests.lock().unwrap().push(request.clone());
                let answer = answer.clone();
                std::thread::spawn(move || {
                    let (status, body) = answer(&request, count);
                    let headers =
                        ["retry-after-ms: 20", "connection: close"].map(|it| it.parse().unwrap());
                    let [retry, close]: [Header; 2] = headers;
                    let location = Header::from_bytes("location", &*body);
                    let mut response = Response::from_data(&*body).with_status_code(status);
                    if (300..400).contains(&status) {
                        response.add_header(location.unwrap());
                    }
                    // The caller may have given up waiting.
                    let _ = incoming.respond(response.with_header(retry).with_header(close));
                });
            }
        });
        scripted
    }

    /// A model that always gives the briefing's example reply.
    pub fn model() -> Scripted {
        Scripted::start(|request, _| request.reply(&request.example()))
    }

    /// From now on it says that it runs this model.
    pub fn load(&self, name: &str) {
        *self.model_list.lock().unwrap() = (200, json!({ "data": [{ "id": name }] }).to_string());
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

impl Drop for Scripted {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl Request {
    pub fn header(&self, name: &'static str) -> Option<&str> {
        self.headers.iter().find(|it| it.field.equiv(name)).map(|it| it.value.as_str())
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    /// The user's message.
    pub fn user(&self) -> String {
        self.json()["messages"].as_array().unwrap().last().unwrap()["content"]
            .as_str()
            .unwrap()
            .into()
    }

    /// The example reply on the briefing's last line.
    pub fn example(&self) -> String {
        let body = self.json();
        let system = [&body["system"], &body["system"][0]["text"], &body["messages"][0]["content"]];
        let system = system.into_iter().find_map(Value::as_str).unwrap();
        system.trim_end().lines().last().unwrap().into()
    }

    /// A model's message, in the form of the API that was called.
    pub fn reply(&self, text: &str) -> Answer {
        let body = if self.url.ends_with("/chat/completions") {
            let usage = json!({ "prompt_tokens": 100, "completion_tokens": 10 });
            json!({ "choices": [{ "message": { "content": text }, "finish_reason": "stop" }], "usage": usage })
        } else {
            let usage = json!({ "input_tokens": 100, "output_tokens": 10 });
            json!({ "content": [{ "type": "text", "text": text }], "stop_reason": "end_turn", "usage": usage })
        };
        (200, body.to_string())
    }
}
