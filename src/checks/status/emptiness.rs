//! Empty states: the page works, and has nothing to list.

use url::Position;

use super::statements::{Statements, is_quoted_matter, states};
use crate::dom::content::{Block, Content, Kind, is_frame_of_app, letters};
use crate::dom::sign_in::is_typed_into;
use crate::dom::{Dom, Node};
use crate::phrases;
use crate::text::{decode_percent, pattern, shorten};

/// The reason in words, if a sign of emptiness has nothing of substance beside it.
pub fn empty_state(content: &Content, statements: &Statements) -> Option<String> {
    if content.amount() > 900 {
        return None;
    }
    let quoted = |text: &str| format!("The page says that it has nothing to show: “{}”", shorten(text, 160));
    let named =
        content.elements.iter().copied().filter(|node| is_named_empty(*node)).map(|node| (node, quoted(&node.text())));
    let said =
        content.blocks.iter().filter(|block| says_empty(block)).map(|block| (block.element, quoted(&block.text)));
    let hollow = content
        .elements
        .iter()
        .copied()
        .filter(|node| is_hollow_table(*node))
        .map(|node| (node, "The table has no rows".into()));
    let signs: Vec<_> = named.chain(said).chain(hollow).collect();
    let Some((first, reason)) = signs.first() else {
        // Whatever its words: a line in the middle of the page, over a button that makes the first of something.
        let invitation = statements
            .offering(phrases::create())
            .filter(|said| is_centred(said.element) && content.of_kind(Kind::Row).next().is_none());
        return invitation
            .map(|said| quoted(&said.text))
            .or_else(|| has_only_an_empty_list(content).then(|| "The list has no items".into()));
    };
    let filters = content.elements.iter().filter(|node| is_filter(**node) && !node.contains(*first));
    let apart: Vec<_> = signs.iter().map(|(sign, _)| sign).chain(filters).collect();
    (!has_substance(content, *first, &|node| apart.iter().any(|part| part.contains(node)))).then(|| reason.clone())
}

/// Whether all that is left inside the app's frame is what a template says about any page: its name and its date.
pub fn has_only_captions(dom: &Dom, content: &Content) -> bool {
    let dated = pattern!(
        r"\blast (modified|updated|edited|changed)\b|^(posted|published) (on|by)\b|zuletzt (geändert|aktualisiert)|最終更新"
    );
    let address = decode_percent(&dom.url()[Position::BeforePath..]);
    let names_page = |text: &str| dom.title().contains(text) || address.split(['/', '=', '&']).any(|part| part == text);
    let is_caption = |block: &Block| {
        letters(&block.text) <= 120
            && block.kind != Kind::Control
            && (names_page(&block.text) || dated.is_match(&block.text))
    };
    content.blocks.iter().all(is_caption)
        && content.blocks.iter().any(|block| block.kind != Kind::Heading)
        && content.media().chain(content.fields()).next().is_none()
        && dom.elements().any(is_frame_of_app)
}

/// A form that only chooses what is listed.
fn is_filter(node: Node) -> bool {
    node.role() == "search" || (node.tag() == "form" && node.get("method").eq_ignore_ascii_case("get"))
}

fn is_centred(block: Node) -> bool {
    let line = block.descendants().find(|text| text.is_visible() && text.characters().is_some()).and_then(Node::rect);
    let room =
        line.and_then(|line| block.lineage().filter_map(Node::rect).find(|outer| outer.width > line.width + 40.0));
    line.zip(room).is_some_and(|(line, room)| ((line.x - room.x) - (room.right() - line.right())).abs() < 8.0)
}

fn is_named_empty(node: Node) -> bool {
    let name = pattern!(
        r"^(is-)?empty$|empty[-_]?(state|list|placeholder|message|view|content|results?|text|container)|(list|table|state|results?|ant|el)[-_]+empty$|blank-?slate|zero[-_]?state|(^|[-_])no[-_]?(results?|data|items|records|content|entries)\b"
    );
    node.is_named(name)
        && !node.text().is_empty()
        && !matches!(node.tag(), "input" | "select" | "button" | "span" | "a")
        && !in_data_row(node)
}

fn says_empty(block: &Block) -> bool {
    !matches!(block.kind, Kind::Control | Kind::Code)
        && letters(&block.text) <= 200
        && states(&block.text, phrases::empty())
        && !in_data_row(block.element)
        && !block.element.is_within(is_quoted_matter)
}

/// Whether the node is in a table row that has several cells with something in them.
fn in_data_row(node: Node) -> bool {
    node.is_within(is_data_row)
}

fn is_data_row(row: Node) -> bool {
    let heads = |row: Node| row.is_within(|outer| matches!(outer.tag(), "thead" | "tfoot"));
    let filled = |cell: &Node| {
        !cell.text().is_empty() || cell.descendants().any(|inner| matches!(inner.tag(), "input" | "img" | "select"))
    };
    row.tag() == "tr"
        && !heads(row)
        // One that holds a heading or another table lays out the page.
        && !row.descendants().any(|inner| matches!(inner.tag(), "h1" | "h2" | "table"))
        && row.children().any(|cell| cell.tag() == "td")
        && (row.children().filter(filled).count() > 1 || !row.children().any(|cell| cell.has("colspan")))
}

/// A table with column headings and no data, or one cell across all of its columns.
fn is_hollow_table(table: Node) -> bool {
    table.tag() == "table"
        && table.descendants().any(|cell| cell.tag() == "th")
        && !table.descendants().any(|row| row.is_visible() && is_data_row(row))
}

/// Headings and controls that end in a list with nothing in it. A search form that has not been used yet is not that.
fn has_only_an_empty_list(content: &Content) -> bool {
    let is_list = |node: Node| {
        let list = matches!(node.tag(), "ul" | "ol" | "table")
            || matches!(node.role(), "list" | "grid" | "feed")
            || node.is_named(pattern!("(^|[-_])list$"));
        list && !node.is_named(pattern!("message|error|toast|alert|notif|suggest"))
    };
    let unfilled = |list: Node| {
        list.layout().is_some()
            && list
                .descendants()
                .all(|inner| inner.tag() == "tbody" || inner.characters().is_some_and(|text| text.trim().is_empty()))
    };
    let Some(list) =
        content.root.descendants_except(is_frame_of_app).filter(|node| is_list(*node) && unfilled(*node)).last()
    else {
        return false;
    };
    let prose: usize = content.of_kind(Kind::Prose).map(|block| letters(&block.text)).sum();
    let is_search_page = content.fields().next().is_some() && content.of_kind(Kind::Control).count() <= 2;
    prose <= 60
        && !is_search_page
        && content.blocks.iter().all(|block| block.element.index < list.index)
        && !has_substance(content, list, &|_| false)
}

/// Whether there is something else to the page: rows, a form, a chart, or another section with text.
fn has_substance(content: &Content, sign: Node, is_apart: &dyn Fn(Node) -> bool) -> bool {
    let others = || content.blocks.iter().filter(|block| !is_apart(block.element));
    let elements = || content.elements.iter().copied().filter(|node| !is_apart(*node));

    // Items side by side are tabs and filters, and so are links that only change the query.
    let filters = |item: Node| item.descendants().any(|link| link.get("href").starts_with('?'));
    let mut tops: Vec<_> =
        elements().filter(|node| node.tag() == "li" && !node.text().is_empty() && !filters(*node)).collect();
    tops.dedup_by_key(|item| item.rect().map(|rect| rect.y as i32 / 12));
    let has_rows = elements().any(is_data_row)
        || tops.len() >= 3
        || elements().filter(|node| node.tag() == "article").count() >= 2;

    let to_fill_in = elements().filter(|field| is_typed_into(*field) || field.tag() == "textarea").count();
    let has_picture = content
        .media()
        .any(|media| !is_apart(media) && media.rect().is_some_and(|rect| rect.width > 400.0 && rect.height > 150.0));

    // What comes before the sign's own heading belongs to another section.
    let section = others()
        .filter(|block| block.kind == Kind::Heading && block.element.index < sign.index)
        .last()
        .map_or(0, |heading| heading.element.index);
    let next_section = others()
        .find(|block| block.kind == Kind::Heading && block.element.index > sign.index)
        .map_or(usize::MAX, |heading| heading.element.index);
    let text: Vec<_> = others()
        .filter(|block| {
            matches!(block.kind, Kind::Prose | Kind::Row | Kind::Code) && block.text.contains(char::is_alphanumeric)
        })
        .collect();
    let elsewhere = text.iter().any(|block| !(section..next_section).contains(&block.element.index));
    let headings = others().filter(|block| block.kind == Kind::Heading).count();

    has_rows
        || to_fill_in > 2
        || has_picture
        || (elsewhere && headings > 1)
        || text.len() > 5
        || text.iter().map(|block| letters(&block.text)).sum::<usize>() > 300
}
