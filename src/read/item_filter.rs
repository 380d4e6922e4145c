//! What the interfaces that deliver only items do with the other events.

use crate::error::Error;
use crate::model::{Channel, Event, Warning};

#[derive(Debug, Default)]
pub struct ItemFilter {
    channel: Option<Box<Channel>>,
    first_data_loss: Option<Warning>,
    data_loss_count: u64,
    has_dropped_extensions: bool,
}

impl ItemFilter {
    /// Takes an event that is no item. The last one fails if data was lost, since these interfaces show no warnings.
    pub fn add_event(&mut self, event: Event) -> Result<(), Error> {
        match event {
            Event::Channel(channel) => self.channel = Some(channel),
            Event::End(channel) => {
                self.channel = Some(channel);
                if let Some(warning) = self.first_data_loss.take() {
                    return Err(Error::incomplete(&warning, self.data_loss_count));
                }
            }
            Event::Warning(warning) if warning.is_data_loss() => {
                self.first_data_loss.get_or_insert(warning);
                self.data_loss_count += 1;
            }
            Event::Extensions(_) => self.has_dropped_extensions = true,
            Event::Warning(_) | Event::Image(_) | Event::Item(_) => {}
        }
        Ok(())
    }

    /// The latest channel.
    pub fn channel(&self) -> Option<&Channel> {
        self.channel.as_deref()
    }

    /// Whether some of the channel's extensions were emitted as events, and so are not in [`channel`](Self::channel).
    pub fn has_dropped_extensions(&self) -> bool {
        self.has_dropped_extensions
    }
}
