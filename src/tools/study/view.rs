//! What a page is shown of an analysis.

use serde_json::{Value, json};

use super::notebook::Notebook;
use crate::rules::variant::title;
use crate::tools::hosting::limits::TITLE_CHARACTERS;

/// The tags by which an analysis is listed.
const LISTED_TAGS: [&str; 5] = ["White", "Black", "Event", "Date", "Result"];

/// All that a page lacks if it has seen the revision `since`, or has seen nothing.
pub(super) fn news(book: &Notebook, since: Option<usize>) -> Value {
    let nodes = book.document.nodes.iter().zip(&book.standings).enumerate();
    let nodes = nodes.filter(|(_, (_, standing))| Some(standing.revision) > since);
    let nodes = nodes.map(|(id, (node, standing))| {
        let mut shown = json!(node);
        shown["id"] = id.into();
        shown["rank"] = standing.rank.into();
        shown["deleted"] = standing.deleted.into();
        shown
    });
    let mut news = json!(book.document.start);
    news["revision"] = book.revision().into();
    news["name"] = json!(book.name);
    news["tags"] = json!(book.document.tags);
    news["comments"] = json!(book.document.comments);
    news["review"] = json!(book.review);
    news["nodes"] = nodes.collect();
    if since.is_none() {
        news["undoable"] = json!(book.undoable);
    }
    news
}

/// An analysis as a row of a list.
pub(super) fn summary(book: &Notebook) -> Value {
    let tree = book.visible();
    let tags = LISTED_TAGS.iter().filter_map(|&name| Some((name, tree.tag(name).map(shortened)?)));
    let places = tree.nodes.iter().flat_map(|node| [&node.preface, &node.comments]);
    let commented =
        places.chain([&tree.comments]).filter(|place| place.iter().any(|it| has_words(it)));
    json!({
        "revision": book.revision(),
        "name": book.name,
        "variant": title(&tree.start.variant),
        "tags": tags.collect::<Vec<_>>(),
        "changed": book.changed,
        "fingerprint": book.fingerprint,
        "comments": commented.count(),
        "variations": tree.nodes.windows(2).filter(|pair| pair[0].parent == pair[1].parent).count(),
        "reviewed": book.review.is_some(),
    })
}

fn shortened(text: &str) -> String {
    text.chars().take(TITLE_CHARACTERS).collect()
}

/// Whether a comment holds more than commands such as `[%clk 0:03:00]`.
fn has_words(comment: &str) -> bool {
    let mut parts = comment.split("[%");
    let outside =
        parts.next().into_iter().chain(parts.map(|it| it.split_once(']').map_or(it, |it| it.1)));
    outside.map(str::trim).any(|words| !words.is_empty())
}
