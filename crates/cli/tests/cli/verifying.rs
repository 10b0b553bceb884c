//! `verify` on results: it passes only what it has replayed.

use serde_json::{Value, json};

use crate::support::{Run, file, pipe, run};

fn verify(boards: &str, results: &[Value]) -> Run {
    let lines: Vec<_> = results.iter().map(Value::to_string).collect();
    pipe(&lines.join("\n"), &format!("verify {boards} - --json"))
}

#[test]
fn a_claim_without_moves_fails() {
    let good = run("solve doors-1 --json").json();
    for claim in [
        json!({"status": "optimal", "length": 6}),
        json!({"status": "feasible", "moves": null}),
        json!({"status": "limit", "length": 6}),
        json!({"status": "optimal", "index": 2}),
        json!({"name": "no status"}),
    ] {
        for boards in ["doors-1", "doors-1 doors-1"] {
            assert_eq!(verify(boards, &[good.clone(), claim.clone()]).code, 2, "{boards}: {claim}");
        }
    }
    assert_eq!(pipe(&run("show klotski pennant --json").stdout, "verify -").code, 2);
}

#[test]
fn a_result_that_claims_no_solution_is_passed_over_unless_all_are() {
    let results = run("solve doors-1 no-way-out --json").lines();
    assert_eq!(verify("doors-1 no-way-out", &results).code, 0);
    assert_eq!(verify("no-way-out no-way-out", &[results[1].clone(), results[1].clone()]).code, 2);
}

#[test]
fn a_length_must_be_true_in_the_metric_of_its_result() {
    let mut results = run("solve pennant klotski --metric steps --json").lines();
    assert_eq!(verify("pennant klotski", &results).code, 0);
    results[1]["length"] = json!(81);
    for refused in [verify("pennant klotski", &results), verify("klotski", &results[1..])] {
        let last = refused.lines().pop().unwrap();
        assert_eq!((refused.code, &last["stated_length"]), (1, &json!(81)));
        assert!(last["message"].as_str().unwrap().ends_with("but its result says 81 steps"));
    }
}

#[test]
fn the_line_that_closes_a_short_pack_is_passed_over() {
    let short = run("generate klotski --pack -n 4 --length 61..140 --json").stdout;
    let closing = short.lines().last().unwrap();
    let empty = closing.replace(r#""listed":2"#, r#""listed":0"#);
    let name = file("short-packs.jsonl", &format!("{short}{empty}\n{short}"));
    for command in [format!("solve {name}"), format!("verify {name}"), format!("verify {name} {name}")] {
        let read = run(&format!("{command} --json"));
        assert_eq!((read.code, read.lines().len()), (0, 4), "{command}");
    }
    assert_eq!([pipe(&empty, "verify -").code, pipe(&empty, "solve -").code], [2, 2]);
}

#[test]
fn the_text_of_a_result_is_refused_with_advice() {
    assert!(pipe(&run("solve pennant").stdout, "verify pennant -").stderr.contains("--json"));
}
