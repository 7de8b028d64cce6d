//! The ladder's present setup, which `ladder set` may change while the site runs.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::ladder::contest::zipped;
use crate::ladder::{GameSetup, Ladder};
use crate::pages::ladder::Machine;
use crate::text::lock;

/// How long the list of installed languages and packages is kept before they are asked again.
const MACHINE_CACHE_TIME: Duration = Duration::from_secs(300);

/// Loads the ladder's game, as the command that serves it is to play it.
pub type LoadSetup = Box<dyn Fn(&Ladder) -> Result<GameSetup> + Send + Sync>;

pub struct Setups {
    load: LoadSetup,
    cores: usize,
    present: Mutex<Arc<GameSetup>>,
    machine: Mutex<Option<(Instant, Machine)>>,
    /// The game's files, and the revision of the settings that they were collected for.
    game_files: Mutex<Option<(u32, GameFiles)>>,
}

/// The files that a student needs at home, besides their bot.
#[derive(Clone)]
pub enum GameFiles {
    NoneNeeded,
    Zip(Arc<[u8]>),
    /// The rules are needed, and the site cannot give them.
    Withheld,
}

impl Setups {
    /// `cores` is the number of cores that one game has.
    pub fn new(ladder: &Ladder, load: LoadSetup, cores: usize) -> Result<Setups> {
        let present = Mutex::new(Arc::new(load(ladder)?));
        Ok(Setups { load, cores, present, machine: Mutex::default(), game_files: Mutex::default() })
    }

    pub fn present(&self, ladder: &Ladder) -> Result<Arc<GameSetup>> {
        let mut present = lock(&self.present);
        if present.settings.revision != ladder.store.revision()? {
            *present = Arc::new((self.load)(ladder)?);
        }
        Ok(Arc::clone(&present))
    }

    pub fn machine(&self, setup: &GameSetup) -> Result<Machine> {
        let mut kept = lock(&self.machine);
        match kept.as_ref().filter(|(made, _)| made.elapsed() < MACHINE_CACHE_TIME) {
            Some((_, machine)) => Ok(machine.clone()),
            None => Ok(kept.insert((Instant::now(), setup.describe_machine(self.cores)?)).1.clone()),
        }
    }

    pub fn game_files(&self, ladder: &Ladder, setup: &GameSetup) -> Result<GameFiles> {
        let mut kept = lock(&self.game_files);
        if let Some((_, files)) = kept.as_ref().filter(|(revision, _)| *revision == setup.settings.revision) {
            return Ok(files.clone());
        }
        let files = match ladder.game_files(setup)? {
            None => GameFiles::Withheld,
            Some(files) if files.is_empty() => GameFiles::NoneNeeded,
            Some(files) => {
                GameFiles::Zip(zipped(files.iter().map(|(path, bytes)| (path.clone(), &**bytes)))?.into())
            }
        };
        Ok(kept.insert((setup.settings.revision, files)).1.clone())
    }
}
