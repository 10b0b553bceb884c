//! Ctrl-C, SIGTERM and SIGHUP.

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::Arc;
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use crate::limits::ENDLESS_LIST;
use crate::support::{finish, shell, spawn};

fn send(signal: &str, child: &Child) {
    assert_eq!(finish(shell(&format!("kill -{signal} {}", child.id()))).code, 0);
}

#[test]
fn a_signal_reports_what_is_known_and_skips_the_other_boards() {
    // Under `nohup` the child would inherit "ignore", and never end. A handler is not inherited.
    signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::default()).unwrap();
    for (signal, code) in [("INT", 130), ("TERM", 143), ("HUP", 129)] {
        let mut child = spawn(&format!("{ENDLESS_LIST} pennant"));
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        // Once a line is out, the handler is in place.
        lines.next().unwrap();
        send(signal, &child);

        let last: Value = serde_json::from_str(&lines.last().unwrap()).unwrap();
        assert_eq!((&last["name"], &last["reason"]), (&json!("Klotski"), &json!("interrupt")));
        assert_eq!(finish(child).code, code);
    }
}

#[test]
fn a_second_signal_ends_a_process_that_cannot_report() {
    let mut child = spawn(ENDLESS_LIST);
    let mut unread = BufReader::new(child.stdout.take().unwrap());
    unread.read_line(&mut String::new()).unwrap();
    // The pipe fills up, so the process never gets to its report.
    let status = loop {
        sleep(Duration::from_millis(200));
        match child.try_wait().unwrap() {
            Some(status) => break status,
            None => send("TERM", &child),
        }
    };
    assert_eq!(status.code(), Some(143));
}
