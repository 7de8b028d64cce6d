//! Playing any list of games, on this machine's cores or on other hosts.

mod bundle;
mod hosts;
mod local;
mod progress;
mod runner;
mod settings;

pub use bundle::play_shipped;
pub use hosts::{SHARD_COMMAND, read_host_list};
pub use local::on_each_job;
pub use progress::Progress;
pub use runner::Runner;
pub use settings::{KeepLogs, Machines};
