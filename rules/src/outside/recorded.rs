//! Rules that are known only from a log. They can describe a game, but cannot start one.

use serde_json::Value;

use super::Description;
use crate::{Checklist, GameInProgress, Info, Options, Rules, Seed, Setup};

pub struct RecordedRules {
    info: Info,
    description: Description,
}

impl RecordedRules {
    pub fn new(name: &str, seats: usize, description: Description) -> RecordedRules {
        RecordedRules { info: description.info(name, seats), description }
    }

    fn refusal(&self) -> String {
        format!("the rules of {} are a program, which a log never starts; name its folder", self.info().name)
    }
}

impl Rules for RecordedRules {
    fn info(&self) -> &Info {
        &self.info
    }

    fn checklist(&self) -> &'static Checklist {
        &Checklist::NONE
    }

    fn configure(&self, _options: &Options, _setup: &mut Setup) -> Result<Value, String> {
        Err(self.refusal())
    }

    fn begin(&self, _settings: &Value, _seed: Seed) -> Result<GameInProgress, String> {
        Err(self.refusal())
    }

    fn description(&self) -> Option<&Description> {
        Some(&self.description)
    }
}
