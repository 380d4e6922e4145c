//! The chapter list of a single page is complete, has no other links, and has clean titles.

#![cfg(feature = "scrape")]

use crate::common;

use feedpull::discover::Page;
use feedpull::scrape::{Chapter, chapters};
use serde_json::json;

const MENU: &str = "<header><h1><a href=/>Harbour log</a></h1><nav><a href=/about/>About</a> <a href=/projects/>Projects</a> \
                    <a href=/tags/>Tags</a></nav></header>";
const PARAGRAPH: &str = "<p>The crew inspects the boat at the start of each season, and writes the result in the log before anyone leaves.</p>";

fn find_chapters(html: &str, path: &str) -> Vec<Chapter> {
    let page = Page::new(html, &format!("https://example.org{path}")).unwrap();
    chapters(&page, None).unwrap_or_default()
}

/// Asserts that the list consists of exactly the links that have the attribute `data-expected`.
fn assert_marked_links(html: &str, path: &str) {
    let page = Page::new(html, &format!("https://example.org{path}")).unwrap();
    let get_urls = |chapters: Vec<Chapter>| -> Vec<_> {
        chapters.into_iter().map(|chapter| chapter.url).collect()
    };
    let expected = get_urls(chapters(&page, Some("a[data-expected]")).unwrap());
    assert_eq!(get_urls(find_chapters(html, path)), expected);
}

/// Repeats `template` once for each name, which replaces `{}`.
fn repeat(template: &str, names: &str) -> String {
    names
        .split(' ')
        .map(|name| template.replace("{}", name))
        .collect()
}

#[test]
fn each_list_case_has_its_count_ends_and_title() {
    for (case, bytes) in common::cases("lists") {
        let page = Page::new(bytes, case["base"].as_str().unwrap()).unwrap();
        let found = chapters(&page, None).unwrap();
        let summary = json!([found.len(), found[0].url, found[found.len() - 1].url]);
        assert_eq!(
            summary,
            json!([case["count"], case["first"], case["last"]]),
            "{}",
            case["file"]
        );
        if let Some(title) = case["first_title"].as_str() {
            assert_eq!(found[0].title, title);
        }
    }
}

#[test]
fn part_headings_and_front_and_back_matter_belong_to_the_list() {
    let part = |name: &str, names: &str| {
        let rows = repeat("<li><a data-expected href={}.html>{}</a>", names);
        format!("<h2><a data-expected href={name}.html>{name}</a></h2><ul>{rows}</ul>")
    };
    let html = format!(
        "{MENU}<main><p><a data-expected href=preface.html>Preface</a></p>{}{}{}\
         <p><a data-expected href=glossary.html>Glossary</a></p><p>You can also read <a href=all.html>everything on one page</a>.</p></main>",
        part("Hulls", "planks ribs keels"),
        part("Rigging", "masts stays sheets"),
        part("Sails", "jibs mains reefs"),
    );
    assert_marked_links(&html, "/book/");
}

#[test]
fn a_table_keeps_rows_with_other_urls() {
    let rows = repeat(
        "<tr><td>{}<td><a data-expected href=ch{}.html>Chapter {}</a>",
        "1 2 3 4 5 6 7 8 9",
    );
    let html = format!(
        "{MENU}<table><tr><td><td><a data-expected href=note.html>A note on the text</a>{rows}\
         <tr><td><td><a data-expected href=/extras/maps.html>Maps</a></table>"
    );
    assert_marked_links(&html, "/book/");
}

#[test]
fn an_archive_keeps_each_year_and_no_metadata_link() {
    let card = |url: &str| {
        format!(
            "<li><time>2024-03-04</time> <a data-expected href={url}>{{}}</a> in <a href=/topic/boats/>Boats</a>\
             <ul class=labels><li><a href=/topic/{{}}-notes/>Notes</a></ul>"
        )
    };
    let html = format!(
        "{MENU}<main><h2><a href=/2024/>2024</a></h2><ul>{}</ul><h2><a href=/2019/>2019</a></h2><ul>{}</ul></main>",
        repeat(&card("/posts/{}/"), "fog tide rope bell oar keel"),
        repeat(&card("/2019/05/{}.html"), "mast boom"),
    );
    assert_marked_links(&html, "/archive/");
}

#[test]
fn a_featured_post_belongs_to_the_list_and_a_sidebar_does_not() {
    let html = format!(
        "{MENU}<main><section class=hero><div><h1><a data-expected href=/posts/fog/>Fog</a></h1>{PARAGRAPH}</div></section>\
         <div class=grid>{}</div></main><aside><h3><a href=/posts/about-me/>About me</a></h3></aside>",
        repeat(
            &format!(
                "<article><h2><a data-expected href=/posts/{{}}/>{{}}</a></h2><a href=/people/office/>Office</a>{PARAGRAPH}</article>"
            ),
            "tide rope bell oar"
        ),
    );
    assert_marked_links(&html, "/");
}

#[test]
fn two_dated_posts_are_a_list() {
    let rows = repeat(
        "<li><span>Mar 4, 2024</span> <a data-expected href=/notes/{}.html>{}</a>",
        "Fog Tide",
    );
    assert_marked_links(&format!("{MENU}<div><ul>{rows}</ul></div>"), "/");
}

#[test]
fn a_print_button_beside_the_title_is_no_chapter() {
    let rows = repeat(
        "<li><a data-expected href={}.html>Looking after the {}</a>",
        "hull mast sail oar keel",
    );
    let html = format!(
        "<nav class=sidebar><ol class=chapter>{rows}</ol></nav><div class=menu-bar><h1>A book of boats</h1>\
         <div><a href=print.html><i class=icon></i></a></div></div><main>{PARAGRAPH}</main>"
    );
    assert_marked_links(&html, "/book/");
}

#[test]
fn sections_are_the_list_only_if_the_page_is_the_whole_book() {
    let names = "fog tide rope bell";
    let sections = repeat(
        &format!("<h2><a name={{}}></a>{{}}</h2>{}", PARAGRAPH.repeat(3)),
        names,
    );
    let rows = repeat(
        "<tr><td><a data-expected href=#{}>{}</a><td><a href=#{}>12</a>",
        names,
    );
    assert_marked_links(
        &format!("{MENU}<table>{rows}</table>{sections}"),
        "/files/7.html",
    );
    let pages = repeat(
        "<li><a data-expected href={}.html>{}</a>",
        "index hulls masts sails knots",
    );
    let own_sections = repeat("<li><a href=#{}>{}</a>", names);
    let html = format!(
        "<nav class=sidebar><ul>{pages}</ul></nav><ul class=toc>{own_sections}</ul><main>{sections}</main>"
    );
    assert_marked_links(&html, "/book/hulls.html");
}

#[test]
fn a_title_has_no_excerpt_or_arrow_and_its_words_are_separated() {
    for (label, expected) in [
        (
            "<div>Fog signals</div><div>How the harbour warns ships.</div>",
            "Fog signals",
        ),
        ("<div>3</div><div>Fog signals</div>", "3 Fog signals"),
        ("<span class=number>3</span>Fog signals →", "3 Fog signals"),
        (
            "<span>Fog</span><span>signals</span> &raquo;",
            "Fog signals",
        ),
        ("<b>F</b>og in <code>Vec&lt;T&gt;</code>", "Fog in Vec<T>"),
        ("«Fog»", "«Fog»"),
    ] {
        let rows = repeat(&format!("<li><a href={{}}.html>{label}</a>"), "1 2 3");
        assert_eq!(
            find_chapters(&format!("<ul class=toc>{rows}</ul>"), "/book/")[0].title,
            expected
        );
    }
}

#[test]
fn a_sidebar_of_nested_divs_is_one_list() {
    let item = "<div class=item><a data-expected class=link href=/docs/{}.html>{}</a></div>";
    let section = |name: &str, children: &str| {
        format!(
            "<section>{}<div class=items>{children}</div></section>",
            repeat(item, name)
        )
    };
    let inner = section("ropes", &repeat(item, "bends hitches"));
    let html = format!(
        "<aside><nav>{}{}</nav></aside><main>{PARAGRAPH}</main>",
        section("hulls", &repeat(item, "planks ribs keels decks")),
        section(
            "rigging",
            &(repeat(item, "masts stays sheets booms") + &inner)
        ),
    );
    assert_marked_links(&html, "/docs/");
}

#[test]
fn the_header_of_a_card_is_not_the_header_of_the_page() {
    let cards = repeat(
        "<div class=post><div class=post-header><h2><a data-expected href=/{}/>{}</a></h2></div></div>",
        "fog tide rope",
    );
    assert_marked_links(&format!("{MENU}{cards}"), "/");
}

#[test]
fn lines_next_to_numbered_chapters_are_front_and_back_matter() {
    let rows = repeat(
        "<a data-expected href=ch{}.html>Chapter {}</a><br>",
        "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15",
    );
    let html = format!(
        "<div><a data-expected href=note.html>To my mother</a><br>{rows}<a data-expected href=end.html>Notes</a><br>\
         <a href=full.html>One page</a></div>"
    );
    assert_marked_links(&html, "/book/");
}

#[test]
fn two_undated_posts_are_a_list_if_the_page_has_no_other() {
    for row in [
        "<li><a data-expected href=/blog/{}/>{}</a>",
        "<li><a data-expected href=/p/{}>What the harbour knows of {}</a>",
    ] {
        assert_marked_links(
            &format!("{MENU}<ul>{}</ul>", repeat(row, "fog tide")),
            "/blog/",
        );
    }
}

#[test]
fn a_category_page_is_a_chapter_in_a_sidebar_of_chapters() {
    let rows = repeat(
        "<li><a data-expected href=/docs/{}>{}</a>",
        "intro category/hulls planks ribs masts stays",
    );
    assert_marked_links(
        &format!("<aside><ul>{rows}</ul></aside><main>{PARAGRAPH}</main>"),
        "/docs/intro",
    );
}

#[test]
fn a_list_of_illustrations_does_not_split_the_chapters() {
    let text = PARAGRAPH.repeat(3);
    let names = "fog tide rope bell";
    let html = repeat("<p><a data-expected href=#{}>{}</a>", names)
        + &repeat(
            "<p><a href=#{}-1>Plate</a><p><a href=#{}-2>Plate</a>",
            names,
        )
        + &repeat(
            &format!("<h2 id={{}}>{{}}</h2>{text}<img id={{}}-1>{text}<img id={{}}-2>{text}"),
            names,
        );
    assert_marked_links(&html, "/files/7.html");
}

#[test]
fn a_chapter_may_have_a_navigation_word_as_its_title() {
    for title in ["Home", "Back", "Next", "Contents"] {
        for position in 0..5 {
            let mut titles = ["Storm", "Fog", "Rope", "Letter", "Winter"];
            titles[position] = title;
            let rows: String = (1..)
                .zip(titles)
                .map(|(number, title)| {
                    format!("<li><a data-expected href=/n/c{number}.html>{title}</a>")
                })
                .collect();
            assert_marked_links(&format!("<h1>Novel</h1><ol>{rows}</ol>"), "/n/");
        }
    }
}

#[test]
fn a_footnote_is_no_chapter() {
    let text = PARAGRAPH.repeat(3);
    let names = "fog tide rope bell";
    let html = repeat("<p><a data-expected href=#{}>{}</a>", names)
        + &repeat(
            &format!("<h2 id={{}}>{{}}</h2><p>So it is said<a href=#note>[1]</a>.{text}"),
            names,
        )
        + "<p id=note>A note.";
    assert_marked_links(&html, "/files/7.html");
}
