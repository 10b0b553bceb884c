//! `survey`, `generate`, and the other figures for designers.

use serde_json::json;

use crate::support::{pipe, read, run};

fn lengths(boards: &str) -> Vec<u64> {
    pipe(boards, "solve - --json").lines().iter().map(|line| line["length"].as_u64().unwrap()).collect()
}

#[test]
fn a_survey_gives_its_figures_and_a_board_that_solve_reads() {
    let found = run("survey klotski --json").json();
    let figures = ["status", "arrangements", "components", "length"].map(|field| found[field].clone());
    assert_eq!(figures, [json!("complete"), json!("65880"), json!(898), json!(93)]);
    assert_eq!(lengths(&run("survey klotski").stdout), [93]);
}

#[test]
fn too_many_arrangements_and_a_stopped_count_give_their_number() {
    let refused = run("survey fifteen --json");
    assert_eq!((refused.code, &refused.json()["arrangements"]), (3, &json!("20922789888000")));
    assert_eq!(run("count climb-12 --max-depth 3 --json").json()["arrangements"], "11728500");
}

#[test]
fn levels_stream_as_a_board_file_with_the_lengths_that_they_claim() {
    let arguments = "generate klotski -n 4 --length 30..40 --seed 5";
    let claimed: Vec<_> =
        run(&format!("{arguments} --json")).lines().iter().map(|it| it["length"].as_u64().unwrap()).collect();
    assert!(claimed.len() == 4 && claimed.iter().all(|length| (30..=40).contains(length)));
    assert_eq!(lengths(&run(arguments).stdout), claimed);
}

#[test]
fn a_request_that_cannot_be_met_ends_with_what_was_found_and_why() {
    let short = run("generate klotski -n 99 --length 93..");
    assert!(short.code == 1 && short.stderr.contains("no other arrangement"), "{}", short.stderr);
    assert!(lengths(&short.stdout).iter().all(|&length| length == 93));
    let late = run("generate klotski --vary --length 900.. --timeout 100ms --json");
    assert_eq!((late.code, &late.json()["reason"], &late.json()["listed"]), (3, &json!("time"), &json!(0)));
    assert!(run("generate klotski --length 9..3").stderr.contains("above the greatest"));
}

#[test]
fn the_ties_of_the_hardest_position_can_be_listed() {
    let hardest = run("hardest pennant --json").json();
    let length = hardest["length"].as_u64().unwrap();
    let ties = hardest["ties"].as_u64().unwrap();
    assert_eq!(lengths(&run("hardest pennant --all").stdout), vec![length; ties as usize]);
}

#[test]
fn graph_files_have_the_distance_to_the_goal() {
    for (name, start) in [
        ("far.dot", "depth=0, solved=false, to_goal=59]"),
        ("far.graphml", "\"to_goal\">59<"),
        ("far.csv", ",59,"),
    ] {
        run(&format!("graph pennant --output {name}"));
        assert!(read(name).contains(start), "{name}");
    }
}
