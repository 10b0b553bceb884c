//! The guards and the advice of `slidebox serve`. The page itself is tested in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::json;

use crate::support::spawn;

struct Server(Child, String);

impl Server {
    fn start() -> Self {
        let mut child = spawn("serve --port 0 --json --timeout 600");
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let address = line.split('/').nth(2).unwrap().to_owned();
        assert!(address.starts_with("127.0.0.1:"));
        Self(child, address)
    }

    /// Sends a request, and returns the status and the open connection.
    fn send(&self, request: &str, headers: &str, body: &str) -> (u16, BufReader<TcpStream>) {
        let mut stream = TcpStream::connect(&self.1).unwrap();
        let head = format!(
            "{request} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        stream.write_all((head + body).as_bytes()).unwrap();
        let mut reader = BufReader::new(stream);
        let mut line = String::new();
        reader.read_line(&mut line).unwrap();
        (line.split(' ').nth(1).unwrap().parse().unwrap(), reader)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn only_its_own_page_and_its_own_files_are_served() {
    let server = Server::start();
    for (request, headers, status) in [
        ("GET /", "Host: localhost:1", 200),
        ("GET /", "Host: [::1]:1\r\nOrigin: http://[::1]:1", 200),
        ("GET /", "Host: localhost.example", 403),
        ("GET /", "Host: localhost:1\r\nOrigin: http://localhost:2", 403),
        ("POST /api/show", "Host: localhost\r\nOrigin: null", 403),
        ("GET /../Cargo.toml", "Host: localhost", 404),
        ("POST /api/show", "Host: localhost", 400),
        ("GET /api/show", "Host: localhost", 404),
        ("GET /absent", "Host: localhost.example", 403),
    ] {
        assert_eq!(server.send(request, headers, "").0, status, "{request} {headers}");
    }
    assert_eq!(server.send("POST /api/show", "Host: localhost", &" ".repeat((2 << 20) + 1)).0, 413);
}

#[test]
fn searches_are_few_and_stop_when_their_clients_go() {
    let server = Server::start();
    let ask = |route: &str, board: &str| {
        server.send(route, "Host: localhost", &json!({"board": board}).to_string())
    };
    let endless =
        [(); 2].map(|()| ask("POST /api/solve", include_str!("../../../core/boards/climb-24.board")));
    assert_eq!((endless[0].0, endless[1].0, ask("POST /api/hint", "1A9BF0C00").0), (200, 200, 429));
    drop(endless);
    let mut tries = (0..3000).map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        ask("POST /api/hint", "1A9BF0C00")
    });
    let mut answer = String::new();
    tries.find(|(status, _)| *status == 200).unwrap().1.read_to_string(&mut answer).unwrap();
    assert!(answer.contains("\"moves_left\":81"), "{answer}");
}

#[test]
fn advice_names_a_control_of_the_page_or_a_field_of_the_request() {
    let server = Server::start();
    let lists = "The choices under “Open or paste” give another reading.\"";
    for (request, board, advice) in [
        ("POST /page/open", "1 0 2\n3 4 5\n6 7 8", format!("the blank last. {lists}")),
        ("POST /page/open", "ab\nab", format!("name its format. {lists}")),
        ("POST /page/open", "2 3\n0 0 1 0", "a second file. Edit lets you set the goal.".to_owned()),
        ("POST /api/show", "ab\nab", "name its format with the field `format`".to_owned()),
    ] {
        let (_, mut reader) = server.send(request, "Host: localhost", &json!({"board": board}).to_string());
        let mut answer = String::new();
        reader.read_to_string(&mut answer).unwrap();
        assert!(answer.contains(&advice), "{answer}");
    }
}
