//! Running the real binary.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::Value;

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The only line of JSON.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{}{}", self.stdout, self.stderr))
    }
}

/// Starts `slidebox` with these space-separated arguments, in a folder that holds no boards.
pub fn spawn(arguments: &str) -> Child {
    command(env!("CARGO_BIN_EXE_slidebox")).args(arguments.split_whitespace()).spawn().unwrap()
}

/// Starts a shell script in that folder, where `$S` is the binary.
#[cfg(unix)]
pub fn shell(script: &str) -> Child {
    command("sh").args(["-c", script]).env("S", env!("CARGO_BIN_EXE_slidebox")).spawn().unwrap()
}

pub fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command
        .current_dir(env!("CARGO_TARGET_TMPDIR"))
        .env("COLUMNS", "40")
        .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"))
        .env_remove("CLICOLOR_FORCE")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

pub fn finish(child: Child) -> Run {
    let output = child.wait_with_output().unwrap();
    Run {
        code: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

pub fn pipe(stdin: &str, arguments: &str) -> Run {
    let mut child = spawn(arguments);
    child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
    finish(child)
}

pub fn run(arguments: &str) -> Run {
    pipe("", arguments)
}

/// Writes a file where the command runs, and returns its name.
pub fn file<'a>(name: &'a str, text: &str) -> &'a str {
    fs::write(path(name), text).unwrap();
    name
}

pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

pub fn read(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap()
}
