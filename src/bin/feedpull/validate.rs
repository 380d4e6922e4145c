//! `feedpull validate`.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;

use clap::builder::styling::{AnsiColor, Style};
use feedpull::Options;
use feedpull::validate::{Finding, Rule, Severity, Validator};
use serde::Serialize;

use crate::args::{FindingFormat, Validate};
use crate::check::fail_on_closed_pipe;
use crate::failure::{ExitStatus, Failure, Outcome, label, printable, report_and_continue};
use crate::progress::Watched;
use crate::{input, json, output};

/// The text format prints this many findings of each rule, and counts the rest.
const MAX_PRINTED_PER_RULE: u64 = 3;

pub fn run(arguments: &Validate) -> Outcome {
    input::refuse_standard_input_twice(&arguments.inputs)?;
    fail_on_closed_pipe(validate_inputs(arguments))
}

fn validate_inputs(arguments: &Validate) -> Outcome {
    let mut status = ExitStatus::Success;
    for input in &arguments.inputs {
        let outcome = match arguments.format {
            FindingFormat::Text => validate_input(input, arguments, TextPrinter::new(input)),
            FindingFormat::Jsonl => validate_input(input, arguments, JsonPrinter::new(input)),
        };
        status = status.max(report_and_continue(outcome)?);
    }
    match status {
        ExitStatus::Success => Ok(()),
        _ => Err(Failure::Reported(status)),
    }
}

fn validate_input(input: &Path, arguments: &Validate, mut printer: impl Printer) -> Outcome {
    let (source, options) = open_input(input, arguments)?;
    let mut outcome = Ok(());
    let mut is_complete = true;
    for result in Validator::with_options(source, options, arguments.profile.map(Into::into)) {
        match result {
            Ok(finding) => {
                if finding.is_error() || arguments.reading.strict {
                    outcome = Err(Failure::Reported(ExitStatus::Failure));
                }
                printer.print_finding(&finding)?;
            }
            Err(error) => {
                outcome = Err(Failure::of(input, error));
                is_complete = false;
            }
        }
    }
    printer.finish(is_complete)?;
    outcome
}

fn open_input(input: &Path, arguments: &Validate) -> Result<(Box<dyn Read>, Options), Failure> {
    let options = arguments.reading.options();
    let Some(url) = input::url(input) else {
        let source = input::local(input, true).map_err(|cause| Failure::of(input, cause))?;
        return Ok((Box::new(source), options));
    };
    let fetching = &arguments.fetching;
    let response = fetching
        .request(url)
        .and_then(|request| fetching.client().feed(request))
        .map_err(|error| Failure::of(input, error))?;
    let options = response.options(options);
    Ok((Box::new(Watched::new(response, None, true)), options))
}

/// Prints the findings of one input.
trait Printer {
    fn print_finding(&mut self, finding: &Finding) -> io::Result<()>;
    /// `is_complete` is false if an I/O error or a limit ended the validation.
    fn finish(self, is_complete: bool) -> io::Result<()>;
}

struct JsonPrinter {
    file: String,
    line: Vec<u8>,
    out: io::BufWriter<output::Stdout>,
}

#[derive(Serialize)]
struct JsonRow<'a> {
    file: &'a str,
    #[serde(flatten)]
    finding: &'a Finding,
}

impl JsonPrinter {
    fn new(input: &Path) -> Self {
        Self {
            file: label(input),
            line: Vec::new(),
            out: output::buffered(),
        }
    }
}

impl Printer for JsonPrinter {
    fn print_finding(&mut self, finding: &Finding) -> io::Result<()> {
        let file = &self.file;
        self.line.clear();
        json::append(&mut self.line, &JsonRow { file, finding });
        self.line.push(b'\n');
        self.out.write_all(&self.line)
    }

    fn finish(mut self, _: bool) -> io::Result<()> {
        self.out.flush()
    }
}

/// Writes to standard output directly, because [`output::Stdout`] would escape the colors.
/// The file name and the messages have no control characters.
struct TextPrinter {
    file: String,
    has_color: bool,
    finding_counts: BTreeMap<Rule, u64>,
}

impl TextPrinter {
    fn new(input: &Path) -> Self {
        let is_color_allowed = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        Self {
            file: printable(&label(input)),
            has_color: is_color_allowed && io::stdout().is_terminal(),
            finding_counts: BTreeMap::new(),
        }
    }

    /// Returns `severity[rule]`.
    fn format_rule(&self, rule: Rule) -> String {
        let severity = rule.severity();
        let style = match severity {
            _ if !self.has_color => Style::new(),
            Severity::Error => AnsiColor::Red.on_default().bold(),
            Severity::Warning => AnsiColor::Yellow.on_default().bold(),
        };
        format!("{style}{severity}[{rule}]{style:#}")
    }

    fn format_total(&self, severity: Severity) -> String {
        let counts = self.finding_counts.iter();
        let total: u64 = counts
            .filter(|(rule, _)| rule.severity() == severity)
            .map(|(_, count)| count)
            .sum();
        format!("{total} {severity}{}", if total == 1 { "" } else { "s" })
    }
}

impl Printer for TextPrinter {
    fn print_finding(&mut self, finding: &Finding) -> io::Result<()> {
        let count = self.finding_counts.entry(finding.rule).or_default();
        *count += 1;
        if *count > MAX_PRINTED_PER_RULE {
            return Ok(());
        }
        let Finding { line, message, .. } = finding;
        let rule = self.format_rule(finding.rule);
        writeln!(io::stdout(), "{}:{line}: {rule}: {message}", self.file)
    }

    fn finish(self, is_complete: bool) -> io::Result<()> {
        let file = &self.file;
        let mut out = io::stdout().lock();
        for (rule, count) in &self.finding_counts {
            if *count > MAX_PRINTED_PER_RULE {
                let rule = self.format_rule(*rule);
                let omitted_count = count - MAX_PRINTED_PER_RULE;
                writeln!(
                    out,
                    "{file}: {rule}: {omitted_count} more; --format jsonl lists all"
                )?;
            }
        }
        if is_complete && !self.finding_counts.is_empty() {
            let errors = self.format_total(Severity::Error);
            let warnings = self.format_total(Severity::Warning);
            writeln!(out, "{file}: {errors}, {warnings}")?;
        }
        out.flush()
    }
}
