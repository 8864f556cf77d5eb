import shlex
import sys

import pytest
import queens

LISTS = """
import itertools, sys
n = int(sys.argv[1])
for p in itertools.permutations(range(n)):
    if all(len({c + slope * r for r, c in enumerate(p)}) == n for slope in SLOPES):
        print(p)
"""


def test_a_class_gets_a_row_for_each_submission(tmp_path):
    (tmp_path / "ada.py").write_text(LISTS.replace("SLOPES", "(1, -1)"))
    (tmp_path / "bo.py").write_text(LISTS.replace("SLOPES", "(1,)"))
    run = f"{shlex.quote(sys.executable)} {{file}} {{n}}"
    marks = queens.mark(tmp_path, range(4, 7), run=run)
    assert [(row["verdict"], row["first_wrong_n"]) for row in marks.results] == [
        ("correct", None),
        ("too-loose", 4),
    ]
    assert not marks and "attacks" in repr(marks) and "too-loose" in marks._repr_html_()
    assert queens.mark([tmp_path / "ada.py"], 5, run=run, rules="torus")
    with pytest.raises(queens.InputError, match="cannot start it"):
        queens.mark(tmp_path, run="no-such-program {file}")


def test_advice_names_arguments_and_no_flags():
    clauses = [[1, -7, 12], [3, 9, -16]]
    marking = queens.check(clauses, 4)
    assert marking.verdict == "unknown"
    with pytest.raises(queens.InputError) as refusal:
        queens.decode([1, 2, 3])
    assert str(refusal.value).endswith("add n= or cnf=")
    for text in (repr(marking), marking._repr_html_(), marking.undecided[0]):
        assert "square=" in text and "--map" not in text and "--numbering" not in text
