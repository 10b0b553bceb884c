//! Progress as JSON, estimates in results, and long lists.

use serde_json::Value;

use crate::support::{file, run};

fn ticks(arguments: &str) -> Vec<Value> {
    let run = run(&format!("{arguments} --json --progress json"));
    let lines = run.stderr.lines().filter(|line| line.starts_with('{'));
    lines.map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_fraction_never_falls_and_a_timeout_bounds_the_time_left() {
    for (arguments, phase) in [
        ("count climb-24 --timeout 2", "counting"),
        ("solve climb-24 --timeout 2", "solving"),
        ("generate climb-12 --vary -n 100000000 --length 900.. --timeout 2", "generating"),
    ] {
        let ticks = ticks(arguments);
        let fractions: Vec<_> = ticks.iter().map(|tick| tick["fraction"].as_f64().unwrap()).collect();
        assert!(!ticks.is_empty() && fractions.is_sorted(), "{arguments}: {fractions:?}");
        assert!(
            ticks.iter().all(|tick| tick["phase"] == phase && tick["seconds_left"].as_f64().unwrap() <= 2.0)
        );
    }
}

#[test]
fn a_batch_reports_while_its_first_board_is_still_running() {
    let ticks = ticks("solve climb-24 klotski --timeout 2");
    assert!(ticks.iter().any(|tick| tick["phase"] == "batch" && tick["done"] == 0));
}

#[test]
fn a_stopped_count_estimates_its_total_apart_from_what_is_certain() {
    for (board, total) in [("tiles-3x4 --metric steps", 239_500_800.0), ("climb-12", 7_699_385.0)] {
        let result = run(&format!("count {board} --max-depth 20 --json")).json();
        let estimate = result["estimated_states"].as_f64().unwrap();
        assert!((0.5..2.5).contains(&(estimate / total)), "{board}: {estimate}");
        assert!(result["states"].as_f64().unwrap() < estimate);
    }
    assert!(run("count klotski --json").json().get("estimated_states").is_none());
}

#[test]
fn a_huge_list_says_its_size_first() {
    let said = run("solve klotski --metric steps --all --timeout 0.5 --csv").stderr;
    assert!(said.starts_with("Listing 4,112,640,000 solutions: about 2."), "{said}");
    assert!(said.contains(" TB") && said.contains("--distinct leaves 32"), "{said}");
}

#[test]
fn every_line_of_a_list_is_written_as_the_first_is() {
    let board = file("list-lines.board", "name: \"moves\": =1, \"index\"\nstart:\n123\n456\n87.\n");
    let tiles = "867/254/301 --directions blank --all";
    for arguments in
        [tiles, "klotski --all", "klotski --all --distinct", &format!("{board} --goal 1@2,2 --all")]
    {
        let lines = run(&format!("solve {arguments} --json")).lines();
        let text = run(&format!("solve {arguments}")).stdout;
        let csv = run(&format!("solve {arguments} --csv")).stdout;
        assert_eq!([text.lines().count(), csv.lines().count()], [lines.len() + 1; 2]);
        assert!(lines.len() > 1, "{arguments}");
        for (index, (line, (text, row))) in (1..).zip(lines.iter().zip(text.lines().zip(csv.lines()).skip(1)))
        {
            let mut like_first = line.clone();
            for field in
                ["index", "moves", "directions"].into_iter().filter(|field| line.get(field).is_some())
            {
                like_first[field] = lines[0][field].clone();
            }
            assert_eq!(like_first.to_string(), lines[0].to_string());
            let word =
                |it: &Value| format!("{}:{}", it["piece"].as_str().unwrap(), it["path"].as_str().unwrap());
            let words = line["moves"].as_array().unwrap().iter().map(word).collect::<Vec<_>>().join(" ");
            assert!(row.contains(&format!(",{index},\"{words}\",")), "{row}");
            let shown = line["directions"].as_str().unwrap_or(&words);
            assert!(
                text.starts_with(&format!("{index}. ")) && text.ends_with(&format!(": {shown}")),
                "{text}"
            );
        }
    }
}
