//! The guards and the advice of `slidebox serve`. The page itself is tested in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::{Value, json};

use crate::support::spawn;

struct Server(Child, String);

const ROUTES: [&str; 5] = ["/api/show", "/api/play", "/api/verify", "/api/solve", "/api/hint"];
const LANE: &str = "start:\na....\ngoal:\n....a";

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

    /// The status, and the last line of the answer.
    fn post(&self, route: &str, body: &Value) -> (u16, Value) {
        let (status, reader) = self.send(&format!("POST {route}"), "Host: localhost", &body.to_string());
        let line = reader.lines().map(Result::unwrap).filter(|line| line.starts_with('{')).last().unwrap();
        (status, serde_json::from_str(&line).unwrap())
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
    let endless = [(); 2].map(|()| ask("POST /api/solve", slidebox_core::builtin::text("climb-24").unwrap()));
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
        ("POST /page/open", "xy\nz", format!("name its format. {lists}")),
        ("POST /page/open", "2 3\n0 0 1 0", "a second file. Edit lets you set the goal.".to_owned()),
        ("POST /api/show", "xy\nz", "name its format with the field `format`".to_owned()),
    ] {
        let source = json!({"board": board});
        let body = if request == "POST /page/open" { json!({"source": source}) } else { source };
        let (_, mut reader) = server.send(request, "Host: localhost", &body.to_string());
        let mut answer = String::new();
        reader.read_to_string(&mut answer).unwrap();
        assert!(answer.contains(&advice), "{answer}");
    }
}

#[test]
fn every_route_refuses_an_unknown_field_or_a_wrong_value_by_name() {
    let server = Server::start();
    for (field, value, words) in [
        ("metrik", json!("steps"), "unknown field `metrik`"),
        ("tile_goal", json!("blank_frist"), "tile_goal: "),
        ("metric", json!("leaps"), "metric: "),
        ("format", json!("tile"), "format: "),
        ("max_slide", json!(0), "max_slide: "),
        ("moves", json!("1:R"), "moves: "),
        ("pair", json!("yes"), "pair: "),
        ("pair", json!(true), "choose one"),
    ] {
        let mut request = json!({"board": "1 0 2\n3 4 5\n6 7 8", "tile_goal": "blank-first"});
        request[field] = value;
        let pages = [
            ("/page/open", json!({"source": request})),
            ("/page/view", json!({"game": request, "ahead": [], "solutions": [], "hinted": false})),
        ];
        for (route, body) in ROUTES.map(|route| (route, request.clone())).into_iter().chain(pages) {
            let (status, answer) = server.post(route, &body);
            assert!(
                status == 400 && answer["message"].as_str().unwrap().contains(words),
                "{route}: {answer}"
            );
        }
    }
    assert_eq!(server.post("/api/solve?metric=steps", &json!({"board": LANE})).0, 400);
}

#[test]
fn every_route_heeds_the_cap_on_slides_and_says_what_it_assumed() {
    let server = Server::start();
    let capped = json!({"board": LANE, "metric": "slides", "max_slide": 2});
    assert_eq!(server.post("/api/solve", &capped).1["length"], 2);
    assert_eq!(server.post("/api/hint", &capped).1["moves_left"], 2);
    for route in ROUTES {
        let (_, answer) = server.post(route, &capped);
        assert_eq!([&answer["metric"], &answer["max_slide"]], [&json!("slides"), &json!(2)], "{route}");
        let (_, answer) = server.post(route, &json!({"board": "1 0 2\n3 4 5\n6 7 8"}));
        assert!(answer["note"].as_str().unwrap().contains("`tile_goal: \"blank-first\"`"), "{route}");
    }
}

#[test]
fn a_search_with_nothing_to_solve_is_refused() {
    let server = Server::start();
    for route in ["/api/solve", "/api/hint"] {
        let (status, answer) = server.post(route, &json!({"board": "start:\na."}));
        assert_eq!((status, &answer["status"]), (400, &json!("error")), "{route}");
    }
}

/// A test cannot make a container, but its limit and this one come through the same budget.
#[test]
#[cfg(target_os = "linux")]
fn its_searches_together_keep_to_the_memory_that_the_process_may_have() {
    let child = crate::support::shell(r#"ulimit -d 1000000; exec "$S" serve --port 0 --json"#);
    let mut server = Server(child, String::new());
    let line = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let memory = serde_json::from_str::<Value>(&line).unwrap()["memory"].as_u64().unwrap();
    assert!((1..300_000_000).contains(&memory), "{memory}");
}
