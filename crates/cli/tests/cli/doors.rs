//! Levels with doors, through each command.

use crate::support::{pipe, read, run};

#[test]
fn a_solution_is_drawn_with_each_piece_marked_and_then_verified() {
    let solved = run("solve doors-1 --output doors.svg");
    assert!(solved.stdout.contains(" a1  a1 ") && solved.stdout.contains(" @2  @2 "), "{}", solved.stdout);
    assert_eq!(read("doors.svg").matches("opacity:0}").count(), 2 * 5, "each piece fades, and stays away");
    let verdict = pipe(&run("solve doors-2 --json").stdout, "verify doors-2 - --json").json();
    assert_eq!((&verdict["solved"], &verdict["length"]), (&true.into(), &13.into()));
}

#[test]
fn a_graph_has_no_edge_by_which_a_piece_comes_back() {
    let graph = |name: &str| {
        let board = "door: 1 a\ndoor: 2 b\nstart:\n1a.b2";
        assert_eq!(pipe(board, &format!("graph - --output {name} --json")).json()["directed"], true);
        read(name)
    };
    assert!(graph("doors.graphml").contains(r#"edgedefault="directed""#));
    let dot = graph("doors.dot");
    assert!(dot.starts_with("digraph") && dot.contains("0 -> 1;") && !dot.contains("--"));

    let table = graph("doors.csv");
    let rows = table.lines().skip(1).map(|line| line.split('"').collect::<Vec<_>>());
    let moves: Vec<_> = rows.map(|row| (row[1], row[3])).collect();
    let pieces = |board: &str| board.matches(['a', 'b']).count();
    assert!(moves.contains(&("1a.b2", "1..b2")));
    for &(from, to) in &moves {
        assert!(pieces(to) <= pieces(from));
        assert_eq!(moves.contains(&(to, from)), pieces(to) == pieces(from), "{from} to {to}");
    }
}

#[test]
fn a_piece_that_fits_none_of_its_doors_is_named() {
    let answer = pipe("door: 1 a wide\nstart:\n# 1 #\n. a .\nwide wide .", "solve - --json").json();
    assert_eq!((&answer["status"], &answer["visited"]), (&"unsolvable".into(), &0.into()));
    assert!(answer["message"].as_str().unwrap().contains("`wide`"));
}

#[test]
fn a_jam_is_unsolvable_and_a_survey_says_that_it_has_no_meaning() {
    let answer = pipe("door: 1 b\ndoor: 2 a\nstart:\n1a.b2", "solve - --json").json();
    assert_eq!(answer["status"], "unsolvable");
    let survey = run("survey doors-1");
    assert!(survey.code != 0 && survey.stderr.contains("no meaning"), "{}", survey.stderr);
}

#[test]
fn generated_levels_give_their_idle_moves() {
    let level = run("generate doors-1 --length 7..8 --json").json();
    assert_eq!(level["idle_moves"].as_u64().unwrap() + 5, level["length"]);
    assert_eq!(pipe(level["board"].as_str().unwrap(), "solve - --json").json()["length"], level["length"]);
}
