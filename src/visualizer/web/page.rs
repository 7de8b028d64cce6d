//! The page, put together from the embedded assets. It fetches nothing from anywhere else.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde::Serialize;
use serde_json::{Map, json};

use super::feed::Feed;
use crate::visualizer::Timeline;

/// The version of the feed. Raise it when a stored [`replay_script`] would lack something, so that the stored scripts
/// are written again.
pub const FEED_VERSION: u32 = 2;
const STYLE: &str = concat!(
    include_str!("assets/base.css"),
    include_str!("assets/game.css"),
    include_str!("assets/report.css")
);
const BODY: &str = include_str!("assets/body.html");
/// Embeds each JavaScript module, with the name that the other modules use to import it.
macro_rules! modules {
    ($($name:literal)*) => { &[$((concat!("#", $name, ".js"), include_str!(concat!("assets/", $name, ".js")))),*] };
}
const MODULES: &[(&str, &str)] = modules!(
    "address" "after" "arrange" "board" "chart" "dom" "drawings" "focus" "hand" "help" "input" "main" "players" "pointer"
    "preferences" "source" "sprites" "story" "track" "transport"
);
/// The Content Security Policy. Even if some text were treated as markup, it could not contact another site.
const POLICY: &str = "default-src 'none'; script-src 'self' 'unsafe-inline' file: data:; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; form-action 'none'; base-uri 'none'";

/// A whole page, with gridref's styles.
pub fn document(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(STYLE)) }
            }
            body { (body) }
        }
    };
    page.into_string()
}

/// `source` tells the script where to find its game.
fn app(source: &str, data: Markup) -> String {
    // A page that is opened as a file may not import other files, so each module is a `data:` address.
    let address = |code: &str| json!(format!("data:text/javascript;base64,{}", BASE64_STANDARD.encode(code)));
    let imports: Map<_, _> = MODULES.iter().map(|(name, code)| ((*name).to_owned(), address(code))).collect();
    let body = html! {
        div #app data-source=(source) { (PreEscaped(BODY)) }
        (data)
        script type="importmap" { (inert_json(&json!({"imports": imports}))) }
        script type="module" { (PreEscaped("import \"#main.js\";")) }
    };
    document("gridref", body)
}

/// Writes JSON that is safe inside a script element. `<` gets a JSON escape so that it cannot end the element. HTML
/// escapes do not work there.
fn inert_json(value: &impl Serialize) -> Markup {
    PreEscaped(serde_json::to_string(value).unwrap_or_default().replace('<', "\\u003c"))
}

/// Returns one HTML file that holds a whole game.
pub fn standalone(timeline: &Timeline) -> String {
    app("inline", feed_element(timeline))
}

/// Works like [`standalone`], and adds links to other pages. Each link is a pair of text and address. The "Copy link"
/// button gives `public_path`, because the page's own address may contain a password.
pub fn on_a_site(timeline: &Timeline, links: &[(String, String)], public_path: &str) -> String {
    let data = html! {
        (feed_element(timeline))
        script { "window.gridrefLinks = " (inert_json(&links)) "; window.gridrefPublicPath = " (inert_json(&public_path)) }
    };
    app("inline", data)
}

fn feed_element(timeline: &Timeline) -> Markup {
    html! { script #feed type="application/json" { (inert_json(&Feed::new(timeline, None, 0))) } }
}

/// Returns a page that shows the game named by `?game=ID`. The page loads the [`replay_script`] at `replays/ID.js`.
pub fn shared_replay() -> String {
    app("script", html! {})
}

/// Returns a script that holds one game, for the page from `shared_replay`. `links` lead from the replay to other
/// pages, and each is a pair of text and address.
pub fn replay_script(timeline: &Timeline, links: &[(String, String)]) -> String {
    let (feed, links) = (inert_json(&Feed::new(timeline, None, 0)).0, inert_json(&links).0);
    format!("window.gridrefLinks = {links};\nwindow.gridrefFeed = {feed};\n")
}

pub(super) fn live() -> String {
    app("server", html! {})
}
