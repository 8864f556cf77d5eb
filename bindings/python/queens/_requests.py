"""Calls the Rust core: converts Python values to a JSON request, and the reply to a value or an exception."""

import decimal
import json
import operator
import os
import re
import sys
import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple, TypedDict

from . import _core
from ._errors import EngineError, InputError, NoAnswer, Timeout, TooLarge

Path = str | os.PathLike[str]
Names = str | Iterable[str]
# A number of pieces, a range as the command line takes it ("3..5", "..4", "3..", "any"), or a `range`.
Pieces = int | str | range

WORKER = [sys.executable, "-S", os.path.join(os.path.dirname(os.path.abspath(__file__)), "_worker.py")]

_ERRORS = {
    "input": InputError,
    "timeout": Timeout,
    "gave-up": NoAnswer,
    "too-large": TooLarge,
    "fault": EngineError,
}


class Reply(NamedTuple):
    fields: Any
    text: str
    html: str
    counters: dict[str, int]


class Parts(TypedDict, total=False):
    """The options of "csp" and "hill-climbing". Only `compare` accepts lists of values, or "all"."""

    inference: Names | None
    variable: Names | None
    value: Names | None
    restarts: Names | None
    sideways: int | Iterable[int] | None
    first_choice: bool


def ask(task: str, **request: object) -> Reply:
    return unpack(_core.answer(pack(task=task, **request), WORKER))


def pack(**request: object) -> str:
    return to_json({name: value for name, value in request.items() if value is not None})


def to_json(value: object) -> str:
    try:
        return json.dumps(value, default=_plain)
    except ValueError:
        # By default, Python does not print an integer of over 4,300 digits, but a count may be longer.
        if isinstance(value, dict):
            return "{" + ",".join(f"{json.dumps(key)}:{to_json(item)}" for key, item in value.items()) + "}"
        if isinstance(value, list):
            return "[" + ",".join(map(to_json, value)) + "]"
        if isinstance(value, int):
            return format(decimal.Decimal(value), "f")
        raise


def _plain(value: Any) -> object:
    """Converts NumPy's numbers, ranges, sets and generators to JSON values."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value) if isinstance(value, Iterable) else operator.index(value)


def unpack(answer: str) -> Reply:
    envelope = json.loads(answer, parse_int=_integer)
    if refusal := envelope["refusal"]:
        raise exception(refusal)
    reply = envelope["reply"]
    for warning in reply["warnings"]:
        warnings.warn(warning, stacklevel=4)
    return Reply(reply["fields"], reply["text"], reply["html"], _kept(reply["counters"]))


def _integer(digits: str) -> int:
    """By default, `int` refuses a text of over 4,300 digits, and a count may be longer."""
    return int(digits) if len(digits) < 600 else int(decimal.Decimal(digits))


def _kept(counters: dict[str, int | None]) -> dict[str, int]:
    return {name: number for name, number in counters.items() if number is not None}


def exception(refusal: dict[str, Any]) -> Exception:
    error = _ERRORS[refusal["kind"]](refusal["message"])
    if isinstance(error, NoAnswer):
        error.lower_bound, error.counters = refusal["lower_bound"], _kept(refusal["counters"])
    return error


def word(value: object) -> str | None:
    """Writes a setting as it would be typed, so that the command line's parser checks it."""
    return None if value is None else str(value)


def names(value: Names | None) -> list[str]:
    return [] if value is None else value.split(",") if isinstance(value, str) else list(value)


def source(value: Path, name: str) -> dict[str, object]:
    """A string is a file's name if there is such a file, or if it looks like one. Any other is the text itself."""
    if isinstance(value, os.PathLike) or os.path.isfile(value) or re.fullmatch(r".*\w\.[A-Za-z]\w*", value):
        path = os.fspath(value)
        return {"path": os.path.join(".", path) if path == "-" else path}
    return text(value, name)


def text(value: str, name: str) -> dict[str, object]:
    return {"text": {"name": name, "text": value}}


def rule_words(rules: Path | None, stars: int | None, pieces: Pieces | None) -> dict[str, object]:
    """One word is the name of built-in rules. Anything else is a file, or its text."""
    if isinstance(pieces, range):
        if not pieces or pieces.step != 1:
            raise InputError(f"{pieces!r} is not a range of pieces; give one such as range(3, 6)")
        pieces = f"{pieces[0]}..{pieces[-1]}"
    words: dict[str, object] = {"stars": stars, "pieces": pieces}
    if isinstance(rules, str) and re.fullmatch(r"[\w-]+", rules):
        words["name"] = rules
    elif rules is not None:
        words["file"] = source(rules, "mine")
    return {name: value for name, value in words.items() if value is not None}


def engine_settings(
    engine: str,
    formula: dict[str, object],
    threads: int | None,
    timeout: float | None,
    max_memory: int | str | None,
    parts: Parts,
) -> dict[str, object]:
    return {
        "engines": [engine],
        **formula,
        "parts": part_names(parts),
        "threads": word(threads),
        "timeout": word(timeout),
        "max_memory": word(max_memory),
    }


def formula_settings(model: str | None, encoding: str | None, cardinality: str | None) -> dict[str, object]:
    return {"models": listed(model), "encodings": listed(encoding), "cardinalities": listed(cardinality)}


def part_names(parts: Parts) -> dict[str, object]:
    for keyword in parts.keys() - Parts.__annotations__.keys():
        raise TypeError(f"got an unexpected keyword argument {keyword!r}")
    sideways = parts.get("sideways")
    return {
        "inference": names(parts.get("inference")),
        "variable": names(parts.get("variable")),
        "value": names(parts.get("value")),
        "restarts": names(parts.get("restarts")),
        "sideways": sideways if isinstance(sideways, Iterable) else listed(sideways),
        "first_choice": parts.get("first_choice", False),
    }


def listed(value: object) -> list[object]:
    return [] if value is None else [value]
