//! Every contest as a Markdown table of MB/s. Name groups on the command line to run only those.
//!
//! The entrants take turns, so a busy machine slows them alike, and each is given its best round.
//! The last column is the first entrant's speed over that of the fastest other one.
//! `FEEDPULL_CHART` names an SVG file to draw the `parse` ratios in.

mod support;

use std::fmt::Write;
use std::time::{Duration, Instant};

use support::Contest;

const TIME_PER_CONTEST: Duration = Duration::from_millis(600);
const MIN_ROUNDS: usize = 3;
const BYTES_PER_TURN: usize = 1_000_000;

fn main() {
    let selected_groups: Vec<_> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    for (group, contests) in support::GROUPS.iter().filter(|(group, _)| {
        selected_groups.is_empty() || selected_groups.iter().any(|name| name == group)
    }) {
        let rows: Vec<_> = contests()
            .iter()
            .map(|contest| (contest.input.clone(), speeds(contest)))
            .collect();
        let mut columns: Vec<&str> = Vec::new();
        for (name, _) in rows.iter().flat_map(|(_, speeds)| speeds) {
            columns.extend(Some(name).filter(|name| !columns.contains(name)));
        }
        let cell = |value: Option<f64>, digits: usize| {
            value.map_or("-".to_owned(), |value| format!("{value:.digits$}"))
        };
        let speed = |speeds: &Speeds, column: &str| {
            speeds
                .iter()
                .find(|(name, _)| *name == column)
                .map(|(_, speed)| *speed)
        };
        println!(
            "\n## {group}\n\n| input | {} | ratio |\n|---|{}",
            columns.join(" | "),
            "--:|".repeat(columns.len() + 1)
        );
        for (input, speeds) in &rows {
            let cells: Vec<_> = columns
                .iter()
                .map(|column| cell(speed(speeds, column), 0))
                .collect();
            println!(
                "| {input} | {} | {} |",
                cells.join(" | "),
                cell(ratio(speeds), 2)
            );
        }
        let means: Vec<_> = columns
            .iter()
            .map(|column| {
                cell(
                    geometric_mean(rows.iter().filter_map(|(_, speeds)| speed(speeds, column))),
                    0,
                )
            })
            .collect();
        println!(
            "| **geometric mean** | {} | **{}** |",
            means.join(" | "),
            cell(
                geometric_mean(rows.iter().filter_map(|(_, speeds)| ratio(speeds))),
                2
            )
        );
        if let (Ok(path), "parse") = (std::env::var("FEEDPULL_CHART"), *group) {
            std::fs::write(path, chart(&rows)).expect("FEEDPULL_CHART can be written");
        }
    }
}

type Speeds = Vec<(&'static str, f64)>;

fn speeds(contest: &Contest) -> Speeds {
    let mut best: Speeds = contest
        .entrants
        .iter()
        .map(|entrant| (entrant.name, 0.0))
        .collect();
    let (began, mut rounds) = (Instant::now(), 0);
    while rounds < MIN_ROUNDS || began.elapsed() < TIME_PER_CONTEST {
        for (entrant, (_, best)) in contest.entrants.iter().zip(&mut best) {
            let repeats = BYTES_PER_TURN.div_ceil(entrant.bytes);
            let time = (entrant.time)(repeats as u64);
            *best = best.max((entrant.bytes * repeats) as f64 / time.as_secs_f64() / 1e6);
        }
        rounds += 1;
    }
    best
}

fn ratio(speeds: &Speeds) -> Option<f64> {
    Some(
        speeds[0].1
            / speeds[1..]
                .iter()
                .map(|(_, speed)| *speed)
                .reduce(f64::max)?,
    )
}

fn geometric_mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let logs: Vec<_> = values.map(f64::ln).collect();
    (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
}

fn chart(rows: &[(String, Speeds)]) -> String {
    let mut bars: Vec<_> = rows
        .iter()
        .filter_map(|(input, speeds)| Some((input, ratio(speeds)?)))
        .collect();
    bars.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (left, height) = (170.0, 50 + 18 * bars.len());
    let scale = 420.0 / bars.first().map_or(1.0, |(_, ratio)| *ratio);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 640 {height}\" font-family=\"sans-serif\" font-size=\"12\">\n"
    );
    svg += "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n<text x=\"10\" y=\"20\" font-size=\"14\">feedpull's speed over the fastest peer's on each feed (the line is 1×)</text>\n";
    for (row, (input, ratio)) in bars.iter().enumerate() {
        let (y, width, input) = (
            34 + 18 * row,
            ratio * scale,
            html_escape::encode_text(input),
        );
        let _ = writeln!(
            svg,
            "<text x=\"{}\" y=\"{}\" text-anchor=\"end\">{input}</text><rect x=\"{left}\" y=\"{y}\" width=\"{width:.0}\" height=\"14\" fill=\"#5b8fd0\"/><text x=\"{:.0}\" y=\"{1}\">{ratio:.1}×</text>",
            left - 6.0,
            y + 11,
            left + width + 5.0
        );
    }
    svg + &format!(
        "<path d=\"M{:.0} 30V{}\" stroke=\"#222\"/>\n</svg>\n",
        left + scale,
        height - 12
    )
}
