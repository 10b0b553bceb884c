//! The examples that close each `--help`. A test runs them.

pub const OVERVIEW: &str = "\
Examples:
  slidebox solve klotski
  slidebox count klotski --metric steps
  slidebox solve klotski --json | slidebox verify klotski -";

pub const SOLVE_IN_BRIEF: &str = "\
Examples:
  slidebox solve klotski
  slidebox solve climb-24 --timeout 10";

pub const SOLVE: &str = "\
Examples:
  slidebox solve klotski --metric steps
  slidebox solve klotski -n 3
  slidebox solve klotski --all --distinct
  slidebox solve klotski --output klotski.html
  slidebox solve climb-12 --timeout 30 --memory 2GB";

pub const COUNT: &str = "\
Examples:
  slidebox count klotski
  slidebox count climb-24 --max-depth 30 --work-dir climb";

pub const VERIFY: &str = "\
Examples:
  slidebox verify 1,2,3,4,0,6,7,5,8 5:U 8:L
  slidebox solve klotski --json | slidebox verify klotski -";

pub const HINT: &str = "\
Examples:
  slidebox hint klotski j:L f:D
  slidebox sample klotski -n 5 | slidebox hint -";

pub const SHOW: &str = "\
Examples:
  slidebox show klotski
  slidebox show 1A9BF0C00";

pub const HARDEST: &str = "\
Examples:
  slidebox hardest klotski | slidebox solve -";

pub const SURVEY: &str = "\
Examples:
  slidebox survey klotski | slidebox solve -";

pub const GENERATE: &str = "\
Examples:
  slidebox generate klotski -n 5 --length 30..40 | slidebox solve -
  slidebox generate klotski --pack -n 4 --length 10..89 --json | slidebox verify -
  slidebox generate rush-hour-51 --vary --minimal --length 12..";

pub const SAMPLE: &str = "\
Examples:
  slidebox sample klotski -n 3
  slidebox sample klotski -n 1000 --seed 7 --csv";

pub const GRAPH: &str = "\
Examples:
  slidebox graph klotski --shortest --output klotski.dot";
