//! Decides when an incomplete step is retried, so that all retries together take linear time.

/// A step that has at most this much text ahead of it is retried after every push.
const CHEAP_STEP_BYTES: usize = 512;
/// How many retries of one step its hint may cause.
const MAX_HINTED_RETRIES: u8 = 16;

pub struct RetryState {
    is_waiting: bool,
    /// How much text the step had ahead of it in its latest attempt.
    attempted_bytes: usize,
    hinted_retry_count: u8,
}

impl RetryState {
    /// The state before any text has arrived.
    pub fn new() -> Self {
        Self {
            is_waiting: true,
            attempted_bytes: 0,
            hinted_retry_count: 0,
        }
    }

    #[inline]
    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    #[inline]
    pub fn record_success(&mut self) {
        self.hinted_retry_count = 0;
    }

    pub fn record_incomplete(&mut self, attempted_bytes: usize) {
        self.is_waiting = true;
        self.attempted_bytes = attempted_bytes;
    }

    pub fn stop_waiting(&mut self) {
        self.is_waiting = false;
    }

    /// Stops waiting if the `unread` text, whose last `new_bytes` have just arrived, justifies a retry.
    ///
    /// Retrying only when the text has doubled would be linear, but could delay an item whose last
    /// byte has arrived. The `hint` releases that item at once.
    pub fn observe(&mut self, unread: &str, new_bytes: usize, hint: &str, max_record_bytes: usize) {
        if !self.is_waiting {
            return;
        }
        let passes_limit = (self.attempted_bytes..unread.len()).contains(&max_record_bytes);
        let has_doubled = unread.len() >= 2 * self.attempted_bytes;
        if unread.len() <= CHEAP_STEP_BYTES || has_doubled || passes_limit {
            self.is_waiting = false;
        } else if self.hinted_retry_count < MAX_HINTED_RETRIES && hint.len() < CHEAP_STEP_BYTES {
            let search_start = unread
                .len()
                .saturating_sub(new_bytes + hint.len().saturating_sub(1));
            if memchr::memmem::find(&unread.as_bytes()[search_start..], hint.as_bytes()).is_some() {
                self.hinted_retry_count += 1;
                self.is_waiting = false;
            }
        }
    }
}
