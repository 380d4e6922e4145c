//! GeoRSS Simple, GeoRSS GML and the W3C Basic Geo vocabulary.

use super::prelude::*;
use crate::validate::value::number::parse_decimal;

const GML_ATTRIBUTES: &[AttributeDef] = &[
    allow_attribute("srsName", IriReference),
    allow_attribute("srsDimension", PositiveInteger),
    allow_attribute("count", PositiveInteger),
];

#[rustfmt::skip]
pub const GEORSS: Table = Table::new(NamespaceId::GeoRss, "georss:", &[
    define_element(ANYWHERE, "point", Repeated, Text(Custom(check_point))),
    define_element(ANYWHERE, "line", Repeated, Text(Custom(check_line))),
    define_element(ANYWHERE, "polygon", Repeated, Text(Custom(check_polygon))),
    define_element(ANYWHERE, "box", Repeated, Text(Custom(check_box))),
    define_element(ANYWHERE, "circle", Repeated, Text(Custom(check_circle))),
    define_element(ANYWHERE, "elev", Repeated, Text(Decimal)),
    define_element(ANYWHERE, "floor", Repeated, Text(Decimal)),
    define_element(ANYWHERE, "radius", Repeated, Text(NonNegativeDecimal)),
    // Published versions of the specification differ in the letter case of these.
    define_element(ANYWHERE, "featureName", Repeated, Text(PlainText)),
    define_element(ANYWHERE, "featurename", Repeated, Text(PlainText)),
    define_element(ANYWHERE, "featureTypeTag", Repeated, Text(PlainText)),
    define_element(ANYWHERE, "featuretypetag", Repeated, Text(PlainText)),
    define_element(ANYWHERE, "relationshipTag", Repeated, Text(PlainText)),
    define_element(ANYWHERE, "relationshiptag", Repeated, Text(PlainText)),
    define_element(RECORDS | MEDIA_LOCATION, "where", Repeated, Children(GEORSS_WHERE)),
]);

#[rustfmt::skip]
pub const GML: Table = Table {
    coverage: Coverage::Partial,
    ..Table::new(NamespaceId::Gml, "gml:", &[
        define_gml(GEORSS_WHERE, "Point", Optional, Children(GML_POINT)),
        define_gml(GEORSS_WHERE, "LineString", Optional, Children(GML_LINE)),
        define_gml(GEORSS_WHERE, "Polygon", Optional, Children(GML_POLYGON)),
        define_gml(GEORSS_WHERE, "Envelope", Optional, Children(GML_ENVELOPE)),
        define_gml(GML_POLYGON, "exterior", Required, Children(GML_BOUNDARY)),
        define_gml(GML_BOUNDARY, "LinearRing", Required, Children(GML_RING)),
        define_gml(GML_POINT, "pos", Required, Text(Custom(check_position))),
        define_gml(GML_LINE | GML_RING, "posList", Required, Text(Custom(check_position_list))),
        define_gml(GML_ENVELOPE, "lowerCorner", Required, Text(Custom(check_position))),
        define_gml(GML_ENVELOPE, "upperCorner", Required, Text(Custom(check_position))),
    ])
};

const fn define_gml(
    parents: Parents,
    name: &'static str,
    occurs: Occurs,
    content: Content,
) -> ElementDef {
    define_element(parents, name, occurs, content).with_attributes(GML_ATTRIBUTES)
}

#[rustfmt::skip]
pub const W3C_GEO: Table = Table::new(NamespaceId::Geo, "geo:", &[
    define_element(ANYWHERE, "lat", Optional, Text(Custom(|text| check_degrees(text, 90.0)))),
    define_element(ANYWHERE, "long", Optional, Text(Custom(|text| check_degrees(text, 180.0)))),
    define_element(ANYWHERE, "alt", Optional, Text(Decimal)),
    define_element(ANYWHERE, "lat_long", Optional, Text(AnyText)),
    define_element(ANYWHERE, "location", Repeated, Any),
    define_element(RECORDS | RDF_ROOT, "Point", Repeated, Children(GEO_POINT)),
]);

fn check_degrees(text: &str, limit: f64) -> Verdict {
    match parse_decimal(text) {
        Some(degrees) if degrees.abs() <= limit => Ok(()),
        _ => reject(
            Rule::InvalidNumber,
            format!("degrees from -{limit} to {limit}"),
        ),
    }
}

/// Checks that `text` is a list of numbers for which `is_valid` holds.
fn check_numbers(text: &str, is_valid: fn(&[f64]) -> bool, expected: &'static str) -> Verdict {
    let tokens = text.split(|c: char| c == ',' || c.is_ascii_whitespace());
    let numbers: Option<Vec<f64>> = tokens
        .filter(|token| !token.is_empty())
        .map(parse_decimal)
        .collect();
    require(
        numbers.is_some_and(|numbers| is_valid(&numbers)),
        Rule::InvalidValue,
        expected,
    )?;
    require(
        !text.contains(','),
        Rule::DiscouragedValue,
        "whitespace between the numbers",
    )
}

fn are_coordinates(numbers: &[f64]) -> bool {
    numbers.chunks(2).all(|pair| {
        matches!(pair, [latitude, longitude] if latitude.abs() <= 90.0 && longitude.abs() <= 180.0)
    })
}

fn check_point(text: &str) -> Verdict {
    let is_valid = |numbers: &[f64]| numbers.len() == 2 && are_coordinates(numbers);
    check_numbers(text, is_valid, "a latitude and a longitude")
}

fn check_line(text: &str) -> Verdict {
    let is_valid = |numbers: &[f64]| numbers.len() >= 4 && are_coordinates(numbers);
    check_numbers(
        text,
        is_valid,
        "two or more pairs of latitude and longitude",
    )
}

fn check_polygon(text: &str) -> Verdict {
    let is_valid = |numbers: &[f64]| {
        numbers.len() >= 8 && are_coordinates(numbers) && numbers.ends_with(&numbers[..2])
    };
    let expected =
        "four or more pairs of latitude and longitude, of which the last equals the first";
    check_numbers(text, is_valid, expected)
}

fn check_box(text: &str) -> Verdict {
    let is_valid = |numbers: &[f64]| numbers.len() == 4 && are_coordinates(numbers);
    check_numbers(text, is_valid, "two pairs of latitude and longitude")
}

fn check_circle(text: &str) -> Verdict {
    let is_valid = |numbers: &[f64]| numbers.len() == 3 && are_coordinates(&numbers[..2]);
    check_numbers(text, is_valid, "a latitude, a longitude and a radius")
}

/// GML's ranges and dimension depend on the coordinate reference system.
fn check_position(text: &str) -> Verdict {
    check_numbers(
        text,
        |numbers| matches!(numbers.len(), 2 | 3),
        "two or three coordinates",
    )
}

fn check_position_list(text: &str) -> Verdict {
    let is_valid = |numbers: &[f64]| {
        numbers.len() >= 4 && (numbers.len().is_multiple_of(2) || numbers.len().is_multiple_of(3))
    };
    check_numbers(text, is_valid, "the coordinates of two or more positions")
}
