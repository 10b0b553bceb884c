//! Output files: whole or untouched, never at the cost of an input, and with users' text kept as text.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Child;

use tempfile::TempDir;

use crate::support::{Run, command, file, finish, read, run, shell, spawn};

const TINY: &str = "start:\nab\n..\ngoal:\n..\n.a";

/// A folder of a test's own, to run commands in.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    fn spawn(&self, arguments: &str) -> Child {
        let mut command = command(env!("CARGO_BIN_EXE_slidebox"));
        command.current_dir(&self.0).args(arguments.split_whitespace()).spawn().unwrap()
    }

    fn run(&self, arguments: &str) -> Run {
        finish(self.spawn(arguments))
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

#[test]
fn an_input_is_never_overwritten() {
    for (command, name) in
        [("solve", "own.svg"), ("count", "own.svg"), ("show", "own.svg"), ("graph", "own.dot")]
    {
        let refused = run(&format!("{command} {} --output ./{name}", file(name, TINY)));
        assert!(refused.code == 2 && refused.stderr.contains("is the input"), "{}", refused.stderr);
        assert_eq!(read(name), TINY);
    }
}

#[test]
fn a_write_that_fails_leaves_the_old_file() {
    for (command, name) in [("solve", "old.svg"), ("solve", "old.html"), ("graph", "old.csv")] {
        let script = format!("ulimit -f 2; exec $S {command} klotski -q --output {}", file(name, "old"));
        let failed = finish(shell(&script));
        assert!(failed.code == 2 && failed.stderr.contains(name), "{}", failed.stderr);
        assert_eq!(read(name), "old");
    }
}

#[test]
fn a_closed_pipe_does_not_cost_the_file() {
    let mut child = spawn(&format!("solve klotski --output {}", file("piped.svg", "")));
    drop(child.stdout.take());
    assert_eq!(finish(child).code, 0);
    assert!(read("piped.svg").trim_end().ends_with("</svg>"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for arguments in ["--help", "--version", "man", "completions bash", "boards", "solve klotski"] {
        assert_eq!(finish(shell(&format!("$S {arguments} >/dev/full"))).code, 2, "{arguments}");
    }
}

#[test]
fn a_spreadsheet_and_graphviz_read_labels_as_text() {
    let board = file("formula.board", "name: =a\\b\nstart:\n+-\n\\.\ngoal:\n..\n.+");
    run(&format!("graph {board} --output formula.csv"));
    assert!(read("formula.csv").contains(r#","'+-:\.","#));
    run(&format!("graph {board} --output formula.dot"));
    assert!(read("formula.dot").starts_with("graph \"=a\\b\" {\n0 [board=\"+-:\\.\","));
    assert!(run(&format!("solve {board} --csv")).stdout.contains("\n\"'=a\\b\",\"optimal\","));
}

#[test]
fn a_result_that_is_not_whole_never_replaces_a_file() {
    for (command, name, code) in [
        ("graph climb-24 --timeout 200ms", "old.graphml", 3),
        ("graph klotski --disk 100kB", "old.csv", 3),
        ("graph no-way-out --shortest", "old.dot", 1),
        ("count climb-24 --timeout 50ms", "old.svg", 3),
        ("solve doors-1 climb-24 --algorithm bfs --timeout 50ms --sheet", "old.html", 3),
        ("solve pennant missing --sheet", "old.html", 2),
    ] {
        let folder = Folder::new();
        folder.write(name, "old");
        assert_eq!(folder.run(&format!("{command} --output {name}")).code, code, "{command}");
        assert!(folder.read(name) == "old" && folder.names() == [name], "{command}");
    }
}

#[test]
fn a_new_file_is_whole_or_says_that_it_is_not() {
    let folder = Folder::new();
    assert_eq!(folder.run("graph klotski --disk 100kB --output part.dot --json").json()["reason"], "disk");
    folder
        .run("solve no-way-out climb-24 --algorithm beam --width 1 --timeout 1ms --sheet --output part.html");
    assert_eq!(folder.names(), ["part.html"]);
    let booklet = folder.read("part.html");
    assert!(booklet.contains("part (incomplete)") && booklet.contains("(not solved)"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_kill_leaves_no_file_behind() {
    let folder = Folder::new();
    let mut child = folder.spawn("graph climb-24 --timeout 5 --output killed.dot");
    let place = folder.0.path().canonicalize().unwrap();
    let is_output = |open: fs::DirEntry| {
        let is_there = fs::read_link(open.path()).is_ok_and(|file| file.starts_with(&place));
        is_there && fs::metadata(open.path()).is_ok_and(|file| file.len() > 0)
    };
    while !fs::read_dir(format!("/proc/{}/fd", child.id())).unwrap().flatten().any(is_output) {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(folder.names(), [""; 0]);
}

#[test]
fn a_file_has_the_permissions_of_the_old_one_or_else_the_usual_ones() {
    let folder = Folder::new();
    let mode = |name: &str| fs::metadata(folder.0.path().join(name)).unwrap().permissions().mode() & 0o777;
    folder.write("old.svg", "");
    folder.run("show klotski --output new.svg");
    assert_eq!(mode("new.svg"), mode("old.svg"));
    fs::set_permissions(folder.0.path().join("old.svg"), fs::Permissions::from_mode(0o640)).unwrap();
    folder.run("show klotski --output old.svg");
    assert_eq!((mode("old.svg"), folder.read("old.svg")), (0o640, folder.read("new.svg")));
}

#[test]
fn a_long_sheet_comes_in_pages() {
    let folder = Folder::new();
    assert!(folder.run("solve maxi-ma --sheet --output long.svg").stderr.contains("pages"));
    assert!(folder.read("long-page-2.svg").contains("<svg"));
    folder.run("solve maxi-ma -q --sheet --output long.html");
    assert!(folder.read("long.html").matches("<svg").count() > 1);
}

#[test]
fn a_sheet_replaces_and_removes_only_its_own_untouched_pages() {
    let folder = Folder::new();
    let long = "solve hardest-4x4 --metric steps --sheet --output y.svg";
    folder.write("y-page-2.svg", "mine");
    let refused = folder.run(long);
    assert!(refused.code == 2 && refused.stderr.contains("y-page-2.svg"), "{}", refused.stderr);
    assert!(folder.names() == ["y-page-2.svg"] && folder.read("y-page-2.svg") == "mine");

    fs::remove_file(folder.0.path().join("y-page-2.svg")).unwrap();
    assert_eq!([folder.run(long).code, folder.run(long).code], [0, 0]);
    let page = folder.read("y-page-2.svg");
    folder.write("y-page-2.svg", &page.replace("page 2", "leaf 2"));
    assert_eq!(folder.run(long).code, 2);

    folder.write("y-page-2.svg", &page);
    folder.write("y-page-99.svg", &page);
    assert_eq!(folder.run("solve doors-1 --sheet --output y.svg").code, 0);
    assert_eq!(folder.names(), ["y-page-99.svg", "y.svg"]);
}

#[test]
fn a_page_with_a_checksum_of_version_1_is_known() {
    let folder = Folder::new();
    folder.write("y-page-2.svg", "<svg/>\n<!-- slidebox page, version 1, checksum cce06802 -->\n");
    folder.run("solve doors-1 --sheet --output y.svg");
    assert_eq!(folder.names(), ["y.svg"]);
}

#[test]
fn show_draws_the_board_alone_under_its_whole_title() {
    let title = "word ".repeat(30);
    run(&format!("show {} --output still.svg", file("still.board", &format!("name: {title}\n{TINY}"))));
    let picture = read("still.svg");
    let lines = picture.split("<text").skip(1).map(|text| text.matches("word").count());
    assert!(lines.clone().sum::<usize>() >= 30 && lines.max() < Some(15), "{picture}");
}
