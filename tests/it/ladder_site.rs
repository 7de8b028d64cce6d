//! `referee ladder serve`, through curl.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Value, json};

use crate::ladder::{INIT, passer, row_of};
use crate::support::{Lab, Running, assert_has, has, wait_until};

pub struct Site<'a> {
    lab: &'a Lab,
    pub url: String,
    server: Running,
}

/// A ladder whose public pages show ids, and the links of `ann`, `bob`, `gone` and `teacher`.
pub fn with_class() -> Option<(Lab, BTreeMap<String, String>)> {
    with_roster(&format!("{INIT} --public-names ids"), "\u{feff}name;ID\r\nA;ann\r\nB;bob\r\nG;gone\r\n")
}

/// The ladder that the command `init` makes, with the links of the roster's students and of `teacher`.
pub fn with_roster(init: &str, roster: &str) -> Option<(Lab, BTreeMap<String, String>)> {
    let lab = Lab::new();
    if !has(&["curl"]) || !lab.has_sandbox() {
        return None;
    }
    lab.write("class.csv", roster).run(init).ok();
    let rows = lab.run("referee ladder invite league class.csv").ok();
    let cells = rows.lines().skip(1).map(|row| row.split(',').map(str::to_owned).collect::<Vec<_>>());
    let mut links: BTreeMap<String, String> =
        cells.map(|cells| (cells[0].clone(), cells[1].clone())).collect();
    links.insert("teacher".into(), lab.run("referee ladder invite league --teacher").ok().trim().into());
    Some((lab, links))
}

impl Site<'_> {
    /// `before` is shell to run first.
    pub fn start<'a>(lab: &'a Lab, before: &str, options: &str) -> Site<'a> {
        lab.write("said", "");
        let server = lab.start(&format!(
            "sh -c \"{before} exec referee ladder serve league --port 0 {options}\" 2> said"
        ));
        wait_until("the server", || lab.read_so_far("said").contains("/\n"));
        let url = lab
            .read("said")
            .split_whitespace()
            .find(|word| word.starts_with("http"))
            .unwrap()
            .trim_end_matches('/')
            .to_owned();
        Site { lab, url, server }
    }

    /// The status, and the body.
    pub fn curl(&self, path: &str, options: &str) -> (u16, String) {
        let said = self
            .lab
            .run(&format!("curl -s --noproxy '*' -w '%{{http_code}}' {options} '{}{path}'", self.url))
            .stdout;
        let (body, status) = said.split_at(said.len() - 3);
        (status.parse().unwrap(), body.to_owned())
    }

    pub fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.curl(path, "").1).unwrap()
    }

    pub fn post(&self, path: &str, body: Value) -> u16 {
        self.curl(path, &format!("-d '{body}'")).0
    }

    pub fn upload(&self, link: &str, name: &str, text: impl AsRef<[u8]>) -> (u16, String) {
        self.lab.write(name, text);
        self.curl(&format!("{link}/submit"), &format!("-F 'file=@{name}'"))
    }

    pub fn wait_for_rating(&self, id: &str) {
        wait_until("a rating", || row_of(&self.json("/api/standings"), id)["elo"].is_number());
    }
}

#[test]
fn every_route_shows_each_viewer_only_what_is_theirs() {
    let Some((lab, links)) = with_class() else { return };
    let site = Site::start(&lab, "", "");
    let (ann, bob) = (&links["ann"], &links["bob"]);
    let snoop = format!("cat {0}/ladder.sqlite {0}/versions/* >&2\n", lab.path("league").display());
    site.upload(ann, "ann.sh", passer("ANNS_STDERR"));
    site.upload(bob, "bob.sh", passer("BOBS_STDERR").replace("while", &format!("{snoop}while")));
    site.upload(ann, "<b>x.c", "int main(void) {\nANNS_SOURCE <script>\n}");
    ["ann", "bob"].iter().for_each(|id| site.wait_for_rating(id));
    assert_eq!(site.post(&format!("{ann}/challenge"), json!({"opponent": "bob"})), 200);
    let unrated = || {
        site.json("/api/entries/ann")["games"]
            .as_array()
            .unwrap()
            .iter()
            .find(|game| game["rated"] == false)
            .cloned()
    };
    wait_until("the unrated game, and the build", || {
        unrated().is_some() && site.json(&format!("{ann}/api/me"))["versions"][0]["status"] == "failed"
    });
    let game = format!("/games/{}", unrated().unwrap()["game"]);
    lab.run("referee ladder invite league --revoke gone").ok();

    // The statuses for a visitor, ann, bob and the teacher.
    let (all, teacher, students) = ([200; 4], [403, 403, 403, 200], [403, 200, 200, 403]);
    let send = |body: &str| format!("-H 'Content-Type: application/json' -d '{body}'");
    let routes = [
        ("/".to_owned(), String::new(), all),
        ("/standings".into(), String::new(), all),
        ("/entries/ann".into(), String::new(), all),
        ("/entries/gone".into(), String::new(), [404, 404, 404, 200]),
        ("/entries/ann/versions/1".into(), String::new(), [403, 200, 403, 200]),
        (game.clone(), String::new(), all),
        (format!("{game}/log"), String::new(), all),
        ("/projector".into(), String::new(), all),
        ("/game".into(), String::new(), all),
        ("/protocol".into(), String::new(), all),
        ("/notes".into(), String::new(), [404; 4]),
        ("/starters/python.zip".into(), String::new(), all),
        ("/starters/cobol.zip".into(), String::new(), [404; 4]),
        ("/game-files.zip".into(), String::new(), [403, 404, 404, 404]),
        ("/seasons/1".into(), String::new(), all),
        ("/api/seasons/1".into(), String::new(), all),
        ("/seasons/2".into(), String::new(), [404; 4]),
        ("/entries/ann/games?show=losses&page=2".into(), String::new(), all),
        ("/api/entries/ann/games?show=unrated".into(), String::new(), all),
        ("/entries/gone/games".into(), String::new(), [404, 404, 404, 200]),
        ("/games/abc".into(), String::new(), [404; 4]),
        ("/go-back".into(), send(r#"{"version": 1}"#), students),
        ("/deadline".into(), send(r#"{"deadline": null, "id": "ann"}"#), teacher),
        ("/api/ladder".into(), String::new(), all),
        ("/api/standings".into(), String::new(), all),
        ("/api/entries/ann".into(), String::new(), all),
        ("/api/me".into(), String::new(), students),
        ("/api/queue".into(), String::new(), teacher),
        ("/standings.csv".into(), String::new(), teacher),
        ("/pause".into(), send(r#"{"paused": false}"#), teacher),
        ("/deadline".into(), send(r#"{"deadline": null}"#), teacher),
        ("/challenge".into(), send(r#"{"opponent": "builtin:random"}"#), students),
        ("/submit".into(), "-F file=@class.csv".into(), students),
        ("/../ladder.sqlite".into(), "--path-as-is".into(), [404; 4]),
    ];
    let viewers = ["", ann, bob, &links["teacher"]];
    let mut seen = [const { String::new() }; 4];
    for (path, options, statuses) in &routes {
        for (viewer, link) in viewers.iter().enumerate() {
            let (status, body) = site.curl(&format!("{link}{path}"), &format!("-i {options}"));
            assert_eq!(status, statuses[viewer], "{path} as viewer {viewer}: {body}");
            assert_has(&body, &["referrer-policy: no-referrer"]);
            seen[viewer] += &body;
        }
        assert_eq!(site.curl(&format!("{}{path}", links["gone"]), options).0, 404, "{path}");
    }
    let who_saw = |text: &str| seen.each_ref().map(|pages| pages.contains(text));
    assert_eq!([who_saw("ANNS_STDERR"), who_saw("ANNS_SOURCE")], [[false, true, false, true]; 2]);
    assert_eq!(who_saw("BOBS_STDERR"), [false, false, true, true]);
    assert_eq!([who_saw("SQLite format"), who_saw(&links["gone"])], [[false; 4]; 2]);
    assert_eq!(
        [who_saw(&ann[3..]), who_saw(&links["teacher"][3..])],
        [[false, true, false, false], [false, false, false, true]]
    );
    assert!(!seen[0].contains(lab.path("league").to_str().unwrap()));
    assert_eq!([who_saw("gridref/builds"), who_saw("Cannot parse")], [[false; 4]; 2]);
    let page = site.curl(ann, "").1;
    assert!(page.contains("ANNS_SOURCE &lt;script&gt;") && !page.contains("<b>x"), "{page}");
    lab.write("public.jsonl", site.curl(&format!("{game}/log"), "").1)
        .run("referee verify public.jsonl")
        .ok();
    lab.run(&format!("grep -rqa {} league said", &ann[3..])).exits(1, &[]);
    for header in ["Host: elsewhere.example", "Origin: http://elsewhere.example"] {
        assert_eq!(site.curl(ann, &format!("-H '{header}'")).0, 403);
    }
}

#[test]
fn a_browser_exchanges_its_link_for_a_cookie() {
    let Some((lab, links)) = with_class() else { return };
    let site = Site::start(&lab, "", "");
    let (ann, teacher) = (&links["ann"], &links["teacher"]);
    let open = |link: &str| {
        let (status, answer) = site.curl(link, "-i -H 'Accept: text/html' -b jar -c jar");
        assert_eq!(status, 303);
        assert_has(&answer, &["HttpOnly", "SameSite=Lax"]);
        answer.lines().find_map(|line| line.strip_prefix("location: ")).unwrap().to_owned()
    };
    let (own_page, teachers_page) = (open(ann), open(teacher));
    assert_eq!(open(&format!("{ann}/standings")), format!("{own_page}standings"));
    for (link, page, title) in [(ann, &own_page, "Drop your bot"), (teacher, &teachers_page, "Queue")] {
        let (text, secret) = (site.curl(page, "-b jar").1, &link[3..]);
        assert!(text.contains(title) && !text.contains(secret) && !page.contains(secret), "{text}");
        assert!(!site.curl(link, "").1.contains(secret));
        assert_eq!(site.curl(page, "").0, 403);
    }
    let anns_cookie = format!("-H 'Cookie: theme=é; gridref_link={}'", &ann[3..]);
    assert_eq!([&own_page, &teachers_page].map(|page| site.curl(page, &anns_cookie).0), [200, 403]);
    assert_eq!(site.curl("/api/me", &anns_cookie).0, 403);
    lab.write("bot.sh", passer("x"));
    let submit = |origin: &str| {
        site.curl(&format!("{own_page}submit"), &format!("-b jar -F file=@bot.sh -H 'Origin: {origin}'")).0
    };
    assert_eq!([submit("http://elsewhere.example"), submit(&site.url)], [403, 200]);
    lab.run("referee ladder invite league --revoke ann").ok();
    assert_eq!(site.curl(&own_page, "-b jar").0, 404);
}

#[test]
fn limits_a_deadline_and_a_pause_hold() {
    let Some((lab, links)) = with_class() else { return };
    let site = Site::start(
        &lab,
        "",
        "--max-upload 1kB --max-storage 400B --uploads-per-hour 5 --url https://ladder.example",
    );
    let (ann, teacher) = (&links["ann"], &links["teacher"]);
    assert_eq!(site.curl(ann, "-H 'Host: ladder.example' -H 'Origin: https://ladder.example'").0, 200);
    assert_has(&site.curl(ann, "-i").1, &["; Secure"]);
    assert_eq!(site.post(&format!("{teacher}/pause"), json!({"paused": true})), 200);
    assert_eq!([2000, 200_000].map(|bytes| site.upload(ann, "big.sh", "#".repeat(bytes)).0), [413; 2]);
    assert_eq!(site.curl(&format!("{ann}/submit"), "-d file=x").0, 400);
    let (status, refusal) = site.curl(&format!("{teacher}/pause"), &format!("-d {}", "x".repeat(5000)));
    assert_eq!(status, 413);
    assert_has(&refusal, &["\"error\"", "at most 4096 bytes of JSON"]);
    assert_has(&site.upload(ann, "torn.zip", "PK").1, &["\"failed\"", "torn.zip"]);
    assert_eq!(
        ["a", "b", "c", "d"].map(|word| site.upload(ann, "bot.sh", passer(word)).0),
        [200, 200, 413, 429]
    );
    wait_until("its check", || row_of(&site.json("/api/standings"), "ann")["version"] == 3);
    std::thread::sleep(Duration::from_secs(1));
    assert_eq!(row_of(&site.json("/api/standings"), "ann")["games"], 0);
    assert_has(&site.upload(&links["bob"], "bot.py", "").1, &["is empty"]);
    assert_has(
        &site.curl(&format!("{teacher}/standings.csv"), "").1,
        &[",ann,3,", ",playing,", "\n,bob,,,,,,,,not submitted"],
    );
    lab.run("referee ladder export league --out final").exits(0, &["left out: bob, gone"]);
    site.post(&format!("{teacher}/deadline"), json!({"deadline": 1}));
    assert_has(&site.upload(&links["bob"], "bot.sh", passer("a")).1, &["deadline has passed"]);
    site.post(&format!("{teacher}/pause"), json!({"paused": false}));
    site.wait_for_rating("ann");

    site.post(&format!("{teacher}/pause"), json!({"paused": true}));
    drop(site);
    let before = assert_adds_up(&lab);
    lab.run("referee ladder run league --games 2").ok();
    assert_eq!(assert_adds_up(&lab), before + 2);
    let _site = Site::start(&lab, "", "");
    assert_has(&lab.read("said"), &["Play is paused"]);
}

#[test]
fn a_visitors_copy_of_a_log_has_every_move_and_verifies() {
    // Battleship's placements hold words, and 42's Filler reads `8 2SECRET` as a move.
    for (game, player, shown) in
        [("battleship --map pond", "builtin:hunter", "sunk"), ("filler --map map00", "wordy", "placed")]
    {
        let lab = Lab::with("first");
        if !has(&["curl"]) || !lab.has_sandbox() {
            return;
        }
        lab.write("wordy/bot.sh", "./first | sed -u 's/$/SECRET/'")
            .write("wordy/bot.toml", "command = 'sh bot.sh'");
        lab.run(&format!("cp first wordy && referee ladder init league {game} && referee ladder add league {player} --id ann")).ok();
        let site = Site::start(&lab, "", "--jobs 1");
        site.wait_for_rating("ann");
        let number = site.json("/api/entries/ann")["games"][0]["game"].clone();
        let public = site.curl(&format!("/games/{number}/log"), "").1;
        assert_eq!(lab.read(&format!("league/logs/{number}.jsonl")).contains("SECRET"), player == "wordy");
        assert!(public.contains(shown) && !public.contains("SECRET"), "{public}");
        lab.write("public.jsonl", public).run("referee verify public.jsonl").ok();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn it_is_not_served_without_the_sandbox() {
    let lab = Lab::new();
    lab.run(INIT).ok();
    lab.run("cc -shared -fPIC -o kernel.so \"$PROJECT/tests/players/older_kernel.c\" -ldl").ok();
    lab.run("LD_PRELOAD=./kernel.so LANDLOCK_ABI=0 timeout 60 referee ladder serve league --port 0")
        .exits(1, &["only with the whole sandbox: this machine cannot confine files"]);
}

pub fn assert_adds_up(lab: &Lab) -> u32 {
    let database = rusqlite::Connection::open(lab.path("league/ladder.sqlite")).unwrap();
    let number = |sql: &str| database.query_row(sql, [], |row| row.get::<_, u32>(0)).unwrap();
    let games =
        number("SELECT count(*) FROM games WHERE kind = 'rated' AND season = (SELECT season FROM ladder)");
    assert_eq!(
        [number("SELECT games FROM ladder"), number("SELECT sum(games) / 2 FROM versions")],
        [games; 2]
    );
    let bytes_of_logs = ["ladder", "entries", "games"].map(|table| {
        number(&format!("SELECT total(log_bytes) + 0 = (SELECT total(log_bytes) FROM seats) FROM {table}"))
    });
    assert_eq!(bytes_of_logs, [1; 3]);
    assert_eq!(number("SELECT coalesce(sum(wins + draws + losses), 0) FROM meetings"), 2 * games);
    assert_eq!(number("SELECT integrity_check = 'ok' FROM pragma_integrity_check"), 1);
    games
}

/// Each is the word that an upload holds, and the version that it was told it had.
fn assert_kept(site: &Site, link: &str, acknowledged: &[(String, String)]) {
    for (word, receipt) in acknowledged {
        let version = &serde_json::from_str::<Value>(receipt).unwrap()["version"];
        site.curl(&format!("{link}/entries/ann/versions/{version}"), "-o kept.tar.gz");
        assert_eq!(site.lab.run("tar -xOzf kept.tar.gz").ok(), passer(word));
    }
}

#[test]
fn fifty_kills_under_load_lose_nothing() {
    let Some((lab, links)) = with_class() else { return };
    let (mut acknowledged, mut counted) = (Vec::new(), 0);
    for kill in 0..50_u64 {
        let mut site = Site::start(&lab, "", "");
        let uploads = std::thread::scope(|scope| {
            let uploading = scope.spawn(|| {
                let words = (0..).map(|number| format!("kill{kill}upload{number}"));
                let receipts = words.map(|word| (site.upload(&links["ann"], "bot.sh", passer(&word)), word));
                receipts
                    .take_while(|((status, _), _)| *status == 200)
                    .map(|((_, receipt), word)| (word, receipt))
                    .collect::<Vec<_>>()
            });
            std::thread::sleep(Duration::from_millis(kill * 7919 % 400));
            let page = site.curl("/", "").1;
            let before_count = page.split(" game").find(|text| text.contains("id=\"state\"")).unwrap();
            counted = before_count.rsplit('>').next().unwrap().parse::<u64>().unwrap();
            site.server.signal("KILL");
            uploading.join().unwrap()
        });
        site.server.wait();
        acknowledged.extend(uploads.into_iter().filter(|(_, receipt)| receipt.ends_with('}')));
        assert!(u64::from(assert_adds_up(&lab)) >= counted);
    }
    assert!(counted > 20 && acknowledged.len() > 20, "{counted} games, {} uploads", acknowledged.len());
    let site = Site::start(&lab, "", "");
    assert_kept(&site, &links["ann"], &acknowledged);
    let versions = site.json(&format!("{}/api/me", links["ann"]))["versions"].as_array().unwrap().len();
    assert!((acknowledged.len()..=acknowledged.len() + 50).contains(&versions));
}

#[test]
fn a_disk_that_takes_no_more_refuses_uploads_and_loses_nothing() {
    let Some((lab, links)) = with_class() else { return };
    let site = Site::start(&lab, "trap '' XFSZ; ulimit -S -f 800;", "--uploads-per-hour 1000");
    let mut acknowledged = Vec::new();
    let refusal = (0..1000).find_map(|number| {
        let word = format!("upload{number}");
        let (status, said) = site.upload(&links["ann"], "bot.sh", passer(&word));
        acknowledged.extend((status == 200).then(|| (word, said.clone())));
        (status != 200).then_some(said)
    });
    assert_has(&refusal.unwrap(), &["nothing was stored"]);
    assert_eq!(site.curl("/", "").0, 200);
    drop(site);
    assert_adds_up(&lab);
    let site = Site::start(&lab, "", "");
    assert_kept(&site, &links["ann"], &acknowledged);
    assert_eq!(site.upload(&links["bob"], "bot.sh", passer("later")).0, 200);
    site.wait_for_rating("bob");
}
