//! Prints a feed's channel, image and items from the three element handlers and the tag stack.
//!
//! `cargo run --example handlers -- testdata/feeds/blog.xml`

use std::error::Error;
use std::fs::File;

use feedpull::elements::{Element, Handler, Path, Reader};

#[derive(Default)]
struct Printer {
    text: String,
}

impl Handler for Printer {
    fn start_element(&mut self, element: Element<'_>, _: Path<'_>) {
        self.text.clear();
        if matches!(
            element.name(),
            "channel" | "feed" | "image" | "item" | "entry"
        ) {
            println!("{}", element.name());
        }
    }

    fn character_data(&mut self, text: &str, _: Path<'_>) {
        self.text.push_str(text);
    }

    fn end_element(&mut self, path: Path<'_>) {
        let parent = path.names().rev().nth(1).unwrap_or("");
        let is_in_record = matches!(parent, "channel" | "feed" | "image" | "item" | "entry");
        if is_in_record && matches!(path.name(), "title" | "link" | "url") && !self.text.is_empty()
        {
            // `{:?}` keeps a publisher's control characters away from the terminal.
            println!("  {}: {:?}", path.name(), self.text.trim());
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: handlers FILE")?;
    Ok(Reader::new(File::open(path)?).run(&mut Printer::default())?)
}
