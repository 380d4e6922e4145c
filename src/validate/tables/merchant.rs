//! Google Merchant Center's product data specification. Google calls the elements attributes.

use super::prelude::*;
use crate::validate::value::{codes, date, number};
use crate::value::is_one_of;

const PRODUCTS: Parents = ITEMS & !LIVE_ITEM;
const PRICE: Content = Text(Custom(check_price));
const DATE: Content = Text(Custom(date::check_iso8601));
const FLAG: Content = Text(OneOfIgnoringCase(&["yes", "no", "true", "false"]));
const WEIGHT: Content = Text(Custom(|text| {
    check_measure(
        text,
        &["lb", "oz", "g", "kg"],
        "a number and lb, oz, g or kg",
    )
}));
const LENGTH: Content = Text(Custom(|text| {
    check_measure(text, &["cm", "in"], "a number and cm or in")
}));
const ENERGY_CLASS: Content = Text(OneOfIgnoringCase(&[
    "A+++", "A++", "A+", "A", "B", "C", "D", "E", "F", "G",
]));
const AVAILABILITY: &[&str] = &[
    "in_stock",
    "out_of_stock",
    "preorder",
    "backorder",
    "build_to_order",
    "in stock",
    "out of stock",
];

#[rustfmt::skip]
const ELEMENTS: &[ElementDef] = &[
    define_element(PRODUCTS, "id", Optional, Text(Custom(check_id))).with_check(check_unique_id),
    define_element(PRODUCTS, "title", Optional, Text(PreferredMaxChars(150))),
    define_element(PRODUCTS, "description", Optional, Text(PreferredMaxChars(5000))),
    define_element(PRODUCTS, "structured_title", Optional, Any),
    define_element(PRODUCTS, "structured_description", Optional, Any),
    define_element(PRODUCTS, "link", Optional, Text(HttpUrl)),
    define_element(PRODUCTS, "mobile_link", Optional, Text(HttpUrl)),
    define_element(PRODUCTS, "canonical_link", Optional, Text(HttpUrl)),
    define_element(PRODUCTS, "ads_redirect", Optional, Text(RequiredText)),
    define_element(PRODUCTS, "image_link", Optional, Text(HttpUrl)),
    define_element(PRODUCTS, "additional_image_link", Repeated, Text(HttpUrl)),
    define_element(PRODUCTS, "lifestyle_image_link", Repeated, Text(HttpUrl)),

    define_element(PRODUCTS, "availability", Optional, Text(OneOfIgnoringCase(AVAILABILITY))),
    define_element(PRODUCTS, "availability_date", Optional, DATE),
    define_element(PRODUCTS, "expiration_date", Optional, DATE),
    define_element(PRODUCTS | PRODUCT_SHIPPING, "price", Optional, PRICE),
    define_element(PRODUCTS, "sale_price", Optional, PRICE),
    define_element(PRODUCTS, "cost_of_goods_sold", Optional, PRICE),
    define_element(PRODUCTS, "auto_pricing_min_price", Optional, PRICE),
    define_element(PRODUCTS, "maximum_retail_price", Optional, PRICE),
    define_element(PRODUCTS, "sale_price_effective_date", Optional, Text(Custom(check_date_range))),
    define_element(PRODUCTS, "unit_pricing_measure", Optional, Text(RequiredText)),
    define_element(PRODUCTS, "unit_pricing_base_measure", Optional, Text(RequiredText)),
    define_element(PRODUCTS, "installment", Optional, Any),
    define_element(PRODUCTS, "subscription_cost", Optional, Any),
    define_element(PRODUCTS, "loyalty_program", Repeated, Any),

    define_element(PRODUCTS, "google_product_category", Optional, Text(AnyText)),
    define_element(PRODUCTS, "product_type", Repeated, Text(PreferredMaxChars(750))),
    define_element(PRODUCTS, "brand", Optional, Text(MaxChars(70))),
    define_element(PRODUCTS, "gtin", Repeated, Text(Custom(check_gtin))),
    define_element(PRODUCTS, "mpn", Optional, Text(MaxChars(70))),
    define_element(PRODUCTS, "identifier_exists", Optional, FLAG),
    define_element(PRODUCTS, "external_seller_id", Optional, Text(MaxChars(50))),

    define_element(PRODUCTS, "condition", Optional, Text(OneOfIgnoringCase(&["new", "refurbished", "used"]))),
    define_element(PRODUCTS, "adult", Optional, FLAG),
    define_element(PRODUCTS, "is_bundle", Optional, FLAG),
    define_element(PRODUCTS, "multipack", Optional, Text(NonNegativeInteger)),
    define_element(PRODUCTS, "certification", Repeated, Any),
    define_element(PRODUCTS, "energy_efficiency_class", Optional, ENERGY_CLASS),
    define_element(PRODUCTS, "min_energy_efficiency_class", Optional, ENERGY_CLASS),
    define_element(PRODUCTS, "max_energy_efficiency_class", Optional, ENERGY_CLASS),
    define_element(PRODUCTS, "age_group", Optional, Text(OneOfIgnoringCase(&["newborn", "infant", "toddler", "kids", "adult"]))),
    define_element(PRODUCTS, "gender", Optional, Text(OneOfIgnoringCase(&["male", "female", "unisex"]))),
    define_element(PRODUCTS, "color", Optional, Text(MaxChars(100))),
    define_element(PRODUCTS, "material", Optional, Text(MaxChars(200))),
    define_element(PRODUCTS, "pattern", Optional, Text(MaxChars(100))),
    define_element(PRODUCTS, "size", Optional, Text(MaxChars(100))),
    define_element(PRODUCTS, "size_type", Repeated, Text(OneOfIgnoringCase(&["regular", "petite", "maternity", "big", "tall", "plus"]))),
    define_element(PRODUCTS, "size_system", Optional, Text(OneOfIgnoringCase(&["US", "UK", "EU", "DE", "FR", "JP", "CN", "IT", "BR", "MEX", "AU"]))),
    define_element(PRODUCTS, "item_group_id", Optional, Text(MaxChars(50))),
    define_element(PRODUCTS, "product_length", Optional, LENGTH),
    define_element(PRODUCTS, "product_width", Optional, LENGTH),
    define_element(PRODUCTS, "product_height", Optional, LENGTH),
    define_element(PRODUCTS, "product_weight", Optional, WEIGHT),
    define_element(PRODUCTS, "product_detail", Repeated, Any),
    define_element(PRODUCTS, "product_highlight", Repeated, Text(MaxChars(150))),

    define_element(PRODUCTS, "custom_label_0", Optional, Text(MaxChars(100))),
    define_element(PRODUCTS, "custom_label_1", Optional, Text(MaxChars(100))),
    define_element(PRODUCTS, "custom_label_2", Optional, Text(MaxChars(100))),
    define_element(PRODUCTS, "custom_label_3", Optional, Text(MaxChars(100))),
    define_element(PRODUCTS, "custom_label_4", Optional, Text(MaxChars(100))),
    define_element(PRODUCTS, "promotion_id", Repeated, Text(AnyText)),
    define_element(PRODUCTS, "pause", Optional, Text(OneOfIgnoringCase(&["ads", "all"]))),
    define_element(PRODUCTS, "included_destination", Repeated, Text(RequiredText)),
    define_element(PRODUCTS, "excluded_destination", Repeated, Text(RequiredText)),
    define_element(PRODUCTS, "shopping_ads_excluded_country", Repeated, Text(Country)),

    define_element(PRODUCTS, "shipping", Repeated, Children(PRODUCT_SHIPPING)),
    define_element(PRODUCTS, "shipping_label", Optional, Text(MaxChars(100))),
    define_element(PRODUCTS, "shipping_weight", Optional, WEIGHT),
    define_element(PRODUCTS, "shipping_length", Optional, LENGTH),
    define_element(PRODUCTS, "shipping_width", Optional, LENGTH),
    define_element(PRODUCTS, "shipping_height", Optional, LENGTH),
    define_element(PRODUCTS, "ships_from_country", Optional, Text(Country)),
    define_element(PRODUCTS | PRODUCT_SHIPPING, "min_handling_time", Optional, Text(NonNegativeInteger)),
    define_element(PRODUCTS | PRODUCT_SHIPPING, "max_handling_time", Optional, Text(NonNegativeInteger)),
    define_element(PRODUCT_SHIPPING, "min_transit_time", Optional, Text(NonNegativeInteger)),
    define_element(PRODUCT_SHIPPING, "max_transit_time", Optional, Text(NonNegativeInteger)),
    define_element(PRODUCT_SHIPPING, "service", Optional, Text(AnyText)),
    define_element(PRODUCT_SHIPPING, "location_group_name", Optional, Text(AnyText)),
    define_element(PRODUCT_SHIPPING | PRODUCT_TAX, "country", Optional, Text(Country)),
    define_element(PRODUCT_SHIPPING | PRODUCT_TAX, "region", Optional, Text(AnyText)),
    define_element(PRODUCT_SHIPPING | PRODUCT_TAX, "postal_code", Optional, Text(AnyText)),
    define_element(PRODUCT_SHIPPING | PRODUCT_TAX, "location_id", Optional, Text(AnyText)),
    define_element(PRODUCTS, "tax", Repeated, Children(PRODUCT_TAX)),
    define_element(PRODUCTS, "tax_category", Optional, Text(MaxChars(100))),
    define_element(PRODUCT_TAX, "rate", Required, Text(NonNegativeDecimal)),
    define_element(PRODUCT_TAX, "tax_ship", Optional, FLAG),
];

const RSS_PRODUCTS: Parents = PRODUCTS & !ENTRY;

pub const MERCHANT: Table = Table {
    coverage: Coverage::Evolving,
    constraints: &[
        expect_any(PRODUCTS, &["g:id"], Rule::MerchantRequired),
        expect_any(PRODUCTS, &["g:image_link"], Rule::MerchantRequired),
        expect_any(PRODUCTS, &["g:availability"], Rule::MerchantRequired),
        expect_any(PRODUCTS, &["g:price"], Rule::MerchantRequired),
        expect_any(
            PRODUCTS,
            &["g:brand", "g:identifier_exists"],
            Rule::MissingRecommended,
        ),
        // These replace the formats' own constraints, since Google accepts either spelling.
        expect_any(
            RSS_PRODUCTS,
            &["title", "g:title", "g:structured_title"],
            Rule::MerchantRequired,
        ),
        expect_any(
            RSS_PRODUCTS,
            &["description", "g:description", "g:structured_description"],
            Rule::MerchantRequired,
        ),
        expect_any(RSS_PRODUCTS, &["link", "g:link"], Rule::MerchantRequired),
        expect_any(RSS_20_ITEM, &["guid", "g:id"], Rule::MissingGuid),
        expect_any(
            ENTRY,
            &["atom:title", "g:title", "g:structured_title"],
            Rule::MerchantRequired,
        ),
        expect_any(
            ENTRY,
            &["atom:summary", "g:description", "g:structured_description"],
            Rule::MerchantRequired,
        ),
        expect_any(
            ENTRY,
            &["atom:link rel=\"alternate\"", "g:link"],
            Rule::MerchantRequired,
        ),
    ],
    item_check: Some(check_product),
    ..Table::new(NamespaceId::Merchant, "g:", ELEMENTS)
};

fn check_id(text: &str) -> Verdict {
    RequiredText.check(text)?;
    MaxChars(50).check(text)
}

fn check_unique_id(id: &Node<'_>, checker: &mut Checker) {
    checker.check_unique_id(&id.location, "g:id", id.element.text().trim_ascii());
}

fn check_product(product: &Node<'_>, checker: &mut Checker) {
    for (names, max_chars) in [
        (&["title", "structured_title"][..], 150),
        (&["description", "summary", "structured_description"], 5000),
    ] {
        let element = checker.check_not_blank(product, names, Rule::MerchantRequired);
        // The rows of the table check Google's own elements.
        if let Some(element) =
            element.filter(|element| element.namespace() != Some(NamespaceId::Merchant))
            && element.text().len() > max_chars
        {
            checker.check_text(
                &Node::new(&product.location, element),
                element.text().trim_ascii(),
                &PreferredMaxChars(max_chars),
            );
        }
    }
    check_availability_date(product, checker);
}

fn check_availability_date(product: &Node<'_>, checker: &mut Checker) {
    let find_child = |name| product.element.find_child(NamespaceId::Merchant, name);
    let availability = find_child("availability").map_or("", |child| child.text().trim_ascii());
    if is_one_of(availability, &["preorder", "backorder"])
        && find_child("availability_date").is_none()
    {
        let message = format_args!(
            "{product} has no <g:availability_date>, which the availability \"{availability}\" requires"
        );
        checker.add(Rule::MerchantRequired, product, message);
    }
}

fn check_price(text: &str) -> Verdict {
    let parts = text.split_at_checked(text.len().saturating_sub(3));
    let is_valid = parts.is_some_and(|(amount, currency)| {
        amount.strip_suffix(' ').is_some_and(number::is_fixed_point) && codes::is_currency(currency)
    });
    require(
        is_valid,
        Rule::InvalidPrice,
        "an amount and an ISO 4217 currency code, such as 15.00 USD",
    )
}

fn check_measure(text: &str, units: &[&str], expected: &'static str) -> Verdict {
    let amount = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = &text[amount.len()..];
    let is_valid = number::is_fixed_point(amount.trim_ascii_end()) && is_one_of(unit, units);
    require(is_valid, Rule::InvalidValue, expected)
}

fn check_date_range(text: &str) -> Verdict {
    let is_date = |part: &str| date::check_iso8601(part.trim_ascii()).is_ok();
    require(
        text.split_once('/')
            .is_some_and(|(start, end)| is_date(start) && is_date(end)),
        Rule::InvalidDate,
        "two ISO 8601 dates separated by /",
    )
}

/// Google ignores spaces and hyphens. The last digit is GS1's check digit.
fn check_gtin(text: &str) -> Verdict {
    let mut digit_count = 0;
    let mut weighted_sum = 0;
    for byte in text
        .bytes()
        .rev()
        .filter(|byte| !matches!(byte, b' ' | b'-'))
    {
        if !byte.is_ascii_digit() || digit_count == 14 {
            digit_count = 0;
            break;
        }
        weighted_sum += u32::from(byte - b'0') * if digit_count % 2 == 0 { 1 } else { 3 };
        digit_count += 1;
    }
    require(
        matches!(digit_count, 8 | 12..=14) && weighted_sum % 10 == 0,
        Rule::InvalidValue,
        "a GTIN of 8, 12, 13 or 14 digits with a correct check digit",
    )
}
