//! The page, put together from the embedded assets. It fetches nothing from anywhere else.

use super::feed::Feed;
use crate::visualizer::Timeline;

const STYLE: &str = concat!(
    include_str!("assets/base.css"),
    include_str!("assets/game.css"),
    include_str!("assets/report.css")
);
const BODY: &str = include_str!("assets/body.html");
/// Each comes after those that it imports.
const MODULES: [&str; 10] = [
    include_str!("assets/dom.js"),
    include_str!("assets/track.js"),
    include_str!("assets/sprites.js"),
    include_str!("assets/board.js"),
    include_str!("assets/chart.js"),
    include_str!("assets/sidebar.js"),
    include_str!("assets/transport.js"),
    include_str!("assets/hand.js"),
    include_str!("assets/source.js"),
    include_str!("assets/main.js"),
];
/// Even if some text were taken for markup, it could reach no other site.
const POLICY: &str = "default-src 'none'; script-src 'self' 'unsafe-inline' file:; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; form-action 'none'; base-uri 'none'";

pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn document(title: &str, body: &str, script: &str) -> String {
    let script = if script.is_empty() {
        String::new()
    } else {
        format!("<script type=\"module\">\n{script}</script>")
    };
    format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\"><link rel=\"icon\" href=\"data:,\">\
         <title>{}</title><style>\n{STYLE}</style></head>\n<body>{body}{script}</body></html>\n",
        escaped(title)
    )
}

/// The modules as one, since a page opened as a file may not import others. `source` says where its game is.
fn app(source: &str, data: &str) -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    let script: String = lines.flat_map(|line| [line.trim_start_matches("export "), "\n"]).collect();
    document("gridref", &format!("<div id=\"app\" data-source=\"{source}\">{BODY}</div>{data}"), &script)
}

/// JSON that cannot end the script element that it stands in.
fn inert_json(timeline: &Timeline) -> String {
    serde_json::to_string(&Feed::new(timeline, None, 0)).unwrap_or_default().replace('<', "\\u003c")
}

/// One file that holds a whole game.
pub fn standalone(timeline: &Timeline) -> String {
    app("inline", &format!("<script id=\"feed\" type=\"application/json\">{}</script>", inert_json(timeline)))
}

/// Shows the game that `?game=ID` names, from the [`replay_script`] at `replays/ID.js`.
pub fn shared_replay() -> String {
    app("script", "")
}

pub fn replay_script(timeline: &Timeline) -> String {
    format!("window.gridrefFeed = {};\n", inert_json(timeline))
}

pub(super) fn live() -> String {
    app("server", "")
}
