"""The base of all answers. They print as the command line's text, and are drawn in a notebook."""

import dataclasses
from typing import TYPE_CHECKING, Any

from ._requests import Reply

if TYPE_CHECKING:
    from typing_extensions import Self

# The JSON has these fields only where they apply.
_OPTIONAL = ("squares", "rules", "groups")


@dataclasses.dataclass(repr=False)
class Answer:
    """The fields of a subclass are those of the command line's JSON, so a list of answers is a table for pandas."""

    @classmethod
    def _of(cls, reply: Reply, **changed: object) -> "Self":
        answer = cls(**{**reply.fields, **changed})
        answer._reply = reply
        return answer

    def __post_init__(self) -> None:
        self._reply = Reply(None, "", "", {})

    def to_dict(self) -> dict[str, Any]:
        """The fields, as in the command line's JSON."""
        fields = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        return {name: value for name, value in fields.items() if value is not None or name not in _OPTIONAL}

    def __repr__(self) -> str:
        return self._reply.text.rstrip("\n")

    def _repr_html_(self) -> str:
        return self._reply.html
