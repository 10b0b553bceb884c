//! Output files: whole or untouched, never at the cost of an input, and with users' text kept as text.

use std::fs;

use crate::support::{file, finish, path, read, run, shell, spawn};

const TINY: &str = "start:\nab\n..\ngoal:\n..\n.a";

#[test]
fn an_input_is_never_overwritten() {
    for (command, name) in
        [("solve", "own.svg"), ("count", "own.svg"), ("show", "own.svg"), ("graph", "own.dot")]
    {
        let refused = run(&format!("{command} {} --output ./{name}", file(name, TINY)));
        assert!(refused.code == 2 && refused.stderr.contains("is the input"), "{}", refused.stderr);
        assert_eq!(read(name), TINY);
    }
}

#[test]
fn a_write_that_fails_leaves_the_old_file() {
    for (command, name) in [("solve", "old.svg"), ("solve", "old.html"), ("graph", "old.csv")] {
        let script = format!("ulimit -f 2; exec $S {command} klotski -q --output {}", file(name, "old"));
        let failed = finish(shell(&script));
        assert!(failed.code == 2 && failed.stderr.contains(name), "{}", failed.stderr);
        assert_eq!(read(name), "old");
    }
}

#[test]
fn a_closed_pipe_does_not_cost_the_file() {
    let mut child = spawn(&format!("solve klotski --output {}", file("piped.svg", "")));
    drop(child.stdout.take());
    assert_eq!(finish(child).code, 0);
    assert!(read("piped.svg").trim_end().ends_with("</svg>"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for arguments in ["--help", "--version", "man", "completions bash", "boards", "solve klotski"] {
        assert_eq!(finish(shell(&format!("$S {arguments} >/dev/full"))).code, 2, "{arguments}");
    }
}

#[test]
fn a_spreadsheet_and_graphviz_read_labels_as_text() {
    let board = file("formula.board", "name: =a\\b\nstart:\n+-\n\\.\ngoal:\n..\n.+");
    run(&format!("graph {board} --output formula.csv"));
    assert!(read("formula.csv").contains(r#","'+-:\.","#));
    run(&format!("graph {board} --output formula.dot"));
    assert!(read("formula.dot").starts_with("graph \"=a\\b\" {\n0 [board=\"+-:\\.\","));
    assert!(run(&format!("solve {board} --csv")).stdout.contains("\n\"'=a\\b\",\"optimal\","));
}

#[test]
fn a_long_sheet_comes_in_pages() {
    fs::remove_file(path("long-page-2.svg")).ok();
    assert!(run("solve maxi-ma --sheet --output long.svg").stderr.contains("pages"));
    assert!(read("long-page-2.svg").contains("<svg"));
    run("solve maxi-ma -q --sheet --output long.html");
    assert!(read("long.html").matches("<svg").count() > 1);
}

#[test]
fn show_draws_the_board_alone_under_its_whole_title() {
    let title = "word ".repeat(30);
    run(&format!("show {} --output still.svg", file("still.board", &format!("name: {title}\n{TINY}"))));
    let picture = read("still.svg");
    let lines = picture.split("<text").skip(1).map(|text| text.matches("word").count());
    assert!(lines.clone().sum::<usize>() >= 30 && lines.max() < Some(15), "{picture}");
}
