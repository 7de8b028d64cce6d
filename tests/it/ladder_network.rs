//! A ladder's site on a network: the documented proxies and unit, and connections that say nothing.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use crate::ladder::passer;
use crate::ladder_site::{Site, with_class};
use crate::support::{Lab, assert_has, blocks_of, has, wait_until};

/// The block of docs/ladder.md that holds `word`.
fn documented(word: &str) -> String {
    blocks_of("docs/ladder.md").into_iter().map(|(_, text)| text).find(|text| text.contains(word)).unwrap()
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// Serves a ladder behind a proxy on `https://localhost`, and uses it as a browser and as a script would. `start` is given
/// the proxy's port and the site's address, and returns the command that runs the proxy.
fn use_through_proxy(start: impl Fn(&Lab, u16, &str) -> String) {
    let Some((lab, links)) = with_class() else { return };
    let port = free_port();
    let (public, ann) = (format!("https://localhost:{port}"), &links["ann"]);
    let site = Site::start(&lab, "", &format!("--jobs 1 --url {public}"));
    let _proxy =
        lab.start(&format!("{} > proxy.log 2>&1", start(&lab, port, site.url.trim_start_matches("http://"))));
    let curl = |options: &str| lab.run(&format!("curl -sk4 --noproxy '*' -b jar -c jar {options}")).stdout;
    wait_until("the proxy", || curl(&public).contains("Standings"));
    let page = curl(&format!("-L -H 'Accept: text/html' -w '\n%{{url_effective}}' {public}{ann}"));
    assert_has(&page, &["Drop your bot"]);
    lab.write("big/bot.sh", passer("x"))
        .run("head -c 15000000 /dev/urandom > big/data && tar -cf big.tar big")
        .ok();
    let own_page = page.lines().last().unwrap();
    assert_has(
        &curl(&format!("-H 'Origin: {public}' -F file=@big/bot.sh {own_page}submit")),
        &["\"version\":1"],
    );
    assert_has(&curl(&format!("-F file=@big.tar {public}{ann}/submit")), &["\"version\":2"]);
    // A proxy's error log must not hold the link either.
    drop(site);
    curl(&format!("{public}{ann}"));
    lab.run(&format!("grep -r {} *.log", &ann[3..])).exits(1, &[]);
}

#[test]
fn the_documented_caddy_file_works() {
    if has(&["caddy"]) {
        use_through_proxy(|lab, port, site| {
            let file = documented("reverse_proxy")
                .replace("ladder.example.edu", &format!("localhost:{port}"))
                .replace("127.0.0.1:8080", site);
            // These keep the test on loopback, and its certificate out of the machine's store.
            let local =
                "{\nadmin off\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1\n";
            lab.write("Caddyfile", file.replacen("{\n", local, 1));
            "env HOME=$PWD XDG_DATA_HOME=$PWD XDG_CONFIG_HOME=$PWD caddy run".to_owned()
        });
    }
}

#[test]
fn the_documented_nginx_server_works() {
    if has(&["/usr/sbin/nginx", "openssl"]) {
        use_through_proxy(|lab, port, site| {
            let here = lab.path("").display().to_string();
            let server = documented("proxy_pass")
                .replace("listen 443", &format!("listen 127.0.0.1:{port}"))
                .replace("127.0.0.1:8080", site);
            let server = server.replace("/etc/ssl/ladder/", &here).replace("ladder.example.edu", "localhost");
            let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
                .map(|kind| format!("{kind}_temp_path {here}{kind};"))
                .concat();
            let logs = format!("access_log {here}access.log; error_log {here}error.log;");
            lab.write("nginx.conf", format!("daemon off; master_process off; pid {here}pid; events {{}} http {{ {logs} {folders} {server} }}"));
            lab.run("openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out certificate.pem").ok();
            format!("/usr/sbin/nginx -e stderr -c {here}nginx.conf")
        });
    }
}

#[test]
fn a_rust_upload_builds_with_the_documented_units_path() {
    let Some((lab, links)) = with_class() else { return };
    let unit = documented("[Service]");
    let path = unit.lines().find_map(|line| line.strip_prefix("Environment=PATH=")).unwrap();
    let rustc = lab.run("dirname $(command -v rustc)").ok();
    let referee = env!("CARGO_BIN_EXE_referee");
    assert_has(path, &["/home/ladder/.cargo/bin"]);
    let path = path.replace("/home/ladder/.cargo/bin", rustc.trim());
    lab.run("referee new reversi --lang rust ann").ok();
    let site = Site::start(&lab, &format!("PATH={path}:$(dirname {referee});"), "--jobs 1");
    site.curl(&format!("{}/submit", links["ann"]), "-F file=@ann/bot.rs");
    site.wait_for_rating("ann");
}

#[test]
fn connections_that_fall_silent_are_closed() {
    let Some((lab, links)) = with_class() else { return };
    lab.run("referee ladder retire league builtin:random builtin:capture-most").ok();
    let site = Site::start(&lab, "", "");
    let host = site.url.trim_start_matches("http://");
    let post = |path: String| {
        format!(
            "POST {path} HTTP/1.1\r\nHost: {host}\r\nContent-Type: multipart/form-data; boundary=x\r\nContent-Length: 99\r\n\r\n--x"
        )
    };
    let beginnings = [
        String::new(),
        "GET / HTTP/1.1\r\nHo".to_owned(),
        format!("GET / HTTP/1.1\r\nHost: {host}\r\n\r\n"),
        post(format!("{}/submit", links["ann"])),
        post(format!("{}/pause", links["teacher"])),
    ];
    let connections = beginnings.each_ref().map(|beginning| {
        let mut connection = TcpStream::connect(host).unwrap();
        connection.write_all(beginning.as_bytes()).unwrap();
        connection.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        connection
    });
    for (mut connection, beginning) in connections.into_iter().zip(&beginnings) {
        assert!(connection.read_to_end(&mut Vec::new()).is_ok(), "it is still open after {beginning:?}");
    }
}
