//! GeoRSS Simple and GML, and W3C Basic Geo.

use super::{Elements, attribute, choice, decimal};
use crate::Extension;
use crate::model::namespace::NamespaceId;

view! {
    /// The `georss:` and `geo:` elements.
    Geo, geo, GeoRss, |e| {
        /// The first valid shape, in whichever encoding. Heights are left out, and so is a shape in projected coordinates.
        geometry: Option<Geometry> = simple(e).or_else(|| e.first("where", gml)).or_else(|| basic(&e.within(NamespaceId::Geo))),
        /// The name of the place.
        feature_name: Option<&'a str> = e.text("featureName"),
        /// What kind of place it is.
        feature_type: Option<&'a str> = e.text("featureTypeTag"),
        /// How the record relates to the place.
        relationship: Option<&'a str> = e.text("relationshipTag"),
        /// Metres above the WGS 84 ellipsoid.
        elevation: Option<f64> = e.text("elev").and_then(decimal),
        /// The floor of a building.
        floor: Option<i32> = e.number("floor"),
        /// Metres around the shape.
        radius: Option<f64> = e.text("radius").and_then(decimal),
    }
}

/// A place in WGS 84 degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Point {
    /// From -90 to 90.
    pub latitude: f64,
    /// From -180 to 180.
    pub longitude: f64,
}

/// A shape on the globe.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Geometry {
    /// One place.
    Point(Point),
    /// A path of two points or more.
    Line(Vec<Point>),
    /// A ring of four points or more, whose last repeats its first.
    Polygon(Vec<Point>),
    /// The lower and upper corners of a box.
    Box(Point, Point),
}

/// How the numbers of a position are written.
#[derive(Clone, Copy)]
struct Axes {
    /// Any after the first two are heights.
    count: usize,
    is_longitude_first: bool,
}

impl Axes {
    const USUAL: Self = Self {
        count: 2,
        is_longitude_first: false,
    };

    /// With what one GML element says of them. `None` for a reference system that is not in WGS 84 degrees.
    fn within(mut self, element: Extension<'_>) -> Option<Self> {
        if let Some(system) = attribute(element, "srsName") {
            let code = system.rsplit([':', '/', '#']).next()?;
            (self.count, self.is_longitude_first) = choice(code, SYSTEMS)?;
            // By GML 2's convention, this spelling of EPSG 4326 has the longitude first.
            self.is_longitude_first |= system.contains("epsg.xml#");
        }
        self.count = attribute(element, "srsDimension")
            .map_or(Ok(self.count), str::parse)
            .ok()?;
        (2..=4).contains(&self.count).then_some(self)
    }
}

/// The last part of a system's name, how many axes it has, and whether the longitude is the first.
const SYSTEMS: &[(&str, (usize, bool))] = &[
    ("4326", (2, false)),
    ("4979", (3, false)),
    ("4258", (2, false)),
    ("4269", (2, false)),
    ("CRS84", (2, true)),
    ("84", (2, true)),
    ("CRS84h", (3, true)),
];

fn points(text: &str, axes: Axes) -> Option<Vec<Point>> {
    let words = text
        .split(|c: char| c.is_whitespace() || c == ',')
        .filter(|word| !word.is_empty());
    let numbers: Vec<f64> = words.map(decimal).collect::<Option<_>>()?;
    let point = |position: &[f64]| {
        let &[first, second, ..] = position else {
            return None;
        };
        let (latitude, longitude) = if axes.is_longitude_first {
            (second, first)
        } else {
            (first, second)
        };
        let is_valid =
            position.len() == axes.count && latitude.abs() <= 90.0 && longitude.abs() <= 180.0;
        is_valid.then_some(Point {
            latitude,
            longitude,
        })
    };
    numbers.chunks(axes.count).map(point).collect()
}

fn shape(name: &str, points: Vec<Point>) -> Option<Geometry> {
    match (name, &points[..]) {
        ("point", &[point]) => Some(Geometry::Point(point)),
        ("box", &[lower, upper]) => Some(Geometry::Box(lower, upper)),
        ("line", [_, _, ..]) => Some(Geometry::Line(points)),
        ("polygon", [first, _, _, .., last]) if first == last => Some(Geometry::Polygon(points)),
        _ => None,
    }
}

fn simple(elements: &Elements<'_>) -> Option<Geometry> {
    ["point", "line", "polygon", "box"]
        .into_iter()
        .find_map(|name| {
            elements.first(name, |element| {
                shape(name, points(element.text(), Axes::USUAL)?)
            })
        })
}

fn gml(place: Extension<'_>) -> Option<Geometry> {
    let at = |path: &[&str]| {
        let (element, axes) =
            path.iter()
                .try_fold((place, Axes::USUAL), |(parent, axes), name| {
                    let child = parent
                        .children()
                        .find(|child| child.is(NamespaceId::Gml, name))?;
                    Some((child, axes.within(child)?))
                })?;
        points(element.text(), axes)
    };
    let read = |name, path: &[&str]| shape(name, at(path)?);
    read("point", &["Point", "pos"])
        .or_else(|| read("line", &["LineString", "posList"]))
        .or_else(|| read("polygon", &["Polygon", "exterior", "LinearRing", "posList"]))
        .or_else(|| {
            shape(
                "box",
                [
                    at(&["Envelope", "lowerCorner"])?,
                    at(&["Envelope", "upperCorner"])?,
                ]
                .concat(),
            )
        })
}

fn basic(elements: &Elements<'_>) -> Option<Geometry> {
    let point = |elements: &Elements<'_>| {
        shape(
            "point",
            points(
                &format!("{} {}", elements.text("lat")?, elements.text("long")?),
                Axes::USUAL,
            )?,
        )
    };
    point(elements).or_else(|| elements.first("Point", |element| point(&Elements::inside(element))))
}
