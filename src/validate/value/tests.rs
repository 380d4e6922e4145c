use super::ValueType::{self, *};
use super::iri;
use crate::validate::rule::Rule;

/// Asserts that each of `values` has `expected_rule` as its violation.
#[track_caller]
fn assert_rule(value_type: ValueType, expected_rule: Option<Rule>, values: &[&str]) {
    for value in values {
        let rule = value_type
            .check(value)
            .err()
            .map(|violation| violation.rule);
        assert_eq!(rule, expected_rule, "{value:?}");
    }
}

#[test]
fn rfc822_dates() {
    let valid = ["Thu, 29 Feb 2024 23:59:60 -0330", "1 Mar 2024 00:00 PST"];
    assert_rule(Rfc822Date, None, &valid);
    let unusual = [
        "Tue, 04 Jun 24 08:30 GMT",
        "tue,4 JUN 2024  08 : 30 gmt",
        "04 Jun 2024 08:30 +0200 (a (nested) comment)",
        "04 Jun 2024 08:30 A",
    ];
    assert_rule(Rfc822Date, Some(Rule::DateFormat), &unusual);
    let invalid = [
        "",
        "Mon, 04 Jun 2024 08:30 GMT",
        "29 Feb 2023 08:30 GMT",
        "04 June 2024 08:30 GMT",
        "04 Jun 2024 8:30 GMT",
        "04 Jun 2024 24:00 GMT",
        "04 Jun 2024 08:30 UTC",
        "04 Jun 2024 08:30 +02:00",
        "04 Jun 2024 08:30",
        "04 Jun 2024 08:30 GMT (",
        "é é é",
    ];
    assert_rule(Rfc822Date, Some(Rule::InvalidDate), &invalid);
}

#[test]
fn iso_dates() {
    let complete = ["2024-06-04T08:30:00Z", "2024-02-29T08:30:00.123456-11:30"];
    let partial = ["2024", "2024-06", "2024-06-04", "2024-06-04T08:30Z"];
    let invalid = [
        "2023-02-29T08:30:00Z",
        "2024-06-04T08:30:00",
        "2024-06-04 08:30:00Z",
        "2024-06-04T08:30:00.Z",
        "2024-06-04T08:30:00+0200",
        "2024-13",
    ];
    for value_type in [AtomDate, Rfc3339Date, W3cDate] {
        assert_rule(value_type, None, &complete);
        assert_rule(value_type, Some(Rule::InvalidDate), &invalid);
    }
    assert_rule(W3cDate, None, &partial);
    assert_rule(AtomDate, Some(Rule::InvalidDate), &partial);
    assert_rule(Rfc3339Date, None, &["2024-06-04t08:30:00z"]);
    assert_rule(AtomDate, Some(Rule::InvalidDate), &["2024-06-04t08:30:00z"]);
    let iso8601 = Custom(super::date::check_iso8601);
    assert_rule(
        iso8601,
        None,
        &["2024-06-04", "2024-06-04T08:30-0800", "2024-06-04T08:30"],
    );
    assert_rule(
        iso8601,
        Some(Rule::InvalidDate),
        &["2024-06", "04/06/2024", "é"],
    );
}

#[test]
fn urls() {
    let absolute = [
        "https://example.org:8443/a%20b?c#d",
        "http://[::1]/",
        "mailto:a@example.org",
        "tag:a@example.org,2024-06:x",
        "urn:isbn:0451450523",
    ];
    let invalid = [
        "https://example.org/a b",
        "https://example.org/100%",
        "https://example.org:port/",
        "https:/example.org",
        "tag:example.org,24:x",
        "urn:a.b:c",
        "urn:uuid:1234",
    ];
    for value_type in [Url, Iri, IriReference] {
        assert_rule(value_type, None, &absolute);
        assert_rule(value_type, Some(Rule::InvalidUrl), &invalid);
    }
    assert_rule(IriReference, None, &["", "../a", "//example.org"]);
    assert_rule(Iri, Some(Rule::InvalidUrl), &["", "../a", "example.org"]);
    assert_rule(Iri, None, &["https://example.org/café"]);
    assert_rule(Url, Some(Rule::InvalidUrl), &["https://example.org/café"]);
    assert_rule(HttpUrl, Some(Rule::InvalidUrl), &["ftp://example.org/a"]);
    let unnormalized = [
        "HTTP://example.org/",
        "http://Example.org/",
        "http://example.org",
        "http://example.org:80/",
        "http://example.org/a/../b",
        "http://example.org/%7Ea",
        "http://example.org/%c3%a9",
    ];
    assert_rule(
        Custom(iri::check_atom_id),
        Some(Rule::NonCanonicalId),
        &unnormalized,
    );
}

#[test]
fn email_addresses() {
    assert_rule(Email, None, &["a.b+c@example.org", "\"a b\"@example.org"]);
    assert_rule(
        Email,
        Some(Rule::InvalidEmail),
        &["", "a..b@example.org", "a@example.org (A)"],
    );
    assert_rule(RssContact, None, &["a@example.org", "a@example.org (A B)"]);
    assert_rule(
        RssContact,
        Some(Rule::EmailFormat),
        &["A <a@example.org>", "mailto:a@example.org"],
    );
    assert_rule(
        RssContact,
        Some(Rule::InvalidEmail),
        &["A B", "A (a@example.org)", "@a"],
    );
}

#[test]
fn languages_media_types_and_numbers() {
    assert_rule(
        Language,
        None,
        &["en", "zh-Hant-TW", "NB-no", "haw", "x-private"],
    );
    assert_rule(
        Language,
        Some(Rule::InvalidLanguage),
        &["", "en_US", "en-", "jp", "English", "x"],
    );
    assert_rule(
        MediaType,
        None,
        &["audio/mpeg", "text/html; charset=utf-8", "a/b;c=\"d;\\\"\""],
    );
    assert_rule(
        MediaType,
        Some(Rule::InvalidMediaType),
        &["", "mp3", "a/", "a/b;", "a/b c"],
    );
    assert_rule(
        PositiveInteger,
        Some(Rule::InvalidNumber),
        &["", "0", "+1", "1.0", "-1"],
    );
    assert_rule(Decimal, Some(Rule::InvalidNumber), &["NaN", "inf", "1,5"]);
}

#[test]
fn html_constructs() {
    assert_rule(PlainText, None, &["Vec<T>", "AT&T; R&D", "1 </ 2"]);
    assert_rule(
        PlainText,
        Some(Rule::HtmlInText),
        &["<b>a</b>", "a&nbsp;b", "&#8217;", "a<br/>"],
    );
    let safe = [
        "<a href='https://example.org/?online=1'>set onload=1 or src=a</a>",
        "<scripted>",
        "<a href=\"#top\">",
    ];
    assert_rule(RssHtml, None, &safe);
    assert_rule(
        RssHtml,
        Some(Rule::UnsafeHtml),
        &["<SCRIPT>", "<p>a</p><img\nonerror=f()>"],
    );
    assert_rule(
        RssHtml,
        Some(Rule::RelativeUrl),
        &["<img alt=\"a\" src=\"é.png\">"],
    );
    assert_rule(Html, None, &["<img src=\"a.png\">"]);
}
