"""Turns what python_tracer.py noted into records.

usage: python_traced.py ROOT TRACES < files.json > records.ndjson

A traced call leads from one function of the tree to another. What a library calls of its own accord, as a
framework calls a view, is none. One that passes through a library or a decorator counts if the site names its callee.
"""

from __future__ import annotations

import ast
import json
import sys
import tokenize
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Record = dict[str, Any]
Place = dict[str, Any]
Function = ast.FunctionDef | ast.AsyncFunctionDef


def last_name(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def shape(callee: ast.expr) -> str:
    if not isinstance(callee, ast.Attribute):
        return "plain name"
    receiver = callee.value
    if isinstance(receiver, ast.Call):
        return "member of super()" if last_name(receiver.func) == "super" else "member of a call's result"
    if isinstance(receiver, ast.Name):
        return "member of self" if receiver.id in ("self", "cls") else "member of a variable"
    return "member of an attribute" if isinstance(receiver, ast.Attribute) else "member of an expression"


def place(file: str, qualified: str, line: int) -> Place:
    qualified = qualified.replace("<locals>.", "")
    return {"file": file, "line": line, "name": qualified.rpartition(".")[2], "qualified": qualified}


class Source:
    """A parsed file. An expression is found by its end, which every version of Python gives alike."""

    def __init__(self, root: Path, file: str) -> None:
        self.file = file
        self.callers: dict[int, Place] = {}  # by line
        self.callees: dict[tuple[int | None, int | None], ast.expr] = {}
        self.attributes: dict[tuple[int | None, int | None], str] = {}
        with tokenize.open(root / file) as stream:
            self.index(ast.parse(stream.read()), "")

    def index(self, node: ast.AST, outer: str) -> None:
        if isinstance(node, Function | ast.ClassDef):
            for decorator in node.decorator_list:
                self.callees[decorator.end_lineno, decorator.end_col_offset] = decorator
            if isinstance(node, Function):
                lines = range(node.body[0].lineno, (node.end_lineno or 0) + 1)
                if isinstance(first := node.body[0], Function | ast.ClassDef) and first.decorator_list:
                    lines = range(first.decorator_list[0].lineno, lines.stop)
                self.callers.update(dict.fromkeys(lines, place(self.file, outer + node.name, node.lineno)))
            outer += node.name + "."
        elif isinstance(node, ast.Call):
            self.callees[node.end_lineno, node.end_col_offset] = node.func
        elif isinstance(node, ast.Attribute):
            self.attributes[node.end_lineno, node.end_col_offset] = node.attr
        for child in ast.iter_child_nodes(node):
            self.index(child, outer)

    def callee_at(self, operation: str, line: int, end: tuple[int, int]) -> ast.expr | None:
        callee = self.callees.get(end)
        # A class statement is a call too, which ends where the last call in its body may.
        return callee if callee and operation.startswith(("CALL", "PRECALL")) and line >= callee.lineno else None

    def call_naming(self, name: str, line: int) -> ast.expr | None:
        """Returns a callee of that name in the function around a line."""
        caller = self.callers.get(line)
        return next((c for c in self.callees.values() if last_name(c) == name and self.callers.get(c.lineno) is caller), None)

    def record(self, line: int, name: str, cause: str, to: list[Place]) -> Record:
        caller = self.callers.get(line, {})
        return {"kind": "calls", "file": self.file, "line": line, "name": name, "from": caller, "to": to, "cause": cause}

    def call(self, callee: ast.expr, to: list[Place]) -> Record:
        named = not to or to[0]["name"] == last_name(callee)
        return self.record(callee.end_lineno or 0, last_name(callee), shape(callee) if named else "value that is held", to)


def traced_call(source: Source, call: list[Any]) -> Record | None:
    (_, operation, line, *end), direct, (file, qualified, first_line), is_resumable, made = call
    target = place(file, qualified, first_line)
    callee = source.callee_at(operation, line, (end[0], end[1]))
    name, is_special = target["name"], target["name"].startswith("__") and target["name"].endswith("__")
    if made and callee is not None and last_name(callee) != name:
        if made[0] is None:
            return None
        target, is_special = place(made[0], made[1], 0), False
        name = target["name"]
    # A library's __init__ makes other objects, whose __init__ is not the one that the site names.
    if callee is not None and last_name(callee) == name and (direct or not is_special):
        return source.call(callee, [target])
    if source.attributes.get((end[0], end[1])) == name and callee is None:
        return source.record(end[0], "", "property", [target])
    if is_resumable and not is_special:
        # A generator starts where it is first used, which may be far from where it was called.
        callee = source.call_naming(name, line)
        return source.call(callee, [target]) if callee else None
    if not direct or operation == "IMPORT_NAME":  # importlib asks a module's __getattr__ for __path__
        return None
    if is_special or callee is None:
        return source.record(line, "", "special method" if is_special else "descriptor or callback", [target])
    return source.call(callee, [target])


def records(sources: dict[str, Source], traces: list[Any]) -> Iterator[Record]:
    lines: dict[str, set[int]] = defaultdict(set)
    for trace in traces:
        for file, operation, line, *end in trace["ran"]:
            if file in sources and line:
                lines[file].add(line)
                if callee := sources[file].callee_at(operation, line, (end[0], end[1])):
                    yield sources[file].call(callee, [])
        for call in trace["calls"]:
            file, _, line, *_ = call[0]
            if file in sources and line and (record := traced_call(sources[file], call)):
                yield record
    for file, numbers in lines.items():
        yield {"kind": "file", "file": file}
        yield from ({"kind": "ran", "file": file, "line": line} for line in numbers)


def main() -> None:
    warnings.simplefilter("ignore")
    root = Path(sys.argv[1])
    traces = [json.loads(path.read_text()) for path in Path(sys.argv[2]).glob("*.json")]
    files = set(json.load(sys.stdin)) & {site[0] for trace in traces for site in trace["ran"]}
    sources: dict[str, Source] = {}
    for file in files:
        try:
            sources[file] = Source(root, file)
        except (SyntaxError, ValueError, RecursionError) as error:
            print(f"{file}: {error}", file=sys.stderr)
    print(*sorted({json.dumps(record) for record in records(sources, traces)}), sep="\n")


if __name__ == "__main__":
    main()
