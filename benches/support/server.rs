//! A ladder's site, for a benchmark to ask.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use super::{REFEREE, command, output};

pub struct Server {
    pub process: Child,
    pub host: String,
}

impl Server {
    pub fn start(arguments: &str) -> Server {
        let mut process = command(&format!("{REFEREE} ladder serve {arguments} --port 0"))
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(process.stderr.take().unwrap()).lines().map_while(Result::ok);
        let host = lines
            .find_map(|line| Some(line.split_once("http://")?.1.trim_end_matches('/').to_owned()))
            .unwrap();
        std::thread::spawn(move || lines.for_each(drop));
        Server { process, host }
    }

    pub fn get(&self, path: &str) -> String {
        let (mut stream, mut response) = (TcpStream::connect(&self.host).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.0\r\nHost: {}\r\n\r\n", self.host).unwrap();
        stream.read_to_string(&mut response).unwrap();
        assert!(response.starts_with("HTTP/1.0 200"), "{response}");
        response.split_once("\r\n\r\n").unwrap().1.to_owned()
    }

    pub fn json(&self, path: &str) -> serde_json::Value {
        serde_json::from_str(&self.get(path)).unwrap()
    }

    pub fn games(&self) -> f64 {
        self.json("/api/ladder")["games"].as_f64().unwrap()
    }

    /// Sends `STOP` or `CONT` to the server and to the builds that it runs. A player stops by itself, at its next prompt.
    pub fn freeze(&self, name: &str) {
        self.signal(name);
        let listed = output("ps -eo pid=,ppid=,args=");
        let mut family = vec![self.process.id().to_string()];
        for line in listed.lines() {
            let mut words = line.split_whitespace();
            let (pid, parent) = (words.next().unwrap(), words.next().unwrap());
            if family.iter().any(|known| known == parent) {
                family.push(pid.to_owned());
                if line.contains("while :") {
                    command(&format!("kill -{name} {pid}")).status().ok();
                }
            }
        }
    }

    pub fn signal(&self, name: &str) {
        command(&format!("kill -{name} {}", self.process.id())).status().ok();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.signal("TERM");
        self.signal("CONT");
        self.process.wait().ok();
    }
}
