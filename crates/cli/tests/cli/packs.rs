//! Packs of levels, levels as data, hints and distinct solutions.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{file, pipe, read, run};

/// The cells of each piece, perhaps mirrored from left to right or from top to bottom.
fn pieces(level: &Value, mirrors: [bool; 2]) -> BTreeSet<BTreeSet<[u64; 2]>> {
    let size = ["rows", "cols"].map(|side| level[side].as_u64().unwrap());
    let cell = |cell: &Value| {
        let own = |axis: usize| cell[axis].as_u64().unwrap();
        [0, 1].map(|axis| if mirrors[axis] { size[axis] - 1 - own(axis) } else { own(axis) })
    };
    let cells = |piece: &Value| piece["cells"].as_array().unwrap().iter().map(cell).collect();
    level["pieces"].as_array().unwrap().iter().map(cells).collect()
}

/// The lengths of a pack, which must have no twins.
fn checked_lengths(arguments: &str) -> Vec<u64> {
    let lines = run(&format!("generate {arguments} --pack --json")).lines();
    for (index, line) in lines.iter().enumerate() {
        let own = pieces(&line["level"], [false; 2]);
        for earlier in &lines[..index] {
            for mirrors in [[false, false], [false, true], [true, false], [true, true]] {
                let other = pieces(&earlier["level"], mirrors);
                let (more, fewer) = if own.len() >= other.len() { (&own, &other) } else { (&other, &own) };
                assert!(
                    3 * more.difference(fewer).count() >= more.len(),
                    "{}{}",
                    line["board"],
                    earlier["board"]
                );
            }
        }
    }
    lines.iter().map(|line| line["length"].as_u64().unwrap()).collect()
}

#[test]
fn a_pack_rises_evenly_and_has_no_twins() {
    let drawn = checked_lengths("klotski -n 20 --length 10..89");
    assert!(drawn.iter().map(|length| (length - 10) / 4).eq(0..20), "{drawn:?}");
    let climbed = checked_lengths("rush-hour-51 --vary --minimal -n 12 --length 5..8");
    assert_eq!(climbed, [5, 5, 5, 6, 6, 6, 7, 7, 7, 8, 8, 8]);
}

#[test]
fn a_timeout_keeps_a_drawn_pack_trying() {
    let request = "klotski -n 100 --length 5..40";
    assert_eq!(run(&format!("generate {request} --pack --json")).lines().pop().unwrap()["reason"], "effort");
    let lengths = checked_lengths(&format!("{request} --timeout 60"));
    assert!(lengths.iter().copied().eq((0..100).map(|slot| 5 + slot * 36 / 100)), "{lengths:?}");
    let hopeless = run("generate klotski --pack -n 60 --length 80..93 --timeout 1 --json");
    assert_eq!(hopeless.lines().pop().unwrap()["reason"], "time");
}

#[test]
fn a_pack_says_which_lengths_it_lacks() {
    let short = run("generate klotski --pack -n 4 --length 61..140 --json");
    assert_eq!((short.code, &short.lines()[2]["unfilled"]), (1, &json!([[101, 140]])));
    assert!(
        run("generate klotski --pack -n 4 --length 61..140").stderr.contains("lacks 2 of lengths 101..140")
    );
    assert!(run("generate klotski --pack --length 9..").stderr.contains("both its ends"));
}

#[test]
fn generated_lines_are_read_back_solved_verified_and_printed() {
    let made = run("generate klotski --pack -n 3 --length 3..8 --json");
    let name = file("pack.jsonl", &made.stdout);
    let figures = |lines: Vec<Value>| {
        lines.iter().map(|it| [it["name"].clone(), it["length"].clone()]).collect::<Vec<_>>()
    };
    for command in [format!("solve {name}"), format!("verify {name}"), format!("verify {name} {name}")] {
        assert_eq!(figures(run(&format!("{command} --json")).lines()), figures(made.lines()), "{command}");
    }
    assert!(made.lines().iter().all(|line| line["distinct"].as_u64() >= Some(1)));
    let edited = made.stdout.replacen(r#""metric":"moves","rows""#, r#""metric":"steps","rows""#, 1);
    assert!(pipe(&edited, "solve - --json").stdout.contains("different puzzles"));

    assert_eq!(run(&format!("solve {name} --sheet --output booklet.html")).code, 0);
    let booklet = read("booklet.html");
    let (levels, solutions) = booklet.split_once("<section>").unwrap();
    assert!(
        levels.contains("3. Level 3")
            && !levels.contains("polyline")
            && solutions.contains("<title>3. Level 3")
    );
    let ids: Vec<_> = booklet.split(" id=\"").skip(1).map(|rest| rest.split('"').next()).collect();
    assert_eq!(BTreeSet::from_iter(&ids).len(), ids.len());
}

#[test]
fn following_hints_is_shortest() {
    let mut moves = String::new();
    for left in (1..=6).rev() {
        let hint = run(&format!("hint doors-1 {moves} --json")).json();
        assert_eq!((&hint["status"], &hint["moves_left"]), (&json!("optimal"), &json!(left)));
        moves = format!(
            "{moves} {}:{}",
            hint["move"]["piece"].as_str().unwrap(),
            hint["move"]["path"].as_str().unwrap()
        );
    }
    assert!(run(&format!("hint doors-1 {moves}")).stdout.contains("after 6 moves: it is solved"));
    assert!(run("hint klotski j:L").stdout.contains("it takes 80 moves"));
    assert_eq!([run("hint klotski b:D").code, run("hint no-way-out").code], [2, 1]);
}

#[test]
fn distinct_solutions_are_counted_listed_and_limited() {
    assert_eq!(
        run("solve klotski --metric steps --count-solutions --distinct --json").json()["solutions"],
        "32"
    );
    assert_eq!(run("solve klotski --all --distinct --json").lines().len(), 8);
    assert_eq!(run("solve klotski --distinct").code, 2);
    let row = ".".repeat(29);
    let floor = format!(".{row}\n").repeat(29);
    let open = format!("metric: steps\nstart:\na{row}\n{floor}goal:\n{floor}{row}a");
    assert_eq!(pipe(&open, "solve - -n 2 --distinct --json").lines().len(), 2);
    let stopped = pipe(&open, "solve - --count-solutions --distinct --memory 30MB --json").json();
    assert_eq!((&stopped["reason"], &stopped["solutions"]), (&json!("memory"), &Value::Null));
}
