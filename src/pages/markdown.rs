//! Turns Markdown into HTML that can run no script.

use maud::{Markup, PreEscaped};
use pulldown_cmark::{CowStr, Event, Options, Parser, Tag, TagEnd, html};

/// Draws Markdown. HTML in it is shown as text. A link is kept only if it leads to a web or mail address, to a page of
/// this site, or to a heading of this page. An image becomes a link, because the pages load nothing from elsewhere.
pub fn markdown(text: &str) -> Markup {
    let mut events: Vec<Event> =
        Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH).collect();
    let anchors = name_headings(&mut events);
    let leads_somewhere = |address: &str| match address.strip_prefix('#') {
        Some(anchor) => anchors.iter().any(|known| known == anchor),
        None => ["https://", "http://", "mailto:", "/"].iter().any(|start| address.starts_with(start)),
    };
    // For each link that is open, whether it is kept.
    let mut open_links = Vec::new();
    let safe = events.into_iter().filter_map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(
            Tag::Link { link_type, dest_url, title, id } | Tag::Image { link_type, dest_url, title, id },
        ) => {
            let is_kept = leads_somewhere(&dest_url) || link_type == pulldown_cmark::LinkType::Email;
            open_links.push(is_kept);
            is_kept.then_some(Event::Start(Tag::Link { link_type, dest_url, title, id }))
        }
        Event::End(TagEnd::Link | TagEnd::Image) => open_links.pop()?.then_some(Event::End(TagEnd::Link)),
        event => Some(event),
    });
    let mut page = String::new();
    html::push_html(&mut page, safe);
    // A wide table scrolls by itself, and a keyboard must be able to reach it.
    PreEscaped(
        page.replace("<table>", r#"<div class="scroll" tabindex="0"><table>"#)
            .replace("</table>", "</table></div>"),
    )
}

/// Gives each heading the id that GitHub would, and returns those ids.
fn name_headings(events: &mut [Event]) -> Vec<String> {
    let mut anchors = Vec::new();
    for at in 0..events.len() {
        if !matches!(events[at], Event::Start(Tag::Heading { .. })) {
            continue;
        }
        let words = events[at..].iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
        let words = words.filter_map(|event| {
            if let Event::Text(text) | Event::Code(text) = event { Some(&**text) } else { None }
        });
        let mut anchor = words.collect::<String>().to_lowercase().replace(' ', "-");
        anchor.retain(|c| c.is_alphanumeric() || c == '-');
        if let Event::Start(Tag::Heading { id, .. }) = &mut events[at] {
            *id = Some(CowStr::from(anchor.clone()));
        }
        anchors.push(anchor);
    }
    anchors
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_links_that_lead_somewhere_safe_are_kept_and_html_stays_text() {
        let text = "# The `bot.toml`\n[a](#the-bottoml) [b](#gone) [c](javascript:x) ![d](https://example.edu/d.png) <img src=x>";
        let expected = "<h1 id=\"the-bottoml\">The <code>bot.toml</code></h1>\n\
                        <p><a href=\"#the-bottoml\">a</a> b c <a href=\"https://example.edu/d.png\">d</a> &lt;img src=x&gt;</p>\n";
        assert_eq!(markdown(text).into_string(), expected);
    }
}
