//! What each command prints when all goes well.

use std::collections::HashSet;
use std::fs;

use serde_json::json;

use crate::support::{pipe, run};

const CORNER: &str = "name: Corner\nstart:\nab\n#.\ngoal:\n.a\n..\n";

#[test]
fn a_solution_is_drawn_with_the_moved_piece_marked() {
    let solved = pipe(CORNER, "solve -");
    let expected = "\
Corner: 2 moves, the fewest possible
b:D a:R

start    1. b:D   2. a:R
 a  b     a  .     . [a]
### .    ###[b]   ### b

Solved in 2 moves.
";
    let trimmed: String = solved.stdout.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    assert_eq!((trimmed.as_str(), solved.stderr.as_str(), solved.code), (expected, "", 0));
    assert_eq!(pipe(CORNER, "solve - --quiet").stdout, "Corner: 2 moves, the fewest possible\nb:D a:R\n");
}

#[test]
fn pictures_fit_the_width() {
    for (command, headline) in [("solve klotski", "81 moves"), ("count klotski", "25,955 positions")] {
        let text = run(command).stdout;
        assert!(text.lines().next().unwrap().contains(headline));
        assert!(text.lines().count() > 10);
        assert!(text.lines().skip(1).all(|line| line.chars().count() <= 40), "{text}");
    }
}

#[test]
fn all_solutions_are_numbered_distinct_and_valid() {
    let listed = run("solve klotski --all --json");
    let lines = listed.lines();
    assert!((1..).zip(&lines).all(|(index, line)| line["index"] == index && line["solutions"] == "256"));
    assert_eq!(lines.iter().map(|line| line["moves"].to_string()).collect::<HashSet<_>>().len(), 256);

    fs::write(concat!(env!("CARGO_TARGET_TMPDIR"), "/all.jsonl"), listed.stdout).unwrap();
    let verified = run("verify klotski all.jsonl");
    assert_eq!((verified.stdout.matches("81 moves").count(), verified.code), (256, 0));
}

#[test]
fn the_first_few_of_countless_solutions_come_at_once() {
    assert_eq!(run("solve maxi-ma --metric steps -n 3 --json").lines().len(), 3);
}

#[test]
fn endings_come_shortest_first() {
    let board = "start:\na.\n##\nb.\ngoal:\n.a\n..\n..";
    let lengths = |flags| {
        let lines = pipe(board, &format!("solve - --endings --json {flags}")).lines();
        lines.iter().map(|line| line["length"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!((lengths("--all"), lengths("-n 1")), (vec![1, 2], vec![1]));
    assert_eq!(run("solve no-way-out --endings --all").code, 1);
}

#[test]
fn a_board_that_starts_solved_has_one_empty_solution() {
    let answer = pipe("start:\na.\ngoal:\na.", "solve - --all --json").json();
    assert_eq!(
        [&answer["length"], &answer["moves"], &answer["solutions"]],
        [&json!(0), &json!([]), &json!("1")]
    );
}

#[test]
fn verify_measures_or_says_what_is_wrong() {
    for (moves, code, verdict) in [
        ("b:D, a:R", 0, "solved in 2 steps, 2 slides, 2 moves"),
        ("b:DU", 1, "legal, but not solved after 2 steps, 2 slides, 1 move; other moves may solve it"),
        ("b:D a:RD", 1, "move 2, `a:RD`, is illegal: piece `b` is in the way"),
    ] {
        let verified = pipe(CORNER, &format!("verify - {moves}"));
        assert_eq!((verified.stdout, verified.code), (format!("Corner: {verdict}\n"), code));
    }
}

#[test]
fn show_writes_a_file_that_reads_back_with_its_flags_applied() {
    let shown = run("show movit fifteen --metric moves").stdout;
    assert_eq!(shown.matches("metric: moves").count(), 2);
    assert!(shown.contains("// interchangeable: a c d f\n"));
    assert_eq!(pipe(&shown, "show -").stdout, shown);
}

#[test]
fn stats_stay_out_of_the_way() {
    assert_eq!(run("count pennant --stats --json --threads 1").json()["stats"]["threads"], 1);
    let counted = run("count pennant --stats");
    assert!(counted.stderr.contains("peak memory"));
    assert_eq!(counted.stdout, run("count pennant").stdout);
}
