//! Apple's podcast categories.

use super::prelude::*;

/// Each category with its subcategories, which are separated by `|`.
type Categories = &'static [(&'static str, &'static str)];

#[rustfmt::skip]
const CURRENT: Categories = &[
    ("Arts", "Books|Design|Fashion & Beauty|Food|Performing Arts|Visual Arts"),
    ("Business", "Careers|Entrepreneurship|Investing|Management|Marketing|Non-Profit"),
    ("Comedy", "Comedy Interviews|Improv|Stand-Up"),
    ("Education", "Courses|How To|Language Learning|Self-Improvement"),
    ("Fiction", "Comedy Fiction|Drama|Science Fiction"),
    ("Government", ""),
    ("Health & Fitness", "Alternative Health|Fitness|Medicine|Mental Health|Nutrition|Sexuality"),
    ("History", ""),
    ("Kids & Family", "Education for Kids|Parenting|Pets & Animals|Stories for Kids"),
    ("Leisure", "Animation & Manga|Automotive|Aviation|Crafts|Games|Hobbies|Home & Garden|Video Games"),
    ("Music", "Music Commentary|Music History|Music Interviews"),
    ("News", "Business News|Daily News|Entertainment News|News Commentary|Politics|Sports News|Tech News"),
    ("Religion & Spirituality", "Buddhism|Christianity|Hinduism|Islam|Judaism|Religion|Spirituality"),
    ("Science", "Astronomy|Chemistry|Earth Sciences|Life Sciences|Mathematics|Natural Sciences|Nature|Physics|Social Sciences"),
    ("Society & Culture", "Documentary|Personal Journals|Philosophy|Places & Travel|Relationships"),
    ("Sports", "Baseball|Basketball|Cricket|Fantasy Sports|Football|Golf|Hockey|Rugby|Running|Soccer|Swimming|Tennis|Volleyball|Wilderness|Wrestling"),
    ("Technology", ""),
    ("True Crime", ""),
    ("TV & Film", "After Shows|Film History|Film Interviews|Film Reviews|TV Reviews"),
];

/// What the lists of 2005 and of 2006 to 2019 had in addition.
#[rustfmt::skip]
const RETIRED: Categories = &[
    ("Arts", "Literature"),
    ("Arts & Entertainment", "Architecture|Books|Design|Entertainment|Games|Performing Arts|Photography|Poetry|Science Fiction"),
    ("Audio Blogs", ""),
    ("Business", "Business News|Finance|Management & Marketing|Shopping"),
    ("Education", "Education Technology|Educational Technology|Higher Education|K-12|Language Courses|Training"),
    ("Family", ""),
    ("Food", ""),
    ("Games & Hobbies", "Automotive|Aviation|Hobbies|Other Games|Video Games"),
    ("Government & Organizations", "Local|National|Non-Profit|Regional"),
    ("Health", "Alternative Health|Diet & Nutrition|Fitness|Fitness & Nutrition|Relationships|Self-Help|Sexuality"),
    ("International", "Australian|Belgian|Brazilian|Canadian|Chinese|Dutch|French|German|Hebrew|Italian|Japanese|Norwegian|Polish|Portuguese|Spanish|Swedish"),
    ("Movies & Television", ""),
    ("News & Politics", ""),
    ("Politics", ""),
    ("Public Radio", ""),
    ("Religion & Spirituality", "New Age|Other|Philosophy"),
    ("Science & Medicine", "Medicine|Natural Sciences|Social Sciences"),
    ("Society & Culture", "History"),
    ("Sports & Recreation", "Amateur|College & High School|Outdoor|Professional"),
    ("Talk Radio", ""),
    ("Technology", "Computers|Developers|Gadgets|Information Technology|News|Operating Systems|Podcasting|Smart Phones|Software How-To|Tech News|Text/Speech"),
    ("Transportation", "Automotive|Aviation|Bicycles|Commuting"),
    ("Travel", ""),
];

/// Checks a top-level category and its subcategories.
pub fn check_category(node: &Node<'_>, checker: &mut Checker) {
    let Some(category) = node.element.find_attribute("text") else {
        return;
    };
    let is_listed = |list: Categories| list.iter().any(|(name, _)| *name == category);
    if !check_listed(node, category, is_listed, checker) {
        return;
    }
    for child in node.element.children() {
        if child.is(NamespaceId::Itunes, "category")
            && let Some(subcategory) = child.find_attribute("text")
        {
            let is_listed = |list: Categories| {
                let rows = list.iter().filter(|(name, _)| *name == category);
                rows.flat_map(|(_, subcategories)| subcategories.split_terminator('|'))
                    .any(|name| name == subcategory)
            };
            check_listed(
                &Node::new(&node.location, child),
                subcategory,
                is_listed,
                checker,
            );
        }
    }
}

/// Reports `text` unless it is current. Returns whether it is in either list.
fn check_listed(
    node: &Node<'_>,
    text: &str,
    is_listed: impl Fn(Categories) -> bool,
    checker: &mut Checker,
) -> bool {
    if is_listed(CURRENT) {
        return true;
    }
    let is_retired = is_listed(RETIRED);
    let rejection: fn(&str) -> Verdict = if is_retired {
        |_| {
            reject(
                Rule::DiscouragedValue,
                "a current category, since Apple has retired this one",
            )
        }
    } else {
        |_| {
            reject(
                Rule::InvalidValue,
                "a category that Apple Podcasts lists at this level",
            )
        }
    };
    checker.check_attribute(node, "text", text, &Custom(rejection));
    is_retired
}
