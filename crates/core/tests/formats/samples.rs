//! A sample of each kind of file, as it is written, as people save it, and damaged.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use slidebox_core::{BoardTexts, Format, ParseError, Puzzle};

const KLOTSKI: &str = "start:\nabbc\nabbc\ndeef\ndghf\ni..j\ngoal:\n....\n....\n....\n.bb.\n.bb.";
const MOVIT: &str = "metric: slides\nmax-slide: 2\nhero: b\nstart:\n#####\n#ab.#\n#.bc#\n##@##";
const TILES: &str = "metric: steps\nstart:\n3 1 2\n4 . 5\n6 7 8\ngoal:\n1 2 3\n4 5 6\n7 8 .";

const SMALL_CARS: &str =
    "metric: slides\nhorizontal: P B\nvertical: A\nstart:\n.A..\n.APP\n..BB\ngoal:\n....\nPP..\n....";
const CARD: &str = "metric: slides\nhorizontal: A X\nvertical: O\nstart:\nAA....\n...O..\n.XXO..\n...O..\n......\n......\n\
    goal:\n......\n......\n....XX\n......\n......\n......";

/// A sample, whether its rows are of single characters, and what it means.
const SAMPLES: &[(Format, &str, bool, &str)] = &[
    (Format::Board, "abbc\nabbc\nd..e", true, "start:\nabbc\nabbc\nd..e"),
    (Format::Board, "曹曹兵\n曹曹.\n🐎..", true, "start:\n曹曹兵\n曹曹.\n🐎.."),
    (Format::Arrows, "^11^\nv11v\n^<>^\nv22v\n2..2", true, KLOTSKI),
    (Format::Huarongdao, "1a9bf0c", false, KLOTSKI),
    (Format::Movit, "XXXXX\nXab X\nX bcX\nXXZXX", true, MOVIT),
    (
        Format::Movit,
        "[\n[\"X\", \"X\", \"X\", \"X\", \"X\"],\n[\"X\", \"a\", \"\\u0062\", \" \", \"X\"],\n\
         [\"X\", \" \", \"b\", \"c\", \"X\"],\n[\"X\", \"X\", \"Z\", \"X\", \"X\"]\n]",
        false,
        MOVIT,
    ),
    (Format::Tiles, "3 1 2\n4 0 5\n6 7 8", false, TILES),
    (Format::Tiles, "3,1,2,4,_,5,6,7,8", false, TILES),
    (Format::Tiles, "312405678", false, TILES),
    (Format::Tiles, "[[3, 1, 2], [4, 0, 5], [6, 7, 8]]", false, TILES),
    (Format::Tiles, "[(3,1,2),\n(4,0,5),\n(6,7,8)]", false, TILES),
    (Format::Tiles, "3\n3 1 2 # the top\n4 0 5\n6 7 8", false, TILES),
    (Format::Tiles, "17 3 1 2 4 0 5 6 7 8", false, TILES),
    (Format::Huarongdao, "0x1A9BF0C00", false, KLOTSKI),
    (
        Format::Huarongdao,
        "2113\n2113\n0440\n0700\n7000",
        true,
        "metric: steps\nstart:\n2 1 1 3\n2 1 1 3\n. 4 4 .\n. 7a . .\n7b . . .\ngoal:\n....\n....\n....\n.11.\n.11.",
    ),
    (
        Format::Huarongdao,
        "张曹曹一\n张曹曹一\n一关关一\n一卒卒一\n卒一一卒",
        true,
        "start:\n张 曹 曹 .\n张 曹 曹 .\n. 关 关 .\n. 卒a 卒b .\n卒c . . 卒d\ngoal:\n....\n....\n....\n.曹曹.\n.曹曹.",
    ),
    (Format::RushHour, "AA.......O...XXO.....O..............", false, CARD),
    (Format::RushHour, "AA-------O---XXO-----O--------------/7", false, CARD),
    (Format::RushHour, "AA....\n...O..\n.XXO..\n...O..\n......\n......", true, CARD),
    (Format::RushHour, "3 4\n7\n .A..\nK.APP\n ..BB", false, SMALL_CARS),
    (
        Format::RushHour,
        "car,orientation,col,row,length\nX,H,1,2,2\nB,V,3,1,3",
        false,
        "metric: slides\nhorizontal: X\nvertical: B\nstart:\n..B\nXXB\n..B\ngoal:\n...\n.XX\n...",
    ),
    (
        Format::Drexel,
        "5,4,\n1,1,-1,1,1,\n1,0,3,0,1,\n1,0,2,0,1,\n1,1,1,1,1,",
        false,
        "metric: steps\nstart:\n##=##\n#.3.#\n#.2.#\n#####\ngoal:\n..2..\n.....\n.....\n.....",
    ),
    (Format::Corners, "2 3\n0 0 1 0\n0 1 0 2", false, "metric: steps\nstart:\nabb\na.."),
    (Format::Sizes, "2 3\n2 1 0 0\n1 2 0 1", false, "metric: steps\nstart:\nabb\na.."),
    (
        Format::JimSlide,
        "xsize: 3\nysize: 2\nwall: (0,1) ! a corner\npiece: 1 (0,0) (-1,0)\nlockx: 2\npiece: 2 (0,0)\n\
         put: 1 (1,0) 'm'\nput: 2 (2,0) 'n'\nwin: 1 (2,1)\nbigmem: 100",
        false,
        "vertical: n\nalike: m\nalike: n\nstart:\nmmn\n#..\ngoal:\n...\n.mm",
    ),
    (
        Format::Gnome,
        "\"#####\" +\n\"#* a#\" +\n\"#-###\" +\n\"#  . \" },",
        false,
        "start:\n#####\n#*.a#\n#=###\n#....\ngoal:\n.....\n.....\n.....\n...*.",
    ),
    (Format::Board, "abbc:abbc:d..e", false, "start:\nabbc\nabbc\nd..e"),
    (
        Format::BlocksJson,
        "{\"blocks\": [{\"shape\": [1.0, 1], \"position\": [0, 0]}], \"boardSize\": [1, 2.0], \
         \"escapePoint\": [0, 1], \"singleMove\": true}",
        false,
        "metric: steps\nstart:\n0.\ngoal:\n.0",
    ),
    (
        Format::Gnome,
        "#####\n#* a#\n#-###\n#  .",
        true,
        "start:\n#####\n#*.a#\n#=###\n#....\ngoal:\n.....\n.....\n.....\n...*.",
    ),
    (
        Format::RushHour,
        "02 ooBoAABoxooooCCo 9",
        false,
        "metric: slides\nhorizontal: A C\nvertical: B\nstart:\n..B.\nAAB.\n#...\n.CC.\ngoal:\n....\n..AA\n....\n....",
    ),
    (
        Format::BlocksJson,
        "{\"blocks\": [\n{\"shape\": [1, 2], \"position\": [0, 0]},\n\
         {\"shape\": [1, 1], \"position\": [1, 2], \"directions\": [2, 0]},\n\
         {\"shape\": [1, 1], \"position\": [1, 0], \"directions\": []}],\n\"boardSize\": [2, 3], \"escapePoint\": [1, 1]}",
        false,
        "vertical: 1\nstart:\n00.\n#.1\ngoal:\n...\n.00",
    ),
];

fn read(bytes: &[u8]) -> Vec<Result<Puzzle, ParseError>> {
    BoardTexts::new(bytes).map(|board| board.parse()).collect()
}

fn unnamed(puzzle: &Puzzle) -> Puzzle {
    puzzle.to_builder().name("").build().unwrap()
}

fn habits(text: &str, is_drawn: bool) -> Vec<Vec<u8>> {
    let each_line = |change: &dyn Fn(&str) -> String| text.lines().map(change).collect::<Vec<_>>().join("\n");
    let mut texts = vec![
        format!("{text}\n"),
        format!("\u{feff}{text}\r\n").replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\n\n{text}\n \n\n"),
        text.replace('\n', "\n\n"),
        text.replacen('\n', "\n\n", 1),
        each_line(&|line| format!("    {line}")),
        each_line(&|line| format!("\t{line}  ")),
        text.replace(' ', "\u{a0}"),
        text.replace(' ', "\u{3000}"),
        text.replace("boardSize", "BOARDSIZE").replace("shape", "Shape"),
        format!("```text\n{text}\n```\n"),
        format!("// A comment.\n{text}"),
        format!("My first level\n{text}"),
        format!("# Level 7: hard\n\n```\n{text}\n```"),
    ];
    for separator in [" ", "\t", ",", ", ", ";"].into_iter().filter(|_| is_drawn) {
        texts.push(each_line(&|line| line.chars().map(String::from).collect::<Vec<_>>().join(separator)));
    }
    let utf16 =
        |order: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(order).collect();
    texts
        .into_iter()
        .map(String::into_bytes)
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
        .collect()
}

#[test]
fn every_sample_reads_right_however_it_is_saved() {
    let mut wrong = Vec::new();
    for &(format, text, is_drawn, meaning) in SAMPLES {
        let expected = Puzzle::parse(meaning).unwrap();
        assert_eq!(BoardTexts::new(text.as_bytes()).next().unwrap().format(), Some(format), "{text}");
        for bytes in habits(text, is_drawn) {
            let named = BoardTexts::new(&bytes[..]).format(format).map(|board| board.parse()).collect();
            for boards in [read(&bytes), named] {
                if !matches!(&boards[..], [Ok(puzzle)] if unnamed(puzzle) == expected) {
                    wrong.push(format!(
                        "{:?}: {:.200}",
                        String::from_utf8_lossy(&bytes),
                        format!("{boards:?}")
                    ));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn keys_may_be_in_any_case_and_lists_may_have_commas() {
    let plain = Puzzle::parse("metric: steps\nvertical: a b\nmatch: shape\nstart:\nab\n..");
    assert_eq!(Puzzle::parse("METRIC: Steps\nVertical: a, b\nMatch: SHAPE\nStart:\na,b\n.,."), plain);
}

#[test]
fn a_title_becomes_the_name() {
    for text in ["# 横刀立马\n\nabbc\na..c", "横刀立马\n\nabbc\na..c", "横刀立马\nabbcd\na..cd"] {
        assert_eq!(Puzzle::parse(text).unwrap().name(), Some("横刀立马"));
    }
}

#[test]
fn a_slip_or_a_doubt_is_named_and_never_read_as_something_else() {
    // `/` ends a line.
    for (text, expected) in [
        ("Easy/abbc/a..c", "1, column 1: this line could be a title or a row"),
        ("xyy/abbc/a..c", "2, column 1: this is no known format, and as a grid this row's width"),
        ("abbc/a~~c/xyzw", "1, column 1: this is no known format"),
        ("###/*a./###", "1, column 1: this could be `gnome` or `board`"),
        ("####/#* #/#--#//  ./ a", "4, column 1: this blank line could be a row of floor"),
        ("####/#* #/#--#/ ..", "4, column 2: the cells marked `.`"),
        ("1 2 3/4 5 6/8 8 .", "3, column 3: each tile"),
        ("1 2 3/4 5 6/7 9 0", "3, column 3: a cell should be a number from 1 to 8"),
        ("1 2 3 4 5 0", "1, column 1: 6 numbers on one line"),
        ("^11^/v11v/^<2^/v22v/2..2", "3, column 2: `<` needs"),
        ("^11^/v11v/^<>^/v2xv/2..2", "4, column 3: a cell should be one of"),
        ("XXXX/XbQX/XZXX", "2, column 3: a cell should be `X`"),
        ("ooooooooooooAAoooooooooooooooooooBB", "1, column 1: the board has 35 cells"),
        ("ooooooooooooAAooooooooooooooooooBoBB", "1, column 33: `B` should be a straight line"),
        ("AA.......O...XXO.....O.............. O2", "1, column 38: this limits a car's fuel"),
        ("xsize: 2/ysize: 1/piece: 1 (0,0)/xstep: 1 2", "4, column 1: `xstep` and `ystep`"),
        ("xsize: 2/ysize: 1/piece: 1 (0,0)/put: 1 (0,0)/win: 0 (0,0)", "5, column 1: `win: 0`"),
        ("xsize: 2/ysize: 1/piece: 1 (0,0)/putt: 1 (0,0)", "4, column 1: unknown key `putt`"),
        ("4 4/1 1 2 2", "1, column 1: this could be `corners` or `sizes`"),
        ("3 4/2/.A../.APP/..BBK", "5, column 5: the exit `K` should be in line"),
        ("car,orientation,col,row,length/X,H,1,1,2/B,V,2,1,2", "3, column 1: pieces `X` and `B`"),
        ("3A9BF0C00", "1, column 1: the code puts a piece"),
        ("1A9BF0C01", "1, column 1: the code goes on"),
        ("[/ [\"X\", 1]]", "2, column 8: this should be a string"),
        ("{\"blocks\": [,]}", "1, column 13: bad JSON"),
        ("{\"blocks\": [], \"escapPoint\": [0, 0]}", "1, column 30: unknown key `escappoint`; did you mean"),
        ("{\"blocks\": [], \"Blocks\": []}", "1, column 26: `blocks` is given twice"),
        (
            "{\"blocks\": [], \"boardSize\": [9999999999, 9999999999]}",
            "1, column 29: the board is 9999999999 by",
        ),
        (
            "{\"blocks\": [{\"shape\": [9999999999, 1], \"position\": [0, 0]}]}",
            "1, column 13: this block does not fit",
        ),
        (
            "{\"blocks\": [{\"shape\": [1, 1], \"position\": [0, 0], \"directions\": [0]}]}",
            "1, column 65: every move",
        ),
        ("[[\u{85}\u{85}", "1, column 4: bad JSON"),
        ("a\0b\0", "1, column 2: the text is not UTF-8"),
    ] {
        let message = Puzzle::parse(&text.replace('/', "\n")).unwrap_err().to_string();
        assert!(message.starts_with(&format!("line {expected}")), "{text:?} gave: {message}");
    }
}

#[test]
fn deep_nesting_is_refused() {
    for text in ["[".repeat(500_000) + &"]".repeat(500_000), "{\"blocks\":".repeat(200_000)] {
        assert!(Puzzle::parse(&text).is_err());
    }
}

#[test]
fn files_of_many_boards_go_on_after_a_bad_one() {
    let block = "{\"blocks\":[{\"shape\":[2,2],\"position\":[0,1]}]}";
    for text in [
        "1A9BF0C00\n1A9BF0CZZ\n4FEA134".to_owned(),
        "ooBoAABoxooooCCo\nAA\nooBoAABoxooooCCo".to_owned(),
        "1 2 3 0\n1 1 2 0\n0 1 2 3".to_owned(),
        format!("[{block}, {{\"name\": \"}}\"}},\n{block}]"),
        format!("{block}\n{{}}\n{block}"),
        "a.\n---\nstart:\n---\n1 2\n3 0".to_owned(),
    ] {
        assert_eq!(
            read(text.as_bytes()).iter().map(Result::is_ok).collect::<Vec<_>>(),
            [true, false, true],
            "{text}"
        );
    }
    for cut_short in [format!("[{block}"), format!("[{block},")] {
        assert_eq!(read(cut_short.as_bytes()).iter().map(Result::is_ok).collect::<Vec<_>>(), [true, false]);
    }
    let long_list = format!("[{}]", vec![block; 30_000].join(","));
    assert_eq!(BoardTexts::new(long_list.as_bytes()).count(), 30_000);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_samples_never_panic_and_what_is_read_is_written_back(
        sample in 0..SAMPLES.len(),
        format in prop::option::of(select(Format::ALL)),
        edits in vec((any::<prop::sample::Index>(), select("\n\r\t ,:.#*0bAX[]{}\"\\曹\u{a0}\x1b".chars().collect::<Vec<_>>()), 0..3_u8), 1..5),
    ) {
        let mut characters: Vec<char> = SAMPLES[sample].1.chars().collect();
        for (place, character, how) in edits {
            let at = place.index(characters.len());
            characters.splice(at..at + usize::from(how > 0), (how < 2).then_some(character));
        }
        let text = String::from_iter(characters);
        for board in format.into_iter().fold(BoardTexts::new(text.as_bytes()), BoardTexts::format) {
            match board.parse() {
                Ok(puzzle) => prop_assert_eq!(Puzzle::parse(&puzzle.to_string()), Ok(puzzle)),
                Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
            }
        }
    }
}

#[test]
fn the_boards_after_broken_json_are_read() {
    let good = r#"{"blocks": [{"shape": [2, 2], "position": [0, 1]}]}"#;
    for broken in [r#"{"blocks": [,]}"#, r#"{"blocks": ["#, r#"{"blocks"#] {
        for text in [
            format!("{good}\n{broken}\n{good}\n"),
            format!("[\n  {good},\n  {broken},\n  {good}\n]"),
            format!("{good}\n{broken}\n---\n1A9BF0C00"),
        ] {
            assert_eq!(
                read(text.as_bytes()).iter().map(Result::is_ok).collect::<Vec<_>>(),
                [true, false, true],
                "{text}"
            );
        }
    }
}
