//! Runs that are killed, or that run out of disk, and are then taken up again.

use std::time::{Duration, Instant};

use crate::support::{finish, run, spawn};

/// Kills the command at seeded moments, never later than a share of its whole time, until it finishes.
fn survive_kills(command: &str, fields: &[&str]) {
    let began = Instant::now();
    let expected = run(&format!("{command} --json")).json();
    let whole = began.elapsed().max(Duration::from_millis(40));
    let mut rng = fastrand::Rng::with_seed(8);
    for _ in 0..3 {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let name = folder.path().file_name().unwrap().to_str().unwrap();
        for _ in 0..12 {
            let threads = rng.u8(1..=3);
            let memory = rng.choice([4, 16, 500]).unwrap();
            let mut child =
                spawn(&format!("{command} --json --work-dir {name} --threads {threads} --memory {memory}MB"));
            std::thread::sleep(whole.mul_f64(rng.f64() / 4.0));
            child.kill().unwrap();
            let code = child.wait().unwrap().code();
            assert!(code != Some(2) && code != Some(101), "a resumed run was refused or crashed");
        }
        let resumed = finish(spawn(&format!("{command} --json --work-dir {name}"))).json();
        for field in fields {
            assert_eq!(resumed[field], expected[field], "{command}");
        }
    }
}

#[test]
fn a_killed_count_resumes_to_the_same_layers() {
    survive_kills("count moveit-1", &["status", "layers"]);
}

#[test]
fn a_killed_solve_resumes_to_the_same_solution() {
    for algorithm in ["auto", "bfs"] {
        let command = format!("solve moveit-2 --count-solutions --algorithm {algorithm}");
        survive_kills(&command, &["status", "moves", "solutions"]);
    }
}

#[test]
fn a_full_disk_is_a_limit_with_a_reason_and_a_way_on() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let command =
        format!("count moveit-1 --json --work-dir {}", folder.path().file_name().unwrap().display());
    let stopped = run(&format!("{command} --disk 20kB"));
    assert_eq!((stopped.json()["reason"].as_str(), stopped.code), (Some("disk"), 3));
    let message = stopped.json()["message"].to_string();
    assert!(message.contains("20000 bytes") && message.contains("resume"), "{message}");
    assert_eq!(run(&command).json()["states"], 629_784);
}

#[test]
fn a_run_that_uses_the_cache_folder_says_so() {
    let spilled = run("count moveit-2 --max-depth 9 --memory 1MB");
    assert!(spilled.stderr.starts_with("Memory is full, so layers go to "), "{}", spilled.stderr);
    assert_eq!(spilled.code, 0);
}
