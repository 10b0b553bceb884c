//! Files as people keep them, through the real binary.

use serde_json::json;

use crate::support::{file, pipe, run};

const CARD: &str = "AA...O\nP..Q.O\nPXXQ.O\nP..Q..\nB...CC\nB.RRR.";
const BLANK_FIRST_LIST: &str = "1 1 0 2 3 4 5 6 7 8 9 10 11 12 13 14 15\n2 4 1 2 3 0 5 6 7 8 9 10 11 12 13 14 15\n3 1 0 2 3 4 5 6 7 8 9 10 11 12 13 14 15";

#[test]
fn the_red_car_of_a_card_is_xx() {
    assert_eq!(run(&format!("solve {} --json", CARD.replace('\n', ""))).json()["length"], 8);
}

#[test]
fn a_card_in_rows_has_cars_that_keep_to_their_axis() {
    // By the row of `O`, from the top, `A` and `X` have 3 x 3, 5 x 3, 5 x 3 and 5 x 5 places.
    let count = pipe("AA....\n...O..\n.XXO..\n...O..\n......\n......", "count - --json").json();
    assert_eq!(count["states"], 64);
    assert!(count["note"].as_str().unwrap().contains("--format board"));
}

#[test]
fn a_list_of_tiles_says_once_that_another_goal_can_be_reached() {
    let line = &pipe(BLANK_FIRST_LIST, "solve - --json").lines()[0];
    assert_eq!(line["status"], "unsolvable");
    assert!(line["note"].as_str().unwrap().contains("--blank-first"));
    assert!(line["message"].as_str().unwrap().contains("(--blank-first) can be reached"), "{line}");
    for (flags, times) in [("", 1), ("--json", 1), ("--blank-first", 0)] {
        let stderr = pipe(BLANK_FIRST_LIST, &format!("solve - {flags}")).stderr.replace('\n', " ");
        assert_eq!(stderr.matches("--blank-first").count(), times, "{stderr}");
        assert_eq!(stderr.matches("all can reach the goal with the blank first").count(), times);
    }
    let solved = pipe(BLANK_FIRST_LIST, "solve - --blank-first --json").lines();
    assert!(solved.iter().all(|line| line["length"] == 1 && line.get("note").is_none()));
}

#[test]
fn a_level_pasted_with_its_quotes_is_the_level() {
    let pasted = "{ _(\"Example\"), 5, 4,\n  \"#####\" +\n  \"#*a #\" +\n  \"# - #\" +\n  \"##.##\" },";
    assert_eq!(pipe(pasted, "show - --json").json()["classes"], json!([["*"], ["a"]]));
    assert_eq!(pipe(pasted, "solve - --json").json()["length"], 1);
}

#[test]
fn each_soldier_is_a_piece_of_its_own() {
    let board = "张曹曹赵\n张曹曹赵\n马关关黄\n马卒卒黄\n卒一一卒";
    assert_eq!(pipe(board, "solve - --json").json()["length"], 81);
}

#[test]
fn what_we_and_our_peers_print_is_read() {
    assert_eq!(run("solve 123405786 --json").json()["length"], 2);
    assert_eq!(run("solve abbc:abbc:deef:dghf:i..j --goal b@3,1 --json").json()["length"], 81);
    assert_eq!(run("verify ooBoAABoxooooCCo C-1 B+2 A+2 --json").json()["lengths"]["steps"], 5);
}

#[test]
fn a_goal_may_be_any_of_several() {
    let length = |goal: &str| run(&format!("solve klotski --goal b@{goal} --json")).json()["length"].as_u64();
    assert_eq!(length("3,*"), ["3,0", "3,1", "3,2"].map(length).into_iter().min().flatten());
    let both = "start:\na.#.\ngoal:\n...a\ngoal:\n.a..";
    assert_eq!(pipe(both, "solve - --json").json()["length"], 1);
    assert_eq!(pipe(&pipe(both, "show -").stdout, "show -").stdout.matches("goal:").count(), 2);
}

#[test]
fn a_saved_search_knows_every_alternative() {
    let folder = tempfile::tempdir().unwrap();
    let solve =
        |goal| run(&format!("solve klotski --goal b@{goal} --json --work-dir {}", folder.path().display()));
    assert_eq!(solve("3,*").json()["moves"], solve("3,*").json()["moves"]);
    assert_eq!(solve("3,0").code, 2);
}

#[test]
fn a_goal_comes_from_a_second_file() {
    let right = file("blocks.goal", "0 2 1 2");
    let wrong = file("wrong.goal", "0 0 0 2");
    let solve = |goal| pipe("2 3\n0 0 1 0\n0 1 1 1", &format!("solve - --json --goal-file {goal}")).json();
    assert_eq!(solve(right)["length"], 1);
    assert!(solve(wrong)["message"].as_str().unwrap().starts_with("wrong.goal: line 1"));
}

#[test]
fn movit_lists_everything_unless_given_a_positive_number_alone() {
    let found =
        |flags| pipe("XXXXX\nXb  X\nX a X\nXXZXX", &format!("movit - --json-output {flags}")).lines().len();
    let all = found("--find-all");
    assert!(all > 2);
    assert_eq!(
        ["--find-all --find-n 2", "--find-n 0", "--find-n -1", "--find-n 2"].map(found),
        [all, all, all, 2]
    );
}

#[test]
fn advice_names_the_flag() {
    let message = |board| pipe(board, "solve - --json").json()["message"].as_str().unwrap().to_owned();
    assert!(message("ab\nab").ends_with("or name its symbol with `--floor`"));
    assert!(
        message("1 0 2\n3 4 5\n6 8 7")
            .contains("The goal with the blank first (--blank-first) cannot be reached.")
    );
}

#[test]
fn a_board_without_floor_says_so() {
    let answer = pipe("start:\naa\n0b\ngoal:\n..\naa", "solve - --json").json();
    assert!(answer["message"].as_str().unwrap().contains("no floor"));
    assert!(answer["note"].as_str().unwrap().contains("`0` was read as a piece"));
}

#[test]
fn flags_name_the_red_car_and_pair_two_lines() {
    let card = CARD.replace('X', "Z");
    assert!(pipe(&card, "show - --json").json()["note"].as_str().unwrap().contains("--red"));
    assert_eq!(pipe(&card, "solve - --red Z --json").json()["length"], 8);
    assert_eq!(pipe("123405678\n123045678", "solve - --pair --json").json()["length"], 1);
}

#[test]
fn a_flag_names_the_floor() {
    let card = CARD.replace('.', "x");
    assert!(pipe(&card, "solve - --json").json()["message"].as_str().unwrap().contains("--floor"));
    assert_eq!(pipe(&card, "solve - --floor x --json").json()["length"], 8);
    assert_eq!(pipe("a a -2\nb -2 -2", "solve - --floor -2 --goal a@1,1 --json").json()["length"], 1);
}

#[test]
fn klotski_with_a_label_for_each_shape_is_klotski() {
    assert_eq!(pipe("VKKV\nVKKV\nVHHV\nVSSV\nS..S", "solve - --goal K@3,1 --json").json()["length"], 81);
}

#[test]
fn a_built_in_board_heeds_a_goal_file() {
    let goal = file("klotski.goal", "....\n....\n....\n....\n.i..");
    assert_eq!(run(&format!("solve klotski --json --goal-file {goal}")).json()["length"], 1);
}

#[test]
fn directions_are_written_and_read_back() {
    for (whose, letters) in [("blank", "DR"), ("tiles", "UL")] {
        assert_eq!(
            run(&format!("solve 123/406/758 --directions {whose} --json")).json()["directions"],
            letters
        );
        assert!(
            run(&format!("solve 123/406/758 --directions {whose} -q"))
                .stdout
                .ends_with(&format!("\n{letters}\n"))
        );
        assert_eq!(run(&format!("verify 123/406/758 {letters} --json")).json()["solved"], true);
    }
    assert_eq!(run("solve klotski --directions blank").code, 2);
}

#[test]
fn a_long_solution_is_numbered_and_still_replays() {
    let text = run("solve klotski -q").stdout;
    let moves = text.split_once('\n').unwrap().1;
    assert!(moves.starts_with(" 1. ") && moves.contains("\n81. "), "{moves}");
    assert_eq!(pipe(moves, "verify klotski - --json").json()["length"], 81);
}
