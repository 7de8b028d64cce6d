//! The web server's guards. `tests/browser` drives the pages themselves.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::Value;

use crate::support::{Lab, Running, assert_has, wait_until};

struct Site {
    _referee: Running,
    host: String,
    /// Each guest's path, with its slashes.
    paths: Vec<String>,
}

impl Site {
    fn start(lab: &Lab, command: &str, guests: usize) -> Site {
        lab.write("stderr", "");
        let referee = lab.start(&format!("{command} > /dev/null 2> stderr"));
        wait_until("the addresses are printed", || {
            lab.read_so_far("stderr").matches("/\n").count() == guests
        });
        let printed = lab.read("stderr");
        let addresses = printed.lines().filter_map(|line| line.split_once("http://")?.1.split_once('/'));
        let (hosts, paths): (Vec<&str>, Vec<String>) =
            addresses.map(|(host, path)| (host, format!("/{path}"))).unzip();
        assert!(hosts[0].starts_with("127.0.0.1:"));
        Site { _referee: referee, host: hosts[0].to_owned(), paths }
    }

    /// The status and the body.
    fn send(&self, request: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let length = body.len();
        let text = format!(
            "{request} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        stream.write_all(text.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).ok();
        (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn ask(&self, guest: usize, method: &str, route: &str, body: &str) -> (u16, String) {
        self.send(&format!("{method} {}{route}", self.paths[guest]), &format!("Host: {}", self.host), body)
    }

    fn feed(&self, guest: usize) -> Value {
        serde_json::from_str(&self.ask(guest, "GET", "feed", "").1).unwrap()
    }

    /// Waits for the guest's turn, and types a move.
    fn play(&self, guest: usize, text: &str) -> String {
        wait_until("it is the guest's turn", || !self.feed(guest)["prompt"].is_null());
        self.ask(
            guest,
            "POST",
            "move",
            &format!(r#"{{"turn":{},"gesture":{{"typed":"{text}"}}}}"#, self.feed(guest)["prompt"]["turn"]),
        )
        .1
    }
}

#[test]
fn only_our_own_pages_at_the_secret_address_are_served() {
    let lab = Lab::new();
    let site = Site::start(&lab, "referee play reversi human human -graphics", 2);
    let (page, host) = (format!("GET {}", site.paths[0]), format!("Host: {}", site.host));
    assert_eq!(site.send(&page, &host, "").0, 200);
    assert_eq!(site.send(&page, "Host: rebound.example", "").0, 403);
    assert_eq!(site.send(&page, &format!("{host}\r\nOrigin: http://elsewhere.example"), "").0, 403);
    for guess in ["/", "/00000000000000000000000000000000/feed"] {
        assert_eq!(site.send(&format!("GET {guess}"), &host, "").0, 404);
    }
    assert_eq!(site.ask(0, "POST", "move", &" ".repeat(5000)).0, 413);
    assert_has(&site.play(0, "0 0 0"), &["flips nothing"]);
    assert_has(&site.ask(1, "POST", "move", r#"{"turn":1,"gesture":"ready"}"#).1, &["not your turn"]);
    assert_has(&site.ask(0, "POST", "move", r#"{"turn":9,"gesture":"ready"}"#).1, &["turn is over"]);
    assert_has(&site.ask(0, "POST", "again", r#""same""#).1, &["no such rematch"]);
    assert_eq!(["game.jsonl", "game.html"].map(|file| site.ask(0, "GET", file, "").0), [409, 409]);
    site.ask(1, "POST", "move", r#"{"turn":0,"gesture":"resign"}"#);
    wait_until("the game ends", || site.feed(0)["ending"]["winner"] == 1);
    lab.write("saved", site.ask(1, "GET", "game.jsonl", "").1).run("referee verify saved").ok();
}

#[test]
fn a_bots_stderr_is_shown_while_a_person_thinks() {
    let lab = Lab::new();
    lab.script("bot", "echo pondering >&2; cat > /dev/null");
    let _site = Site::start(&lab, "referee play reversi --p1 human --p2 ./bot --web --show-stderr", 1);
    wait_until("it is shown", || lab.read_so_far("stderr").contains("[p2] pondering"));
}

#[test]
fn a_seats_traffic_does_not_depend_on_the_opponents_secrets_until_the_end() {
    let lab = Lab::new();
    lab.write("own", "V1 D4 V3 V2 D3 V4 D2 D1")
        .write("a", "D1 D2 D3 D4 V1 V2 V3 V4")
        .write("b", "V4 V3 V2 V1 D4 D3 D2 D1");
    let fleets = ["1 1 right", "3 2 down"]
        .map(|ship| ("battleship --size 6x6 --fleet 3".to_owned(), vec!["2 2 right", ship, "6 6", "2 2"]));
    let links = ["a -ability2 LFDSP", "b -ability2 WWBBM"]
        .map(|hidden| (format!("bytebattles -link1 own -link2 {hidden}"), vec!["move a down", "move A up"]));
    for secrets in [fleets, links] {
        let [first, second] = secrets.map(|(options, moves)| {
            let site = Site::start(&lab, &format!("referee play {options} --p1 human --p2 human --web"), 2);
            (0..)
                .zip(&moves)
                .for_each(|(turn, text)| assert_eq!(site.play(turn % 2, text), r#"{"refused":null}"#));
            wait_until("it is player 1's turn", || !site.feed(0)["prompt"].is_null());
            let mut during = site.feed(0);
            during["frames"]
                .as_array_mut()
                .unwrap()
                .iter_mut()
                .for_each(|frame| frame["time_ms"] = Value::Null);
            site.ask(
                0,
                "POST",
                "move",
                &format!(r#"{{"turn":{},"gesture":"resign"}}"#, during["prompt"]["turn"]),
            );
            wait_until("the game ends", || !site.feed(0)["ending"].is_null());
            ((site.ask(0, "GET", "", ""), during), site.feed(0)["tracks"].clone())
        });
        assert_eq!(first.0, second.0);
        assert_ne!(first.1, second.1, "after the end, the secrets are shown");
    }
}

#[test]
fn the_visualizer_serves_a_pipe_live_and_explains_a_port_in_use() {
    let lab = Lab::new();
    lab.play("reversi --size 2 --log log");
    lab.run("mkfifo pipe").ok();
    let _writer =
        lab.start("sh -c 'head -n 3 log; until [ -e more ]; do sleep 0.05; done; tail -n +4 log' > pipe");
    let site = Site::start(&lab, "visualizer --web < pipe", 1);
    wait_until("two moves have come", || site.feed(0)["frames"].as_array().unwrap().len() == 3);
    lab.write("more", "");
    wait_until("the game ends", || site.feed(0)["ending"]["winner"] == 2);
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    lab.run(&format!("visualizer log --web --port {}", taken.local_addr().unwrap().port()))
        .exits(1, &["another --port"]);
}

#[test]
fn a_whole_map02_game_is_a_small_log_and_a_small_page() {
    let lab = Lab::with("first");
    lab.run("referee play filler --map map02 ./first ./first --seed 42 --log log | visualizer --html page")
        .ok();
    assert!(lab.read("log").len() < 1_000_000 && (100_000..2_000_000).contains(&lab.read("page").len()));
}
