//! `--hosts`, through GNU parallel and two ssh servers that the test starts on loopback.

use std::net::TcpListener;

use crate::support::{Lab, Running, has, is_running, wait_until};
use crate::tournament::outcome;

/// The server, and its line for the list of hosts. Its sessions have a home of their own.
fn host(lab: &Lab, name: &str) -> (Running, String) {
    let (here, home) = (lab.path("").display().to_string(), lab.path(name).display().to_string());
    lab.script(&format!("{name}/enter"), &format!("echo $PPID >> {home}/sessions; cd {home}; HOME={home} HOST={name} exec sh -c \"$SSH_ORIGINAL_COMMAND\""));
    let config = format!(
        "ListenAddress 127.0.0.1\nHostKey {here}key\nAuthorizedKeysFile {here}key.pub\nStrictModes no\nPidFile none\n\
         PasswordAuthentication no\nKbdInteractiveAuthentication no\nUsePAM yes\nForceCommand {home}/enter\n"
    );
    lab.write(&format!("{name}/config"), config);
    // Another test may take a free port before sshd does, and sshd then exits.
    let try_a_port = |_| {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut server = lab.start(&format!("/usr/sbin/sshd -D -p {port} -f {home}/config -E {home}/log"));
        let is_listening = || {
            lab.read_so_far(&format!("{name}/log")).contains(&format!("listening on 127.0.0.1 port {port}"))
        };
        wait_until("sshd listens or exits", || is_listening() || server.0.try_wait().unwrap().is_some());
        is_listening().then_some((server, port))
    };
    let (server, port) =
        (0..5).find_map(try_a_port).unwrap_or_else(|| panic!("{}", lab.read(&format!("{name}/log"))));
    let options = "-F /dev/null -o BatchMode=yes -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o LogLevel=error";
    (server, format!("1/ssh {options} -i {here}key -p {port} 127.0.0.1\r\n"))
}

#[test]
fn a_host_lost_mid_run_changes_nothing() {
    if !has(&["parallel", "rsync", "ssh-keygen", "/usr/sbin/sshd"]) {
        return;
    }
    // Run by root, sshd needs this folder, which only its service would create.
    std::fs::create_dir_all("/run/sshd").ok();
    let lab = Lab::new();
    lab.run("ssh-keygen -q -t ed25519 -N '' -f key && referee new filler --lang c bots/folder").ok();
    // On the second host this player waits, so that the host is sure to be lost in mid-game.
    let stall = format!("[ \"$HOST\" = doomed ] && touch {} && sleep 30", lab.path("stalled").display());
    lab.script("bare", &format!("{stall}; echo 99 99; cat > /dev/null"))
        .write("map", "O...........\n............\n...........X\n");
    let ((_steady, first), (doomed, second)) = (host(&lab, "steady"), host(&lab, "doomed"));
    lab.write("hosts", format!("\u{feff}# the lab\r\n{second}{first}"));
    let bare = lab.path("bare").display().to_string();
    let command = format!(
        "referee tournament filler bots/folder {bare} 'sh bare' builtin:random --map map --seed 3 --system swiss --time 60 --sandbox=off"
    );
    lab.run(&format!("{command} --out local")).ok();

    let mut referee = lab.start(&format!("{command} --out remote --hosts hosts > stdout 2> stderr"));
    wait_until("the doomed host is playing", || {
        lab.path("stalled").exists() || referee.0.try_wait().unwrap().is_some()
    });
    drop(doomed);
    lab.run("kill -KILL $(tail -n 1 doomed/sessions)");
    assert!(referee.wait().success() && lab.path("stalled").exists(), "{}", lab.read("stderr"));
    assert_eq!(outcome(&lab, "remote"), outcome(&lab, "local"));
    lab.run("referee verify remote/logs/2-000004.jsonl").ok();
}

#[test]
fn a_signal_stops_the_hosts_and_every_form_of_line_gets_our_options() {
    if !has(&["parallel", "rsync", "ssh-keygen", "/usr/sbin/sshd"]) {
        return;
    }
    std::fs::create_dir_all("/run/sshd").ok();
    let lab = Lab::new();
    lab.run("ssh-keygen -q -t ed25519 -N '' -f key").ok();
    let (_server, line) = host(&lab, "lab");
    lab.write("hosts", line)
        .script("slow", &format!("echo $$ >> {}; exec sleep 100", lab.path("pids").display()));
    let mut referee = lab.start(
        "referee tournament reversi ./slow builtin:random --time 100 --sandbox=off --out out --hosts hosts 2> stderr",
    );
    wait_until("the host is playing", || lab.read_so_far("pids").ends_with('\n'));
    let key = lab.path("key").display().to_string();
    lab.run(&format!("ps -ww -o args= -C ssh | grep -F {key} | grep -q ServerAliveInterval")).ok();
    referee.signal("TERM");
    referee.wait();
    wait_until("the host has stopped", || !lab.read("pids").lines().any(is_running));
}

#[test]
fn this_machine_can_be_a_host_and_a_missing_tool_is_named() {
    if !has(&["parallel", "rsync"]) {
        return;
    }
    let lab = Lab::new();
    let command = "referee tournament reversi builtin:corners builtin:random --size 2 --hosts hosts --out";
    lab.write("hosts", ":\n").run(&format!("HOME=$PWD env -u SHELL {command} here")).ok();
    assert_eq!(outcome(&lab, "here").1.len(), 2);
    lab.script("other/parallel", "echo 'parallel: invalid option' >&2; exit 1");
    lab.run(&format!("PATH=$PWD/other:$PATH {command} none")).exits(1, &["moreutils"]);
    // In place of ssh, this runs the command on a machine that has only a shell.
    lab.script("bare", "shift; [ \"$1\" = -- ] && shift; PATH=/none exec /bin/sh -c \"$*\"");
    lab.write("hosts", format!("1/{} lab", lab.path("bare").display()));
    lab.run(&format!("HOME=$PWD {command} none")).exits(1, &["has no perl"]);
}
