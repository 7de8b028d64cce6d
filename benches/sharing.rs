//! What slow entries cost the quick ones on a ladder with two jobs.
//!
//! `cargo bench --bench sharing`

mod support;

use std::fs;
use std::time::{Duration, Instant};

use support::server::Server;
use support::{REFEREE, enter_scratch, output};

const QUICK_ENTRIES: usize = 26;
const SLOW_ENTRIES: usize = 3;
/// The two ladders take turns, because the machine's speed drifts. Together, their stretches end before either settles.
const STRETCHES: u32 = 4;
const STRETCH_LASTS: Duration = Duration::from_secs(12);
/// Computes for 0.9 s before it passes on each reply of the quick player.
const SLOW_DOWN: &str = "import sys, time
for line in sys.stdin:
    until = time.monotonic() + 0.9
    while time.monotonic() < until: pass
    print(line, end='', flush=True)";

fn main() {
    let _scratch = enter_scratch();
    output(&format!("{REFEREE} new filler --lang python quick"));
    output("cp -r quick slow");
    fs::write("slow/slow_down.py", SLOW_DOWN).unwrap();
    fs::write("slow/run.sh", "python3 bot.py | python3 slow_down.py").unwrap();
    fs::write("slow/bot.toml", "command = 'sh run.sh'").unwrap();
    output("cp -r quick builder");
    fs::write(
        "builder/bot.toml",
        "command = 'python3 bot.py'\nbuild = 'timeout 295 sh -c \"while :; do :; done\"; true'",
    )
    .unwrap();
    output(&format!("{REFEREE} ladder init alone filler --map map01 --time 1"));
    for entry in 0..QUICK_ENTRIES {
        output(&format!("{REFEREE} ladder add alone quick --id quick{entry}"));
    }
    output(&format!("{REFEREE} ladder backup alone --out crowded"));

    let crowded = Server::start("crowded --jobs 2");
    let began = Instant::now();
    let slow: Vec<String> =
        (0..SLOW_ENTRIES).map(|entry| upload(&crowded, &format!("slow{entry}"), "slow")).collect();
    upload(&crowded, "builder", "builder");
    println!("A quick upload right behind all four slow ones: {:.1?}", first_rating(&crowded, "early"));
    for link in &slow {
        let version = || crowded.json(&format!("{link}/api/me"))["versions"][0].clone();
        wait_until(|| version()["status"] == "playing" || version()["status"] == "failed");
        assert_eq!(version()["status"], "playing", "{}", version());
    }
    println!("The slow entries are all admitted after {:.0?}", began.elapsed());
    println!("A quick upload while they play: {:.1?}", first_rating(&crowded, "late"));

    crowded.freeze("STOP");
    let alone = Server::start("alone --jobs 2");
    // New versions are paired differently, so both ladders start the comparison with as many games behind them.
    let played = games_of_quick_entries("crowded");
    wait_until(|| games_of_quick_entries("alone") >= played);
    alone.freeze("STOP");
    let mut games = [0, 0];
    for _ in 0..STRETCHES {
        for (server, (games, folder)) in
            [&alone, &crowded].into_iter().zip(games.iter_mut().zip(["alone", "crowded"]))
        {
            let before = games_of_quick_entries(folder);
            server.freeze("CONT");
            std::thread::sleep(STRETCH_LASTS);
            server.freeze("STOP");
            *games += games_of_quick_entries(folder) - before;
        }
    }
    let [alone_games, crowded_games] = games.map(f64::from);
    println!(
        "The quick entries' games: {alone_games} alone, and {crowded_games} beside the slow ones, which is {:.0}%",
        100.0 * crowded_games / alone_games
    );
    [alone, crowded].iter().for_each(|server| server.freeze("CONT"));
}

fn wait_until(holds: impl Fn() -> bool) {
    while !holds() {
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// Uploads a folder as a new student, and returns their link.
fn upload(server: &Server, id: &str, folder: &str) -> String {
    let row = output(&format!("{REFEREE} ladder invite crowded --id {id}"));
    let link = row.trim().rsplit(',').next().unwrap();
    output(&format!("tar -czf bot.tar.gz {folder}"));
    output(&format!("curl -s --noproxy * -F file=@bot.tar.gz http://{}{link}/submit", server.host));
    link.to_owned()
}

fn first_rating(server: &Server, id: &str) -> Duration {
    let began = Instant::now();
    let link = upload(server, id, "quick");
    wait_until(|| server.json(&format!("{link}/api/me"))["standing"]["elo"].is_number());
    began.elapsed()
}

fn games_of_quick_entries(folder: &str) -> u32 {
    let sql = "SELECT sum(games) FROM versions JOIN entries ON entries.key = entry WHERE id LIKE 'quick%'";
    rusqlite::Connection::open(format!("{folder}/ladder.sqlite"))
        .unwrap()
        .query_row(sql, [], |row| row.get(0))
        .unwrap()
}
