//! The terminal visualizer, on a real pseudo-terminal.

use std::io::{Read, Write};
use std::sync::{Arc, Mutex};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::support::{Lab, assert_has, wait_until};

fn side(cells: u16) -> std::num::NonZero<u16> {
    cells.try_into().unwrap()
}

struct Terminal {
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    parser: Arc<Mutex<vt100::Parser>>,
    shell: Box<dyn Child + Send + Sync>,
}

impl Terminal {
    fn run(lab: &Lab, line: &str) -> Terminal {
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new("/bin/sh");
        command
            .args(["-c", &format!("{line}; stty -a | grep -o -e '-*icanon' | sed 's/.*/[&]/'; read -r _")]);
        command.cwd(lab.path(""));
        command.env("PATH", Lab::search_path());
        command.env("TERM", "xterm-256color");
        command.env_remove("NO_COLOR");
        let (parser, mut output) = (
            Arc::new(Mutex::new(vt100::Parser::new(side(24), side(80), 0))),
            pty.master.try_clone_reader().unwrap(),
        );
        let shared = Arc::clone(&parser);
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = output.read(&mut bytes) {
                shared.lock().unwrap().process(&bytes[..count]);
            }
        });
        Terminal {
            keyboard: pty.master.take_writer().unwrap(),
            master: pty.master,
            parser,
            shell: pty.slave.spawn_command(command).unwrap(),
        }
    }

    fn screen(&self) -> vt100::Screen {
        self.parser.lock().unwrap().screen().clone()
    }

    #[track_caller]
    fn expect(&mut self, keys: &str, parts: &[&str]) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        wait_until(&format!("the screen has {parts:?}"), || {
            parts.iter().all(|part| self.screen().contents().contains(part))
        });
    }

    fn resize(&self, rows: u16, cols: u16) {
        self.parser.lock().unwrap().screen_mut().set_size(side(rows), side(cols));
        self.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
    }

    fn has_colour(&self) -> bool {
        let screen = self.screen();
        let mut cells = (0..24)
            .flat_map(|row| (0..80).map(move |column| (row, column)))
            .filter_map(|(row, column)| screen.cell(row, column));
        cells.any(|cell| cell.fgcolor() != vt100::Color::Default || cell.bgcolor() != vt100::Color::Default)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.shell.kill().ok();
    }
}

#[test]
fn keys_work_while_the_log_comes_from_a_pipe() {
    let lab = Lab::with("rogue");
    lab.play("battleship --p1 './rogue chatty' --p2 './rogue segfault' --log log --seed 1");
    let mut terminal = Terminal::run(
        &lab,
        "(head -n 4 log; until [ -e more ]; do sleep 0.05; done; tail -n +5 log) | visualizer",
    );
    terminal.expect("", &["move 3/3+", "Player 2's waters", "stderr 1| turn 2"]);
    terminal.expect(" ", &["paused"]);
    lab.write("more", "");
    terminal.expect("", &["move 3/6 "]);
    terminal.expect("\x1b[D", &["move 2/6"]);
    terminal.expect("\x1b[C\x1b[C", &["move 4/6", "Player 2 fires at (1,1)"]);
    terminal.expect("+ ", &["16 moves/s"]);
    terminal.expect("G", &["Player 1 (rogue) wins", "SIGSEGV"]);
    assert!(terminal.has_colour() && terminal.screen().alternate_screen());
    let ships = |terminal: &Terminal| terminal.screen().contents().matches('#').count();
    terminal.expect("gfv", &["as player 1 sees it", "move 6/6"]);
    wait_until("the enemy's ships are hidden", || ships(&terminal) <= 17);
    terminal.resize(3, 5);
    terminal.resize(24, 60);
    terminal.expect("", &["1234567890"]);
    terminal.resize(40, 120);
    terminal.expect("", &["  9 10"]);
    terminal.expect("q", &["[icanon]"]);
    assert!(!terminal.screen().alternate_screen());
}

#[test]
fn map02_from_an_originals_log_fits_the_screen_even_when_cut_off_and_colourless() {
    let lab = Lab::with("first");
    lab.run("filler_vm -f map02 -p1 ./first -p2 ./first -s 1 | head -c 900000 > out").ok();
    let mut terminal = Terminal::run(&lab, "NO_COLOR=1 visualizer out");
    terminal.expect("", &["The log stops here", "Territory", "Piece for player"]);
    assert_has(&terminal.screen().contents(), &["O", "X", "q quit"]);
    assert!(!terminal.has_colour());
}

#[test]
fn reversi_is_a_hexagon_with_its_legal_moves_on_request() {
    let lab = Lab::new();
    lab.play("reversi --size 2 --log log");
    let mut terminal = Terminal::run(&lab, "visualizer log --speed 0.01");
    terminal.expect("", &["-2      _   _   _", " 0  _   O   _   X   _"]);
    terminal.expect("m", &["-2      _   +   _"]);
}

#[test]
fn play_prints_text_on_a_terminal() {
    let lab = Lab::new();
    Terminal::run(&lab, "referee play reversi --size 2")
        .expect("", &["Player 2 (capture-most) wins 8-4", "[icanon]"]);
}

#[test]
fn a_small_board_keeps_its_whole_title() {
    let text = Lab::new().run("referee play battleship --size 4x4 --fleet 2 | visualizer").ok();
    assert_has(&text, &["Player 1's waters", "Player 2's waters"]);
}
