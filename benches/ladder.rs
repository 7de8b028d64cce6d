//! A ladder's site at the size of a large school, its rate of games, and the wait for a first rating.
//!
//! `cargo bench --bench ladder`

mod support;

use std::time::{Duration, Instant};

use rusqlite::Connection;
use support::server::Server;
use support::{REFEREE, enter_scratch, memory_mib, output, seconds};

const ENTRIES: usize = 500;
const CLIENTS: usize = 50;
const LOAD_LASTS: Duration = Duration::from_secs(10);
/// The ladder's rate is timed in stretches. Together they are long enough to hold the usual share of fits.
const STRETCHES: u32 = 6;
const STRETCH_LASTS: Duration = Duration::from_secs(12);

/// Gives each entry ten versions, the last of them with its real files, and a million games between near rivals.
/// The last versions keep only about 60 games each, so that they have not settled and there is more to play.
const MAKE_LARGE: &str = "
    BEGIN;
    CREATE TEMP TABLE n AS WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 999999) SELECT i FROM n;
    INSERT INTO entries (key, id) SELECT 1000 + i, 'student' || i FROM n WHERE i < 500;
    INSERT INTO versions (key, entry, number, content, bytes, name, handed_in_at, sequence, status, predecessor)
        SELECT 10000 + i, 1000 + i / 10, 1 + i % 10, iif(i % 10 = 9, (SELECT content FROM versions WHERE bytes > 0), i), 1, 'bot.zip', 0, i,
               'ready', iif(i % 10 = 0, NULL, 9999 + i) FROM n WHERE i < 5000;
    UPDATE entries SET current = 10009 + (key - 1000) * 10 WHERE key >= 1000;
    CREATE TEMP TABLE played AS SELECT i + 1 AS key, 10000 + i % 5000 AS first, 10000 + (i + 10 + abs(random()) % 400) % 5000 AS second,
        1 + abs(random()) % 2 AS winner, i % 11 = 0 AS has_log FROM n;
    UPDATE played SET first = first - (first % 10 = 9), second = second - (second % 10 = 9) WHERE key > 150000;
    INSERT INTO games (key, played_at, kind, digest, log_bytes) SELECT key, 0, 'rated', key, iif(has_log, 0, NULL) FROM played;
    INSERT INTO seats SELECT key, i + 1, iif(i, second, first), 1 + (winner != i + 1), 1, NULL, has_log, 0
        FROM played, (SELECT 0 AS i UNION SELECT 1) ORDER BY 1, 2;
    INSERT INTO encounters SELECT min(first, second), max(first, second), '', sum((winner = 1) = (first < second)), 0,
        sum((winner = 1) != (first < second)), 0, 0, 0, 1 FROM played GROUP BY 1, 2;
    UPDATE versions SET games = 60, sound_turns = 60 WHERE key >= 10000;
    INSERT INTO history SELECT key, 1, i + 1, key + i, 1000 + i, 50 FROM versions, n WHERE key >= 10000 AND i < 15;
    UPDATE ladder SET games = 1000000;
    COMMIT;";

fn main() {
    let _scratch = enter_scratch();
    for folder in ["large", "idle"] {
        output(&format!("{REFEREE} ladder init {folder} filler"));
        output(&format!("{REFEREE} ladder add {folder} ./first"));
    }
    output(&format!("{REFEREE} ladder retire large builtin:random builtin:heatmap builtin:champion"));
    Connection::open("large/ladder.sqlite").unwrap().execute_batch(MAKE_LARGE).unwrap();
    println!(
        "The first fit of a million games: {:.1} s",
        seconds(&format!("{REFEREE} ladder run large --games 0"))
    );
    output(&format!("{REFEREE} ladder export idle --out copy"));
    let server = Server::start("large");
    while server.games() < 1_000_100.0 {
        std::thread::sleep(Duration::from_millis(100));
    }
    measure_rate(&server);
    assert!(server.json("/api/standings")[ENTRIES / 2]["settled"] == false, "the ladder went idle");
    for pause in [2000, 0].map(Duration::from_millis) {
        measure_pages(&server, pause);
    }
    let [peak] = memory_mib(server.process.id(), ["VmHWM:"]);
    println!("The server's peak: {:.0} MiB", peak.unwrap());
    drop(server);
    wait_for_first_rating();
}

/// The machine's speed drifts, so the server and a tournament take turns.
fn measure_rate(server: &Server) {
    let (before, mut usual) = (server.games(), 0.0);
    for _ in 0..STRETCHES {
        std::thread::sleep(STRETCH_LASTS);
        server.signal("STOP");
        usual += tournament_rate() / f64::from(STRETCHES);
        server.signal("CONT");
    }
    let rate = (server.games() - before) / (STRETCHES * STRETCH_LASTS).as_secs_f64();
    println!("Games a second: {rate:.0}, which is {:.0}% of a tournament's", 100.0 * rate / usual);
}

fn tournament_rate() -> f64 {
    const GAMES: u32 = 2000;
    std::fs::remove_dir_all("cup").ok();
    let players = "copy/first copy/first";
    f64::from(GAMES)
        / seconds(&format!("{REFEREE} tournament filler {players} --rounds {} --out cup -q", GAMES / 2))
}

/// Each client asks for the standings and for an entry's page by turns. A page that is open asks every 2 s.
fn measure_pages(server: &Server, pause: Duration) {
    let began = Instant::now();
    let client = |number: usize| {
        std::thread::sleep(pause.mul_f64(number as f64 / CLIENTS as f64));
        let visit = |turn: usize| {
            let entry = format!("/entries/student{}", (number * 37 + turn * 11) % ENTRIES);
            let asked = Instant::now();
            server.get(if (number + turn).is_multiple_of(2) { "/" } else { &entry });
            let took = asked.elapsed();
            std::thread::sleep(pause);
            took
        };
        (0..).take_while(|_| began.elapsed() < LOAD_LASTS).map(visit).collect::<Vec<_>>()
    };
    let mut times: Vec<Duration> = std::thread::scope(|scope| {
        let clients: Vec<_> = (0..CLIENTS).map(|number| scope.spawn(move || client(number))).collect();
        clients.into_iter().flat_map(|client| client.join().unwrap()).collect()
    });
    times.sort();
    let [median, worst] = [50, 99].map(|percent| times[times.len() * percent / 100]);
    println!(
        "{CLIENTS} clients that pause for {pause:?}: {} pages, median {median:.1?}, 99th percentile {worst:.1?}",
        times.len()
    );
}

fn wait_for_first_rating() {
    output(&format!("{REFEREE} ladder run idle"));
    output(&format!("{REFEREE} new filler --lang python snake"));
    let link = output(&format!("{REFEREE} ladder invite idle --id snake"));
    let link = link.trim().rsplit(',').next().unwrap();
    let (server, began) = (Server::start("idle"), Instant::now());
    output(&format!("curl -s --noproxy * -F file=@snake/bot.py http://{}{link}/submit", server.host));
    while !server.json(&format!("{link}/api/me"))["standing"]["elo"].is_number() {
        std::thread::sleep(Duration::from_millis(100));
    }
    println!("A Python upload's first rating: {:.1?}", began.elapsed());
}
