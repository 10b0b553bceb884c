import _thread
import ast
import doctest
import json
import multiprocessing
import pickle
import re
import signal
import threading
import time
from pathlib import Path
from xml.etree import ElementTree

import networkx
import numpy
import pytest

import slidebox
from slidebox import Puzzle

CRATE = Path(__file__).resolve().parent.parent
KLOTSKI = Puzzle.parse("1A9BF0C00")
ENDLESS = Puzzle.builtin("climb-24")


def test_the_manual_is_right():
    assert doctest.testfile(str(CRATE / "../../docs/python.md"), module_relative=False).failed == 0


def test_klotski_has_its_known_figures():
    assert [slidebox.solve(KLOTSKI, metric=metric).length for metric in ("steps", "slides", None)] == [116, 90, 81]
    assert slidebox.count(KLOTSKI).states == 25955
    assert len({tuple(solution.moves) for solution in slidebox.solutions(KLOTSKI)}) == 256
    survey = slidebox.survey(KLOTSKI)
    assert (survey.arrangements, survey.components, slidebox.solve(survey.hardest).length) == (65880, 898, 93)


def test_billions_of_solutions_are_made_one_at_a_time():
    solutions = slidebox.solutions(KLOTSKI, metric="steps")
    assert solutions.total == 4_112_640_000
    assert slidebox.verify(KLOTSKI, next(solutions).moves).lengths["steps"] == 116


def test_text_bytes_and_files_read_alike(tmp_path):
    for name in slidebox.boards():
        puzzle = Puzzle.builtin(name)
        (tmp_path / name).write_text(str(puzzle), encoding="utf-16", newline="\r\n")
        assert puzzle == Puzzle.parse(tmp_path / name) == Puzzle.parse(str(puzzle).encode())
        assert puzzle == pickle.loads(pickle.dumps(puzzle))


def test_every_alternative_goal_is_given():
    puzzle = Puzzle.parse("start:\naab.\ngoal:\n.aa.\ngoal:\n...b")
    assert puzzle.goals == [{"a": [(0, 1), (0, 2)]}, {"b": [(0, 3)]}]
    assert Puzzle.parse("a.").goals == []


def test_a_reading_can_be_chosen():
    assert "blank_first=True" in Puzzle.parse("1 0 2\n3 4 5\n6 7 8").note
    assert 'format="rush-hour"' in Puzzle.parse("AA.\n..B\n..B").note
    assert slidebox.solve(Puzzle.parse("1 0 2\n3 4 5\n6 7 8", blank_first=True)).length == 1
    assert slidebox.solve(Puzzle.parse("2 2\n1 1 0 0", format="sizes", goal="1 1 1 1"), metric="steps").length == 2


def test_the_note_stays_with_its_puzzle():
    puzzle = Puzzle.parse("1 0 2\n3 4 5\n6 7 8")
    assert puzzle.note
    assert puzzle.with_metric("moves").note == pickle.loads(pickle.dumps(puzzle)).note == puzzle.note


def test_bad_input_names_the_place_and_the_cause(tmp_path):
    with pytest.raises(slidebox.BoardError, match="line 3, column 1: this row's width") as fault:
        Puzzle.parse("start:\nab.\nab")
    assert (fault.value.line, fault.value.column) == (3, 1)
    for error, words, call in [
        (slidebox.BoardError, "second board", lambda: Puzzle.parse("1A9BF0C00\n1A9BF0C00")),
        (slidebox.BoardError, "with `format=`", lambda: Puzzle.parse("xy\nz")),
        (FileNotFoundError, "absent", lambda: Puzzle.parse(tmp_path / "absent")),
        (ValueError, "klotski", lambda: Puzzle.builtin("klotsky")),
        (ValueError, "no goal", lambda: slidebox.solve(Puzzle.parse("a."))),
        (ValueError, r"puzzles\[1\]", lambda: slidebox.solve_batch([KLOTSKI, Puzzle.parse("a.")])),
        (ValueError, "metric: ", lambda: slidebox.solve(KLOTSKI, metric="leaps")),
        (ValueError, "timeout: ", lambda: slidebox.solve(KLOTSKI, timeout=-1)),
        (TypeError, "time_out: ", lambda: slidebox.solve(KLOTSKI, time_out=1)),
        (TypeError, "time_out: ", lambda: slidebox.hint(Puzzle.parse("start:\na.\ngoal:\na.").start, time_out=1)),
        (ValueError, "move 1, `b:U`, is illegal", lambda: Puzzle.builtin("klotski").start.play("b:U")),
    ]:
        with pytest.raises(error, match=words):
            call()


def test_a_limit_is_a_result():
    for search in (slidebox.count, slidebox.hints, slidebox.graph, slidebox.solutions):
        stopped = search(ENDLESS, timeout=0.05)
        assert (stopped.status, stopped.reason) == ("limit", "time")
    with pytest.raises(RuntimeError, match="a limit was reached"):
        list(stopped)
    assert list(slidebox.solutions(Puzzle.builtin("no-way-out"))) == []
    assert slidebox.graph(ENDLESS, memory="8MB").reason == "memory"
    assert slidebox.solve(Puzzle.builtin("no-way-out")).status == "unsolvable"


def test_a_batch_gives_what_each_search_gives_and_shares_tables():
    puzzles = [Puzzle.builtin(name) for name in ("pennant", "no-way-out", "climb-12", "rush-hour-51", "tiles-3x3")]
    cache = slidebox.Cache()
    assert [it.length for it in slidebox.solve_batch(iter(puzzles), cache=cache)] == [59, None, 59, 51, 31]
    assert cache.bytes > 0


def test_a_search_lets_other_threads_run_and_stops_on_ctrl_c():
    # A job that a script starts in the background ignores the signal, and the search would never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    started = threading.Event()
    threading.Thread(target=lambda: started.wait() and _thread.interrupt_main()).start()
    with pytest.raises(KeyboardInterrupt):
        slidebox.count(ENDLESS, progress=lambda _: started.set())


def test_counting_distinct_solutions_lets_other_threads_run():
    # The search is over at once, and each of its 8 trillion solutions is distinct.
    floor = "\n".join(["." * 24] * 24)
    field = Puzzle.parse(f"start:\na{floor[1:]}\ngoal:\n{floor[:-1]}a")
    signal.signal(signal.SIGINT, signal.default_int_handler)
    began = time.monotonic()
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        slidebox.solutions(field, metric="steps", distinct=True, timeout=10)
    assert time.monotonic() - began < 10


def test_an_exception_in_the_callback_stops_the_search():
    def watch(progress):
        raise LookupError(progress.positions)

    with pytest.raises(LookupError):
        slidebox.solve_batch([ENDLESS] * 5, progress=watch)


def test_legal_moves_span_the_graph_and_hints_lead_to_the_goal():
    puzzle = Puzzle.builtin("pennant")
    seen, pending = {puzzle.start}, [puzzle.start]
    for position in pending:
        reached = {position.play([move]) for move in position.legal_moves()} - seen
        seen |= reached
        pending += reached
    found = slidebox.graph(puzzle)
    graph = networkx.Graph(found.edges)
    graph.add_nodes_from(found.nodes)
    assert (len(graph), graph.nodes[0]["to_goal"], networkx.is_connected(graph)) == (len(seen), 59, True)

    hints, position = slidebox.hints(puzzle), puzzle.start
    for left in range(59, 0, -1):
        assert hints.at(position).moves_left == left
        position = position.play(hints.at(position).next)
    assert position.solved


def test_generated_levels_have_their_lengths():
    levels = slidebox.generate(Puzzle.builtin("rush-hour-51"), 3, length=(8, None), vary=True, minimal=True)
    assert (levels.status, len(levels)) == ("complete", 3)
    assert all(slidebox.solve(level.puzzle).length == level.length >= 8 for level in levels)


def test_a_level_with_doors_is_read_played_and_solved():
    puzzle = Puzzle.parse("door: 1 a b\nstart:\n1ab.")
    assert puzzle.doors == {"1": ([(0, 0)], ["a", "b"])}
    assert list(puzzle.start.play("a:L").as_puzzle().pieces) == ["b"]
    assert slidebox.solve(puzzle).moves == ["a:L", "b:LL"]
    level = slidebox.generate(Puzzle.builtin("doors-1"), length=(7, 8))[0]
    assert level.idle_moves == level.length - 5


def test_solutions_that_were_not_counted_are_none():
    level = slidebox.generate(Puzzle.builtin("doors-1"), length=(7, 8))[0]
    assert (level.positions, level.solutions) == (None, None)


def test_results_and_positions_survive_pickling():
    puzzle = Puzzle.builtin("doors-1")
    solution = slidebox.solve(puzzle)
    position = puzzle.start.play(solution.moves[:2])
    assert pickle.loads(pickle.dumps(position)) == position
    tiny = Puzzle.parse("start:\na..\ngoal:\n..a")
    levels = slidebox.generate(tiny)
    asked = [slidebox.count(tiny), slidebox.graph(tiny), slidebox.survey(tiny), slidebox.verify(tiny, "a:R")]
    for result in [solution, slidebox.hint(position), levels, levels[0], *asked]:
        copy = pickle.loads(pickle.dumps(result))
        assert repr(copy) == repr(result)
        fields = [name for name in dir(result) if not name.startswith("_") and not callable(getattr(result, name))]
        assert [getattr(copy, name) for name in fields] == [getattr(result, name) for name in fields]
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert [it.length for it in pool.map(slidebox.solve, [puzzle, tiny])] == [6, 1]


def test_distinct_solutions_hints_and_packs():
    klotski = Puzzle.builtin("klotski")
    distinct = slidebox.solutions(klotski, distinct=True)
    assert distinct.total == len(list(distinct)) == 8
    assert slidebox.hint(klotski.start.play("j:L")).moves_left == 80
    pack = slidebox.generate(klotski, 4, length=(61, 140), pack=True)
    assert (len(pack), pack.unfilled) == (2, [(101, 140)])
    assert slidebox.verify(Puzzle.parse(json.dumps(pack[0].puzzle.level)), pack[0].moves).solved


def test_a_file_name_is_not_taken_for_a_board():
    with pytest.raises(slidebox.BoardError, match=r"Path\("):
        Puzzle.parse("my.board")


def test_two_solutions_in_one_notebook_share_no_name():
    pictures = [slidebox.solve(Puzzle.builtin(name))._repr_svg_() for name in ("doors-1", "doors-2")]
    first, second = (set(re.findall(r"@keyframes ([^{]+)", picture)) for picture in pictures)
    assert first and second and not first & second


def test_pictures_keep_text_as_text():
    puzzle = Puzzle.parse("name: <b>&\nstart:\n<.\ngoal:\n.<")
    for thing in (puzzle, puzzle.start, slidebox.solve(puzzle)):
        assert "<b>&" in ElementTree.fromstring(thing._repr_svg_()).itertext()


def test_the_stubs_and_the_docstrings_cover_the_module():
    def public(names):
        return {name for name in names if not name.startswith("_") and name != "slidebox"}

    stubs = {node.name: node for node in ast.parse((CRATE / "slidebox.pyi").read_text()).body if hasattr(node, "name")}
    assert public(stubs) == public(vars(slidebox))
    for name in public(stubs) - {"BoardError"}:
        thing = getattr(slidebox, name)
        members = public(vars(thing)) if isinstance(thing, type) else set()
        assert members == public(node.name for node in stubs[name].body if hasattr(node, "name")), name
        assert all(it.__doc__ for it in [thing, *(getattr(thing, member) for member in members)]), name


def test_the_red_car_can_be_named_and_a_second_line_be_the_goal():
    card = "AA...O\nP..Q.O\nPZZQ.O\nP..Q..\nB...CC\nB.RRR."
    assert "red=" in slidebox.Puzzle.parse(card).note
    assert slidebox.solve(slidebox.Puzzle.parse(card, red="Z")).length == 8
    assert slidebox.solve(slidebox.Puzzle.parse("123405678\n123045678", pair=True)).length == 1


def test_the_floor_can_be_named():
    assert sorted(slidebox.Puzzle.parse("aq\nbq", floor="q").pieces) == ["a", "b"]


def test_a_table_answers_for_any_position_of_its_pieces():
    hints = slidebox.hints(KLOTSKI)
    later = KLOTSKI.start.play(hints.at(KLOTSKI.start).next).as_puzzle()
    assert hints.at(later.start).moves_left == 80
    assert hints.at(slidebox.survey(KLOTSKI).hardest.start).moves_left == 93
    with pytest.raises(ValueError, match="another puzzle"):
        hints.at(Puzzle.builtin("pennant").start)

    doors = Puzzle.parse("door: 1 a b\nstart:\nab.\nc..\n#1#")
    hints = slidebox.hints(doors)
    assert hints.at(doors.start.play("b:DD").as_puzzle().start).moves_left == 1


def test_the_arrays_agree_with_the_positions():
    hints = slidebox.hints(KLOTSKI)
    keys, lengths, grids = (numpy.asarray(array) for array in (hints.keys, hints.lengths, hints.grids))
    assert (keys.shape, lengths.shape, grids.shape) == ((25955, 2), (25955,), (25955, 5, 4))
    labels = [".", *KLOTSKI.pieces]
    for row in range(0, 25955, 1000):
        key = int(keys[row, 0]) << 64 | int(keys[row, 1])
        position = KLOTSKI.position(key)
        assert (position.key, hints.at(position).moves_left) == (key, lengths[row])
        assert position.grid == [[labels[cell] for cell in line] for line in grids[row]]
    hardest = slidebox.hardest(KLOTSKI)
    assert (hardest.length, hardest.ties) == (lengths.max(), (lengths == lengths.max()).sum())


def test_a_sample_can_be_pickled_and_played():
    drawn = pickle.loads(pickle.dumps(slidebox.sample(KLOTSKI, 20, seed=1, metric="steps")))
    for sample in drawn:
        assert slidebox.solve(sample.position.as_puzzle()).length == sample.length
        assert all(slidebox.hint(sample.position.play(move)).moves_left == sample.length - 1 for move in sample.best_moves)
    assert len(drawn) == 20


def test_a_graph_gives_positions_that_keep_their_goal_and_moves_that_join_them():
    for puzzle in (Puzzle.builtin("pennant"), Puzzle.parse("door: 1 a b\nstart:\nab.\nc..\n#1#")):
        found = pickle.loads(pickle.dumps(slidebox.graph(puzzle)))
        for node, facts in found.nodes[::50]:
            assert slidebox.solve(found.position(node).as_puzzle()).length == facts["to_goal"]
        graph = found.to_networkx()
        for source, target in found.edges:
            assert found.position(source).play(graph.edges[source, target]["move"]) == found.position(target)


def test_a_screenshot_is_read_from_a_path_or_from_bytes():
    path = CRATE.parent / "cli/tests/fixtures/screenshot.jpg"
    puzzle = Puzzle.parse(path)
    assert [puzzle] == Puzzle.parse_all(path.read_bytes())
    assert slidebox.solve(puzzle).length == 8
    assert "A, was taken to leave by the right" in puzzle.note
    with pytest.raises(slidebox.BoardError, match="cannot be decoded"):
        Puzzle.parse(path.read_bytes()[:60])
    with pytest.raises(ValueError, match="do not apply"):
        Puzzle.parse(path, red="A")
