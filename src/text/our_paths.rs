//! Takes this machine's own paths out of text that a student will read.

const BUILD_CACHE: &str = "/gridref/builds/";
const TEMPORARY_FOLDER: &str = "/gridref-";

/// Shortens the paths in a traceback or a build's output. They name the copy of the bot that was played, which means
/// nothing to a student, and they would reveal where things are on the teacher's machine.
///
/// A path in the build cache keeps the part within the bot's folder. A path in a temporary folder keeps its file name.
pub fn without_our_paths(text: &str) -> String {
    let text: String = text.split_inclusive(char::is_whitespace).map(shorten).collect();
    match std::env::home_dir().filter(|home| home.parent().is_some()) {
        Some(home) => text.replace(&format!("{}/", home.display()), "~/"),
        None => text,
    }
}

fn shorten(word: &str) -> String {
    let Some((before, _)) = word.split_once('/') else { return word.to_owned() };
    if let Some((_, in_cache)) = word.split_once(BUILD_CACHE) {
        let after_key = in_cache.trim_start_matches(|c: char| c.is_ascii_hexdigit());
        return after_key
            .strip_prefix('/')
            .map_or(format!("{before}.{after_key}"), |own| [before, own].concat());
    }
    match word.rsplit_once('/') {
        Some((folder, name)) if folder.contains(TEMPORARY_FOLDER) => [before, name].concat(),
        _ => word.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_keeps_only_what_its_author_knows() {
        for (text, short) in [
            (
                "File \"/tmp/gridref-a1/srv/gridref/builds/0af3/ai/bot.py\", line 3",
                "File \"ai/bot.py\", line 3",
            ),
            ("Compiling bot (/srv/gridref/builds/0af3)\n", "Compiling bot (.)\n"),
            ("at /tmp/gridref-a1/srv/class/bot.js:4", "at bot.js:4"),
            ("/usr/lib/python3/json.py and 1/2", "/usr/lib/python3/json.py and 1/2"),
        ] {
            assert_eq!(without_our_paths(text), short);
        }
    }
}
