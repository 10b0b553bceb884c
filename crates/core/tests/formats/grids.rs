//! Grids of symbols: in any wrapping, with any floor, and with a symbol for each shape.

use slidebox_core::{BoardTexts, Cell, Format, Puzzle, ReadOption};

use crate::typed::{all, assert_mean, card, offers, only, texts};

/// The cells of each piece, whatever its label.
fn pieces(puzzle: &Puzzle) -> Vec<Vec<Cell>> {
    let mut pieces: Vec<_> = puzzle.pieces().iter().map(|piece| piece.cells().to_vec()).collect();
    pieces.sort();
    pieces
}

fn option_asked_for(texts: BoardTexts<&[u8]>) -> Option<ReadOption> {
    all(texts).unwrap_err().option()
}

#[test]
fn a_symbol_may_stand_for_every_piece_of_a_shape() {
    let klotski = Puzzle::parse("1A9BF0C00").unwrap();
    for text in [
        "VKKV/VKKV/VHHV/VSSV/S..S",
        "竖曹曹竖/竖曹曹竖/竖横横竖/竖兵兵竖/兵..兵",
        "2 4 4 2/2 4 4 2/2 3 3 2/2 1 1 2/1 0 0 1",
        "[[3, 1, 1, 3], [3, 1, 1, 3], [3, 2, 2, 3], [3, 4, 4, 3], [4, 0, 0, 4]]",
        "abbc/abbc/deef/dssf/s__s",
    ] {
        let puzzle = only(texts(text)).puzzle;
        assert_eq!(pieces(&puzzle), pieces(&klotski), "{text}");
        assert_eq!(puzzle.goals()[0][0].anchor, Cell::new(3, 1));
    }
}

#[test]
fn a_label_in_several_parts_is_one_piece_only_if_that_is_said() {
    let rows = "sKKs.\nsKKs.\n..s..";
    assert_eq!(option_asked_for(texts(rows)), Some(ReadOption::Format(Format::Board)));
    assert_eq!(only(texts(rows).format(Format::Board)).puzzle.pieces().len(), 2);
    assert_eq!(only(texts("a.a.\n....").goal(&b"....\n.a.a"[..])).puzzle.pieces().len(), 1);
    // Either of `x` and `y` could be the flat dominoes.
    assert!(Puzzle::parse("xxKK/xxKK/yy../yy../..xx").is_err());
}

#[test]
fn a_car_outside_the_row_of_the_exit_is_not_taken_for_the_red_one() {
    for rows in
        ["AA....\n...B..\n.ZZB..\n......\n......\n......", "...AAA\n...B..\n...B..\n.CC...\n......\n......"]
    {
        for text in [rows, &rows.replace('\n', "")] {
            assert_eq!(
                option_asked_for(texts(text).format(Format::RushHour)),
                Some(ReadOption::Red),
                "{text}"
            );
        }
    }
    assert_mean(&card("Z", "A"), &["# The red car is Z\nAA----\n---B--\n-ZZB--\n------\n------\n------"]);
    assert_mean(&card("9", "1").replace('B', "2"), &["110000\n000200\n099200\n000000\n000000\n000000"]);
}

#[test]
fn a_table_of_few_cars_is_on_a_whole_card() {
    let table =
        |above: &str, cars: &str| Puzzle::parse(&format!("{above}car,orientation,col,row,length\n{cars}"));
    assert_eq!(table("", "X,H,1,3,2\nA,V,4,3,3").unwrap().cols(), 6);
    assert_eq!(table("# 9x9\n", "X,H,1,5,2\nA,V,4,3,3").unwrap().cols(), 9);
    for cars in ["X,H,1,3,2\nA,V,5,3,3", "X,H,1,5,2\nA,V,4,5,3"] {
        assert!(table("", cars).unwrap_err().cause().contains("size"), "{cars}");
    }
}

#[test]
fn any_symbol_can_be_named_as_the_floor() {
    let rows = "AA....\n...B..\n.XXB..\n......\n......\n......";
    for symbol in ["x", "@", "~"] {
        for text in [rows.replace('.', symbol), rows.replace('.', symbol).replace('\n', "")] {
            assert_eq!(option_asked_for(texts(&text).format(Format::RushHour)), Some(ReadOption::Floor));
            let puzzle = only(texts(&text).floor(symbol).red("X")).puzzle;
            assert_eq!(pieces(&puzzle), pieces(&Puzzle::parse(rows).unwrap()));
        }
    }
    for text in ["aa*\nb**", "start:\naa*\nb**"] {
        assert_eq!(Ok(only(texts(text).floor("*")).puzzle), Puzzle::parse("aa.\nb.."));
    }
    assert!(offers(&only(texts("aa_\nb__")), ReadOption::Floor));
    assert_eq!(option_asked_for(texts("aa_\nb--")), Some(ReadOption::Floor));
    assert!(
        all(texts("aa.").floor("x")).is_err()
            && all(texts("XXXX\nXb Z").format(Format::Movit).floor("x")).is_err()
    );
}

#[test]
fn a_goal_in_a_comment_is_never_overruled() {
    let meaning = "metric: steps\nstart:\n3 1 2\n4 . 5\n6 7 8\ngoal:\n. 1 2\n3 4 5\n6 7 8";
    assert_mean(
        meaning,
        &[
            "# goal is 0 1 2 3 4 5 6 7 8\n3 1 2\n4 0 5\n6 7 8",
            "// target: 012345678\n3 1 2\n4 0 5\n6 7 8",
            "3 1 2\n4 0 5\n6 7 8\n// The goal is [[0, 1, 2], [3, 4, 5], [6, 7, 8]]",
        ],
    );
    for text in [
        "# The goal is a spiral\n3 1 2\n4 0 5\n6 7 8",
        "# goal is 0 1 2 3 4 5 6 7 8\n312405678\n312405678\n312405678",
        "Put the blank in the middle\n312405678\n312405678\n312405678",
        "The exit is on the left\nooBo\nAABo\nxooo\noCCo",
    ] {
        assert!(all(texts(text)).unwrap_err().cause().contains("not the usual one"), "{text}");
    }
}

#[test]
fn wrapping_makes_no_difference() {
    assert_mean(
        &card("X", "A"),
        &[
            r#"["AA----", "---B--", "-XXB--", "------", "------", "------"]"#,
            r#"{"AA....", "...B..", ".XXB..", "......", "......", "......"};"#,
            "board = [\n'AA    ',\n'   B  ',\n' XXB  ', # the exit\n'      ',\n'      ',\n'      ',\n]",
            "let rows = vec![\"AA....\",\n\"...B..\",\n\".XXB..\",\n\"......\",\n\"......\",\n\"......\"];",
            "[['A' 'A' '.' '.' '.' '.']\n['.' '.' '.' 'B' '.' '.']\n['.' 'X' 'X' 'B' '.' '.']\n\
             ['.' '.' '.' '.' '.' '.']\n['.' '.' '.' '.' '.' '.']\n['.' '.' '.' '.' '.' '.']]",
        ],
    );
    assert_mean(
        "start:\naab\n..b",
        &[
            r#"[["a", "a", "b"], [".", ".", "b"]]"#,
            "\"a\",\"a\",\"b\"\n\"\",\"\",\"b\"",
            "('a a b', '_ _ b')",
            "- aab\n- ..b",
        ],
    );
}

#[test]
fn tiles_may_have_letters_another_blank_or_two() {
    assert_mean("metric: steps\nstart:\n1 2 3\n4 . 5\ngoal:\n1 2 3\n4 5 .", &["1 2 3\n4 6 5"]);
    assert_mean(
        "metric: steps\nstart:\n1234\n5678\n9A.B\ngoal:\n1234\n5678\n9AB.",
        &["1 2 3 4\n5 6 7 8\n9 A _ B", "1234\n5678\n9A0B"],
    );
    assert_mean("start:\n.21\n3.4\ngoal:\n123\n4..", &["- 2 1\n3 - 4\n\n1 2 3\n4 - -"]);
    let from_zero = only(texts("0 1 2\n3 4 5").floor("5")).puzzle;
    assert!(from_zero.start().is_solved(&from_zero));
}

#[test]
fn moves_may_be_a_table() {
    let puzzle = Puzzle::parse("ooBoAABoxooooCCo").unwrap();
    for table in ["car,move\nC,-1\nB,2\nA,2\n", "\"Car\"; \"Move\"\r\nC; -1\r\nB; +2\r\nA; 2"] {
        assert_eq!(puzzle.parse_moves(table), puzzle.parse_moves("C:L B:DD A:RR"));
    }
}
