//! Boards that come as pictures. The crate that reads them tests the reading.

use std::fs;

use crate::support::{path, pipe, run};

const SCREENSHOT: &[u8] = include_bytes!("../fixtures/screenshot.jpg");
const DRAWING: &str = "//   B B . . . C\n//   D . . E . C\n//   D A A E . C\n//   D . . E . .\n//   F . . . G G\n//   F . H H H .\n";

#[test]
fn every_command_shows_the_board_as_it_was_read() {
    // Its name says nothing of its kind.
    fs::write(path("shot"), SCREENSHOT).unwrap();
    for command in
        ["solve", "solve --quiet", "solve -n 2", "count", "hint", "hardest", "sample -n 2", "solve klotski"]
    {
        let text = run(&format!("{command} shot"));
        assert_eq!((text.code, text.stdout.matches(DRAWING).count()), (0, 1), "{command}: {}", text.stdout);
        let json = run(&format!("{command} shot --json"));
        let last = json.stdout.lines().last().unwrap();
        assert_eq!(last.matches(r#""level":"#).count(), 1, "{command}: {last}");
    }
    let solved = run("solve shot --json").json();
    assert_eq!(solved["length"], 8);
    assert!(solved["note"].as_str().unwrap().contains("A, was taken to leave by the right"));
    assert_eq!(pipe(&solved["level"].to_string(), "solve - --json").json()["length"], 8);
    assert_eq!(run("show shot --json").json()["format"], "picture");
    assert_eq!(pipe(&solved.to_string(), "verify shot -").code, 0);
}

#[test]
fn a_refusal_gives_its_cause() {
    fs::write(path("shot.jpg"), SCREENSHOT).unwrap();
    fs::write(path("head.jpg"), &SCREENSHOT[..60]).unwrap();
    // The rest of it decodes as grey.
    fs::write(path("top.jpg"), &SCREENSHOT[..2000]).unwrap();
    for (arguments, cause) in [
        ("head.jpg", "cannot be decoded"),
        ("top.jpg", "slidebox serve"),
        ("shot.jpg --red A", "do not apply"),
    ] {
        let refused = run(&format!("solve {arguments} --json"));
        assert_eq!(refused.json()["status"], "error");
        assert!(refused.stdout.contains(cause), "{}", refused.stdout);
    }
}
