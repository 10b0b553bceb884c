//! The help, the man page and the completions.

use crate::support::{command, finish, pipe, run};

#[test]
fn every_example_in_the_help_succeeds() {
    for command in ["", "solve", "count", "verify", "hint", "show", "hardest", "survey", "generate", "graph"]
    {
        let help = run(&format!("{command} --help")).stdout;
        let examples =
            help.split_once("Examples:").unwrap().1.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut input = String::new();
        for example in examples.split("slidebox ").skip(1).map(str::trim) {
            let ran = pipe(&input, example.trim_end_matches('|'));
            assert_eq!(ran.code, 0, "{example}: {}", ran.stderr);
            input = if example.ends_with('|') { ran.stdout } else { String::new() };
        }
    }
}

#[test]
fn the_man_page_and_the_completions_know_each_commands_flags() {
    let page = run("man").stdout;
    for part in [".TH slidebox 1", "SLIDEBOX COUNT", r"\-\-max\-depth", "EXIT STATUS"] {
        assert!(page.contains(part), "{part}");
    }
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(run(&format!("completions {shell}")).stdout.contains("count-solutions"), "{shell}");
    }
}

#[test]
fn commands_offer_only_the_flags_that_work() {
    for command in ["hardest", "graph"] {
        let help = run(&format!("{command} --help")).stdout;
        assert!(help.contains("--memory") && !help.contains("--work-dir") && !help.contains("--hosts"));
    }
    for flag in ["--algorithm bfs", "--width 9"] {
        assert!(run(&format!("count klotski {flag}")).stderr.contains("unexpected argument"), "{flag}");
    }
    let refused = run("solve klotski --endings -n 2 --work-dir unused");
    assert!(refused.code == 2 && refused.stderr.contains("--endings"), "{}", refused.stderr);
}

#[test]
fn the_short_help_fits_a_screen_and_the_long_ends_with_what_few_need() {
    let short = finish(
        command(env!("CARGO_BIN_EXE_slidebox")).args(["solve", "-h"]).env("COLUMNS", "80").spawn().unwrap(),
    );
    assert!(short.stdout.lines().count() <= 24, "{}", short.stdout);
    let long = run("solve --help").stdout;
    let (common, advanced) = long.split_once("Advanced:").unwrap();
    assert!(common.contains("--red") && common.contains("--json") && advanced.contains("--hosts"));
}
