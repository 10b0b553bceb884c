//! Pictures, graphs and the hardest position.

use std::fs;
use std::path::Path;

use crate::support::{pipe, run};

const AWKWARD: &str = "name: <b>A & B</b>\nstart:\n<&\n\".\ngoal:\n..\n.<";

fn written(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)).unwrap()
}

#[test]
fn names_and_labels_stay_text_in_every_file() {
    for (command, file) in [
        ("solve", "text.svg"),
        ("solve --sheet", "text-sheet.svg"),
        ("solve", "text.html"),
        ("count", "text-plot.svg"),
        ("graph", "text.graphml"),
    ] {
        assert_eq!(pipe(AWKWARD, &format!("{command} - --output {file}")).code, 0);
        let text = written(file);
        assert!(
            text.contains("&lt;b&gt;A &amp; B&lt;/b&gt;") && !text.contains("<b>") && !text.contains(">&<"),
            "{text}"
        );
    }
    pipe(AWKWARD, "graph - --output text.dot");
    assert!(
        written("text.dot")
            .starts_with("graph \"<b>A & B</b>\" {\n0 [board=\"<&:\\\".\", depth=0, solved=false")
    );
    pipe(AWKWARD, "graph - --output text.csv");
    assert!(written("text.csv").lines().nth(1).unwrap().starts_with("0,1,\"<&:\"\".\",0,false,"));
}

#[test]
fn a_sheet_has_a_frame_and_an_arrow_for_each_move() {
    run("solve klotski --output sheet.svg --sheet");
    let sheet = written("sheet.svg");
    assert!(
        sheet.matches("<polyline").count() == 81 && sheet.contains(">81. b:") && sheet.contains(">Solved<")
    );
}

#[test]
fn an_output_that_cannot_be_written_is_an_error() {
    for arguments in [
        "solve klotski -o x.png",
        "solve klotski ma -o x.svg",
        "count klotski -o missing/x.svg",
        "graph klotski -o missing/x.csv",
    ] {
        assert_eq!(run(arguments).code, 2, "{arguments}");
    }
}

#[test]
fn klotskis_graph_has_every_position_and_step() {
    let graph = run("graph klotski --metric steps --output klotski.csv --json").json();
    assert_eq!((graph["nodes"].as_u64(), graph["edges"].as_u64()), (Some(25_955), Some(41_948)));
    assert_eq!(run("graph klotski --output moves.dot --json").json()["edges"], 47_151);
}

#[test]
fn the_graph_of_shortest_solutions_has_as_many_paths_as_there_are_solutions() {
    run("graph klotski --shortest --output shortest.csv");
    let mut ways = vec![1];
    let mut total = 0;
    for line in written("shortest.csv").lines().skip(1) {
        let ids: Vec<usize> = line.split(',').take(2).map(|id| id.parse().unwrap()).collect();
        ways.resize(ids[1] + 1, 0);
        ways[ids[1]] += ways[ids[0]];
        total += if line.ends_with("true,1,0") { ways[ids[0]] } else { 0 };
    }
    assert_eq!(total, 256);
}

#[test]
fn the_hardest_position_is_a_board_of_that_length() {
    let hardest = run("hardest hardest-4x4").stdout;
    assert!(hardest.starts_with("// The hardest reachable position: its shortest solution takes 132 moves."));
    assert_eq!(pipe(&hardest, "solve - --json").json()["length"], 132);
    assert_eq!(run("hardest no-way-out").code, 1);
}

#[test]
fn a_door_that_is_named_after_a_colour_has_it() {
    let board = "door: Blue a\nstart:\na . Blue";
    assert_eq!(pipe(board, "show - --output blue.svg").code, 0);
    let picture = written("blue.svg");
    assert!(picture.contains("#7fb8f0") && !picture.contains("#f28b82"));
}
