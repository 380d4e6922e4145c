//! `feedpull check`.

use std::io::{self, Write};
use std::path::Path;

use feedpull::{Delivery, Event};

use crate::args::Check;
use crate::batch::Stop;
use crate::failure::{ExitStatus, Failure, Outcome, label, printable};
use crate::input;
use crate::jobs::{self, Lane};

pub fn run(arguments: &Check) -> Outcome {
    input::refuse_standard_input_twice(&arguments.inputs)?;
    fail_on_closed_pipe(jobs::run(
        arguments.inputs.len(),
        1,
        false,
        |index, lane| check(&arguments.inputs[index], arguments, lane),
    ))
}

/// Exit status 0 would say that the feed passed, but a closed pipe ends the command before it can know that.
pub fn fail_on_closed_pipe(outcome: Outcome) -> Outcome {
    match outcome {
        Err(Failure::Output(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => {
            Err(Failure::Reported(ExitStatus::Failure))
        }
        outcome => outcome,
    }
}

fn check(input: &Path, arguments: &Check, mut lane: Lane<'_>) -> Outcome {
    let (name, mut outcome) = (printable(&label(input)), Ok(()));
    let mut reader = input::open(
        input,
        arguments.reading.options().extensions(false),
        &arguments.fetching,
        true,
    )?
    .reader();
    let read = reader.for_each_batch(
        |_, _: &mut Vec<()>| {},
        |delivery| match delivery {
            Delivery::Event(Event::Warning(warning)) => {
                outcome = Err(Failure::Reported(ExitStatus::Failure));
                Ok(writeln!(
                    lane,
                    "{name}:{}: {}",
                    warning.line, warning.message
                )?)
            }
            Delivery::Pause => Ok::<(), Stop>(lane.flush()?),
            _ => Ok(()),
        },
    );
    read.or_else(|stop| stop.outcome(input)).and(outcome)
}
