//! A server on a free loopback port, and clients for it. The load benchmark uses them too.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Message, WebSocket};

/// Only a broken server takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Server {
    pub process: Child,
    pub address: String,
    pub data: TempDir,
}

impl Server {
    pub fn start(flags: &[&str]) -> Self {
        let data = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let (process, address) = launch(command(&data).args(flags));
        Self { process, address, data }
    }

    /// As `kill -9` does.
    pub fn kill(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }

    pub fn restart(&mut self, flags: &[&str]) {
        self.restart_as(command(&self.data).args(flags));
    }

    pub fn restart_as(&mut self, command: &mut Command) {
        self.kill();
        (self.process, self.address) = launch(command);
    }

    pub fn file(&self, id: &str) -> PathBuf {
        self.data.path().join(format!("{id}.game"))
    }

    pub fn stream(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        stream
    }

    /// The status and the body of the answer.
    pub fn http(&self, request: &str, headers: &str, body: impl AsRef<[u8]>) -> (u16, String) {
        let body = body.as_ref();
        let (mut stream, mut answer, length) = (self.stream(), String::new(), body.len());
        let fixed = format!("Connection: close\r\nContent-Length: {length}");
        let text = format!("{request} HTTP/1.1\r\n{fixed}\r\n{headers}\r\n\r\n");
        stream.write_all(&[text.as_bytes(), body].concat()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    pub fn get(&self, path: &str) -> String {
        self.http(&format!("GET {path}"), &format!("Host: {}", self.address), "").1
    }

    pub fn post(&self, path: &str, body: Value) -> Value {
        self.call(&format!("POST {path}"), body)
    }

    pub fn call(&self, request: &str, body: Value) -> Value {
        let headers = format!("Host: {}\r\nContent-Type: application/json", self.address);
        let (status, answer) = self.http(request, &headers, body.to_string());
        let answer: Value = serde_json::from_str(&answer).unwrap();
        assert_eq!(status == 200, answer["type"] != "refused", "{status} {answer}");
        answer
    }

    /// A game between two people: its id, and White's and Black's tokens.
    pub fn pair(&self, mut terms: Value) -> (String, [Value; 2]) {
        terms["opponent"] = "friend".into();
        let white = self.post("/api/games", terms);
        let id = white["id"].as_str().unwrap_or_else(|| panic!("{white}"));
        let guest = json!({ "invitation": white["invitation"] });
        let black = self.post(&format!("/api/games/{id}/join"), guest);
        (id.into(), [white["token"].clone(), black["token"].clone()])
    }

    pub fn socket(&self, path: &str) -> Client {
        let address = format!("ws://{}{path}", self.address);
        let config = Some(WebSocketConfig::default().read_buffer_size(4096));
        let opened = tungstenite::client::client_with_config(address, self.stream(), config);
        Client { socket: opened.unwrap().0, state: Value::Null }
    }

    /// A socket that has said hello. A null token watches.
    pub fn hello(&self, id: &str, token: &Value) -> Client {
        let mut client = self.socket(&format!("/api/games/{id}/socket"));
        client.send(json!({ "type": "hello", "token": token }));
        client
    }

    pub fn enter(&self, id: &str, token: &Value) -> Client {
        let mut client = self.hello(id, token);
        client.until(|state| !state.is_null());
        client
    }

    pub fn seat(&self, id: &str, tokens: &[Value; 2]) -> [Client; 2] {
        tokens.each_ref().map(|token| self.enter(id, token))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

pub fn command(data: &TempDir) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tabiya"));
    command.args(["serve", "--port", "0", "--data"]).arg(data.path());
    command
}

fn launch(command: &mut Command) -> (Child, String) {
    let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
    let address = line.strip_prefix("http://").expect("the server prints its address");
    (process, address.trim_end().trim_end_matches('/').into())
}

pub struct Client {
    pub socket: WebSocket<TcpStream>,
    /// The last one that was read.
    pub state: Value,
}

impl Client {
    pub fn send(&mut self, message: Value) {
        self.socket.send(Message::text(message.to_string())).unwrap();
    }

    pub fn send_move(&mut self, text: &str) {
        self.send(json!({ "type": "move", "move": text }));
    }

    /// Reads until a message is the one wanted.
    pub fn find(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        let started = Instant::now();
        while started.elapsed() < PATIENCE {
            let Message::Text(text) = self.socket.read().unwrap() else { continue };
            let message: Value = serde_json::from_str(&text).unwrap();
            if message["type"] == "state" {
                self.state = message.clone();
            }
            if wanted(&message) {
                return message;
            }
            assert_ne!(message["type"], "refused", "{message}");
        }
        panic!("nothing came after {}", self.state);
    }

    pub fn until(&mut self, wanted: impl Fn(&Value) -> bool) -> &Value {
        if self.state.is_null() || !wanted(&self.state) {
            self.find(|message| message["type"] == "state" && wanted(message));
        }
        &self.state
    }

    pub fn until_ply(&mut self, ply: usize) -> &Value {
        self.until(|state| state["moves"].as_array().unwrap().len() == ply)
    }

    pub fn outcome(&mut self) -> Value {
        self.until(|state| !state["outcome"].is_null())["outcome"]["text"].clone()
    }

    pub fn refusal(&mut self) -> Value {
        self.find(|message| message["type"] == "refused")
    }

    /// The code that a message is refused with.
    pub fn refused(&mut self, message: Value) -> Value {
        self.send(message);
        self.refusal()["code"].clone()
    }
}

/// Plays moves in turn, and waits until both sides have seen each.
pub fn play(players: &mut [Client; 2], moves: &str) {
    for text in moves.split_whitespace() {
        let ply = players[0].state["moves"].as_array().unwrap().len();
        players[ply % 2].send_move(text);
        players[ply % 2].until_ply(ply + 1);
        players[1 - ply % 2].until_ply(ply + 1);
    }
}

/// Tries until something that the server does in its own time has happened.
pub fn eventually(mut done: impl FnMut() -> bool) {
    let started = Instant::now();
    while !done() {
        assert!(started.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}
