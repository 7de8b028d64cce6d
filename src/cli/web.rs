//! The options and announcements that `referee play --web` and `visualizer --web` share.

use std::io::{self, IsTerminal, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;

use anyhow::Result;

use super::diagnostics::Stderr;
use crate::visualizer::SharedTimeline;
use crate::visualizer::web::{Guest, Server};

#[derive(clap::Args)]
pub struct WebArgs {
    /// Show the game in a browser; people play there too
    #[arg(long, alias = "graphics", help_heading = "Browser")]
    pub web: bool,
    /// The port to serve on [default: a free one]
    #[arg(long, value_name = "N", help_heading = "Browser")]
    port: Option<u16>,
    /// The address to serve on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "IP", default_value_t = Ipv4Addr::LOCALHOST.into(), help_heading = "Browser")]
    bind: IpAddr,
}

impl WebArgs {
    /// Starts the server and prints each guest's address.
    pub fn serve(&self, timeline: SharedTimeline, guests: Vec<Guest>) -> Result<Arc<Server>> {
        let server = Server::start(SocketAddr::new(self.bind, self.port.unwrap_or(0)), timeline, guests)?;
        let addresses = server.addresses();
        for (seat, address) in &addresses {
            let who = seat.map_or("Watch".to_owned(), |seat| format!("Player {seat}, play"));
            writeln!(Stderr, "{who} at {address}")?;
        }
        let has_desktop = cfg!(target_os = "macos")
            || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
        if let ([(_, address)], true) = (&addresses[..], has_desktop && io::stderr().is_terminal()) {
            // The address has been printed, so it does not matter if the browser fails to open.
            open::that_detached(address).ok();
        }
        Ok(server)
    }
}
