//! A publisher's text inside a message.

use std::fmt::{self, Write};

/// Shows a publisher's text in a message: short, on one line, and harmless to a terminal.
pub struct Excerpt<'a>(pub &'a str);

impl fmt::Display for Excerpt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_CHARS: usize = 80;
        if self.0.len() <= MAX_CHARS && self.0.bytes().all(|b| (b' '..=b'~').contains(&b)) {
            return f.write_str(self.0);
        }
        for (count, c) in self.0.chars().enumerate() {
            let steers_text = matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
            if count == MAX_CHARS {
                return f.write_char('…');
            } else if c.is_control() || steers_text {
                write!(f, "{}", c.escape_default())?;
            } else {
                f.write_char(c)?;
            }
        }
        Ok(())
    }
}
