"""N-queens by SAT and by native search, cross-checked and fairly timed.

>>> import queens
>>> queens.count(8)
92
>>> queens.check(queens.cnf(8, encoding="sequential").clauses).verdict
'correct'

Rows and columns count from 1. Long calls release the GIL, take a `timeout`, and stop on Ctrl-C.
Boards, verdicts, comparisons and traces draw themselves in a notebook.
"""

from ._class import Gradebook, mark
from ._core import VERSION as __version__
from ._errors import EngineError, Error, InputError, NoAnswer, Timeout, TooLarge
from ._formulas import Formula, cnf, export, prove
from ._marking import Decoding, Marking, Verification, check, decode, verify
from ._problem import Board, Placement, Problem
from ._racing import Comparison, compare
from ._solving import (
    Explanation,
    Trace,
    cardinalities,
    count,
    encodings,
    engines,
    explain,
    generate,
    models,
    parts,
    rules,
    solutions,
    solve,
    trace,
)

__all__ = [
    "Board",
    "Comparison",
    "Decoding",
    "EngineError",
    "Error",
    "Explanation",
    "Formula",
    "Gradebook",
    "InputError",
    "Marking",
    "NoAnswer",
    "Placement",
    "Problem",
    "Timeout",
    "TooLarge",
    "Trace",
    "Verification",
    "__version__",
    "cardinalities",
    "check",
    "cnf",
    "compare",
    "count",
    "decode",
    "encodings",
    "engines",
    "explain",
    "export",
    "generate",
    "mark",
    "models",
    "parts",
    "prove",
    "rules",
    "solutions",
    "solve",
    "trace",
    "verify",
]

# Tracebacks and `help` then show the names that users import.
for _name in __all__:
    if _name != "__version__":
        globals()[_name].__module__ = __name__
