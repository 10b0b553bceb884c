//! What a terminal shows.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::fd::FromRawFd;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::ptr::null_mut;

use crate::limits::ENDLESS_LIST;
use crate::support::command;

/// The two ends of a terminal of this size.
fn terminal((ws_col, ws_row): (u16, u16)) -> [File; 2] {
    let mut ends = [0; 2];
    let mut size = libc::winsize { ws_row, ws_col, ws_xpixel: 0, ws_ypixel: 0 };
    // SAFETY: The pointers are valid or may be null, and nothing else owns the new descriptors. It gains a
    // terminal, which the standard library cannot open.
    #[expect(unsafe_code)]
    unsafe {
        assert_eq!(
            libc::openpty(&raw mut ends[0], &raw mut ends[1], null_mut(), null_mut(), &raw mut size),
            0
        );
        ends.map(|end| {
            libc::fcntl(end, libc::F_SETFD, libc::FD_CLOEXEC);
            File::from_raw_fd(end)
        })
    }
}

/// The lines that a terminal of this size is sent.
fn screen(arguments: &str, size: (u16, u16)) -> Vec<String> {
    let [mut master, slave] = terminal(size);
    let mut child = command(env!("CARGO_BIN_EXE_slidebox"))
        .args(arguments.split_whitespace())
        .env("NO_COLOR", "1")
        .stdout(slave)
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut text = Vec::new();
    // Linux reports the end as an error.
    master.read_to_end(&mut text).ok();
    assert!(child.wait().unwrap().success());
    String::from_utf8(text).unwrap().lines().map(str::to_owned).collect()
}

#[test]
fn an_answer_fits_the_screen_and_ends_with_the_result() {
    for size in [(80, 24), (200, 50)] {
        let lines = screen("solve klotski", size);
        assert!(
            lines.len() < size.1.into() && lines.iter().all(|line| line.chars().count() <= size.0.into())
        );
        assert_eq!(lines.last().unwrap(), "Klotski: 81 moves, the fewest possible");
    }
    assert!(screen("solve klotski --frames", (80, 24)).len() > 60);
}

#[test]
fn tables_have_headings_and_fit_the_screen() {
    for (arguments, heading) in [("boards", "board "), ("solve klotski pennant", "status ")] {
        let lines = screen(arguments, (80, 24));
        assert!(lines[0].starts_with(heading), "{}", lines[0]);
        assert!(lines.iter().all(|line| line.chars().count() <= 80), "{lines:?}");
    }
}

#[test]
fn a_bar_tells_the_time_left_and_leaves_a_clean_screen() {
    for columns in [60, 120] {
        let [mut master, slave] = terminal((columns, 24));
        let mut child = command(env!("CARGO_BIN_EXE_slidebox"))
            .args(["solve", "climb-24", "--algorithm", "bfs", "--timeout", "2", "--json"])
            .env("TERM", "xterm")
            .stderr(slave)
            .spawn()
            .unwrap();
        let mut sent = Vec::new();
        master.read_to_end(&mut sent).ok();
        child.wait().unwrap();
        let mut emulator = vt100::Parser::new(24.try_into().unwrap(), columns.try_into().unwrap(), 0);
        let mut has_shown_bar = false;
        for byte in sent {
            emulator.process(&[byte]);
            let screen = emulator.screen().contents();
            has_shown_bar |=
                ["solving ━", "% at most ", " s left", "positions"].iter().all(|it| screen.contains(it));
        }
        assert!(has_shown_bar);
        assert_eq!(emulator.screen().contents().trim(), "");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_is_reported_and_then_died_of_so_that_a_shell_stops_its_loop() {
    let [mut keyboard, slave] = terminal((80, 24));
    let mut child = command("setsid")
        .args(["--ctty", env!("CARGO_BIN_EXE_slidebox")])
        .args(ENDLESS_LIST.split_whitespace())
        .stdin(slave)
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    // Once a line is out, the handler is in place.
    lines.next().unwrap();
    keyboard.write_all(b"\x03").unwrap();
    assert!(lines.last().unwrap().contains(r#""reason":"interrupt""#));
    assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGINT));
}
