//! Names for public pages, which stand for ids that hold a student's name or number.

use anyhow::Result;

const COLOURS: [&str; 24] = [
    "amber", "azure", "bronze", "cobalt", "copper", "coral", "crimson", "cyan", "golden", "green", "indigo",
    "ivory", "jade", "lilac", "lime", "maroon", "ochre", "olive", "plum", "russet", "scarlet", "silver",
    "teal", "violet",
];
const ANIMALS: [&str; 32] = [
    "badger", "bison", "crane", "dolphin", "eagle", "falcon", "finch", "fox", "gecko", "hare", "heron",
    "ibis", "jaguar", "kestrel", "koala", "lark", "lynx", "marten", "moose", "newt", "orca", "osprey",
    "otter", "owl", "panda", "puffin", "raven", "seal", "stork", "tiger", "wolf", "wren",
];
/// After this many aliases that were taken, a number is added to the next ones.
const TRIES_WITHOUT_NUMBER: u32 = 3;

/// Draws an alias such as `amber-otter`. It is drawn at random, so nobody can work out whose it is.
pub fn new_alias(mut is_taken: impl FnMut(&str) -> Result<bool>) -> Result<String> {
    let pick = |count: usize| anyhow::Ok(getrandom::u32().map_err(anyhow::Error::msg)? as usize % count);
    let mut tries = 0;
    loop {
        let mut alias = format!("{}-{}", COLOURS[pick(COLOURS.len())?], ANIMALS[pick(ANIMALS.len())?]);
        if tries >= TRIES_WITHOUT_NUMBER {
            alias = format!("{alias}-{}", 2 + pick(98)?);
        }
        if !is_taken(&alias)? {
            return Ok(alias);
        }
        tries += 1;
    }
}
