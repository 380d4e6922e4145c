//! Validation, compared with parsing the same bytes.

use feedpull::Options;
use feedpull::validate::{Profile, check, check_with};

use super::generate::Shape;
use super::inputs::{feeds, generated};
use super::{Contest, Run, contest, keep};

const PARSE: Run<Vec<u8>> = ("parse", |bytes| keep(feedpull::parse(bytes)));
const VALIDATE: Run<Vec<u8>> = ("validate", |bytes| keep(check(bytes)));
const VALIDATE_MERCHANT: Run<Vec<u8>> = ("validate merchant", |bytes| {
    keep(check_with(bytes, Options::new(), Some(Profile::Merchant)));
});

pub fn beside_parse() -> Vec<Contest> {
    let mut contests = Vec::new();
    for (name, bytes) in feeds().into_iter().chain(generated(&[Shape::Json])) {
        contests.push(contest(&name, bytes.len(), bytes, &[PARSE, VALIDATE]));
    }
    for (name, bytes) in generated(&[Shape::Product]) {
        let runs = [PARSE, VALIDATE, VALIDATE_MERCHANT];
        contests.push(contest(&name, bytes.len(), bytes, &runs));
    }
    contests
}
