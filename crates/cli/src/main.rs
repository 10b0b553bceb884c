//! The `slidebox` command.

fn main() {}
