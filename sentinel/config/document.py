"""Reads YAML into plain values, and remembers the line of each.

Every scalar stays text until the models convert it, so a password such as 0123 arrives as typed.
"""

import os
import re
from dataclasses import dataclass
from typing import Any, cast

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.reader import ReaderError

Location = tuple[str | int, ...]

_VARIABLE = re.compile(r"\$(\$?)\{([A-Za-z_][A-Za-z0-9_]*)(:?[-?][^}]*)?\}")
_RUN_ON_KEY = re.compile(r"(\w+)[:=]")
_STANDARD_TAG = "tag:yaml.org,2002:"
_DEEPEST = 8
_INVALID = (
    "This is not valid YAML. Indent with spaces, line up the keys of a section, "
    "and put quotes around values that contain punctuation."
)
_SLIPS = {
    r" *\t\s*[^\s#]": "This line is indented with a tab. Use spaces.",
    r"[ -]*(\w+:)?[\xa0\u202f\u3000]": (
        "This line has a no-break space, as text copied from a page may. Type its spaces again."
    ),
    r" *```": "This line is a Markdown fence. Remove it.",
}


@dataclass(frozen=True, slots=True)
class Problem:
    line: int
    location: Location
    advice: str


def slips_in(text: str) -> list[Problem]:
    """What typing and pasting leave behind, which a parser blames on something else."""
    return [
        Problem(number, (), advice)
        for number, line in enumerate(text.splitlines(), 1)
        for pattern, advice in _SLIPS.items()
        if re.match(pattern, line)
    ]


class Document:
    def __init__(self, text: str) -> None:
        self.problems: list[Problem] = []
        self._lines: dict[Location, int] = {(): 1}
        root = self._compose(text)
        self.values: Any = None if root is None else self._read(root, ())

    def complain(self, location: Location, advice: str) -> None:
        """Records a problem on the line of `location`, or of its section if it is missing."""
        written = location
        while written not in self._lines:
            written = written[:-1]
        self.problems.append(Problem(self._lines[written], location, advice))

    def _compose(self, text: str) -> Node | None:
        # The parser's own messages quote the text, which may be a password.
        try:
            root: Node | None = YAML(typ="safe", pure=True).compose(text)
            return root
        except MarkedYAMLError as error:
            unfinished = error.context_mark and (error.context or "").startswith("while scanning")
            line = (error.context_mark if unfinished else error.problem_mark).line + 1
        except ReaderError as error:
            line = text.count("\n", 0, error.position) + 1
        except RecursionError:
            line = 1
        self.problems.append(Problem(line, (), _INVALID))
        return None

    def _read(self, node: Node, location: Location) -> Any:
        self._lines.setdefault(location, node.start_mark.line + 1)
        if len(location) > _DEEPEST:
            self.complain(location, "No setting is nested this deep. Remove it.")
        elif not str(node.tag).startswith(_STANDARD_TAG):
            self.complain(location, 'Put quotes around a value that starts with "!".')
        elif isinstance(node, MappingNode):
            return self._read_mapping(node, location)
        elif isinstance(node, SequenceNode):
            return [self._read(item, (*location, index)) for index, item in enumerate(node.value)]
        elif str(node.tag) != f"{_STANDARD_TAG}null":
            return _VARIABLE.sub(lambda match: self._look_up(match, location), node.value)
        elif node.anchor and not node.value:
            self.complain(location, 'Put quotes around a value that starts with "&".')
        return None

    def _read_mapping(self, node: MappingNode, location: Location) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for mapping in self._with_merged(node, location):
            self._read_keys(mapping, location, values)
        return values

    def _with_merged(self, node: MappingNode, location: Location) -> list[MappingNode]:
        """It and the mappings that "<<" brings in, each once. An earlier one's keys win."""
        found, waiting = [], [node]
        while waiting:
            mapping = waiting.pop(0)
            if mapping in found:
                continue
            found.append(mapping)
            merged = [
                each for key, value in mapping.value if _is_merge(key) for each in _entries(value)
            ]
            if all(isinstance(each, MappingNode) for each in merged):
                waiting[:0] = cast(list[MappingNode], merged)
            else:
                self.complain(location, 'Follow "<<:" with the *name of a section marked &name.')
        return found

    def _read_keys(self, node: MappingNode, location: Location, values: dict[str, Any]) -> None:
        overridden = set(values)
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, ScalarNode):
                self.problems.append(Problem(line, location, _INVALID))
                continue
            if _is_merge(key) or key.value in overridden:
                continue
            if run_on := _RUN_ON_KEY.match(key.value):
                # The rest is its value, which may be a password.
                advice = 'Put a colon and a space between the key and its value: "key: value".'
                self.problems.append(Problem(line, (*location, run_on[1]), advice))
                continue
            inner = (*location, key.value)
            if key.value in values:
                advice = f"This key is already set on line {self._lines[inner]}. Remove one."
                self.problems.append(Problem(line, inner, advice))
                continue
            self._lines[inner] = line
            values[key.value] = self._read(value, inner)

    def _look_up(self, match: re.Match[str], location: Location) -> str:
        escaped, name, default = match.groups()
        if escaped:
            return match[0][1:]
        if default:
            self.complain(location, f"A variable takes no default here. Write ${{{name}}} alone.")
        elif not os.environ.get(name):
            self.complain(location, f"The environment variable {name} is empty or not set. Set it.")
        return os.environ.get(name, "")


def _is_merge(key: Node) -> bool:
    return str(key.tag) == f"{_STANDARD_TAG}merge"


def _entries(node: Node) -> list[Node]:
    return node.value if isinstance(node, SequenceNode) else [node]
