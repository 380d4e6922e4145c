//! The manual's tables and terminal sessions say what happens. Its Rust examples are documentation tests.

#![cfg(feature = "cli")]

use crate::common;

fn page(name: &str) -> String {
    String::from_utf8(common::read(&format!("../docs/{name}.md")))
        .unwrap()
        .replace("\r\n", "\n")
}

fn code_spans(text: &str) -> Vec<&str> {
    text.split('`').skip(1).step_by(2).collect()
}

#[test]
fn each_input_in_a_table_is_read_as_the_table_says() {
    let text = page("recovery") + &page("fields");
    let tables = text
        .split("| Written | Read as | Warning |\n|---|---|---|\n")
        .skip(1);
    let rows: Vec<&str> = tables
        .flat_map(|table| table.lines().take_while(|line| !line.is_empty()))
        .collect();
    assert!(rows.len() > 15);
    for row in rows {
        let cells: Vec<&str> = row.split('|').collect();
        let written = code_spans(cells[1])[0];
        let items = if written.starts_with("<item>") {
            written.to_owned()
        } else {
            format!("<item>{written}</item>")
        };
        let feed = feedpull::parse(common::rss(&items)).unwrap();
        for claim in cells[2].split("; ").map(code_spans) {
            let values: Vec<String> = feed
                .items
                .iter()
                .map(|item| item.field(claim[0]).expect(row).to_string())
                .collect();
            assert_eq!(values, claim[1..], "{row}");
        }
        let mut kinds: Vec<_> = common::kinds(&feed)
            .iter()
            .map(|kind| serde_json::to_value(kind).unwrap())
            .collect();
        kinds.dedup();
        assert_eq!(kinds, code_spans(cells[3]), "{row}");
    }
}

#[cfg(unix)]
#[test]
fn each_command_prints_what_follows_it() {
    let text = ["recovery", "large-feeds", "command-line", "validation"]
        .map(page)
        .concat();
    let blocks = text
        .split("```console")
        .skip(1)
        .map(|rest| rest.split("\n```").next().unwrap());
    let runs: Vec<&str> = blocks
        .flat_map(|block| block.split("\n$ ").skip(1))
        .collect();
    assert!(runs.len() > 3);
    for (command, expected) in runs.into_iter().map(|run| run.split_once('\n').unwrap()) {
        let script = format!("feedpull() {{ \"$0\" \"$@\" 2>&1; }}; {command}");
        let mut shell = std::process::Command::new("sh");
        let output = shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_feedpull")])
            .output()
            .unwrap();
        assert_eq!(
            String::from_utf8(output.stdout).unwrap().trim_end(),
            expected,
            "{command}"
        );
    }
}
