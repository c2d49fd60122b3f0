"""Says what jedi makes of each call, import and base class of a tree.

usage: python_oracle.py ROOT < files.json > records.ndjson

The ast module finds the sites, and jedi, with its default settings, their targets.
A callee that names a local, parameter or field stands for what jedi infers it to hold.
"""

from __future__ import annotations

import ast
import gc
import json
import sys
import tokenize
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

try:
    import jedi  # type: ignore[import-not-found,import-untyped,unused-ignore]
except ImportError:
    sys.exit("jedi is missing: python3 -m pip install jedi==0.19.2")

Record = dict[str, Any]
Place = dict[str, Any]
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def bound_lambda(node: ast.AST) -> str | None:
    """Returns the name in `name = lambda: ...`."""
    if isinstance(node, (ast.Assign, ast.AnnAssign)) and isinstance(node.value, ast.Lambda):
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        if isinstance(target, ast.Name):
            return target.id
    return None


class Source:
    """A parsed file, with its declarations by line and name."""

    def __init__(self, root: Path, file: str) -> None:
        self.file = file
        with tokenize.open(root / file) as stream:
            self.text = stream.read()
        self.lines = self.text.split("\n")
        self.tree = ast.parse(self.text)
        self.places: dict[tuple[int, str], Place] = {}
        self.variables: set[tuple[int, str]] = set()
        self.properties: set[tuple[int, str]] = set()
        self.index(self.tree, "", in_function=False)

    def index(self, parent: ast.AST, outer: str, in_function: bool) -> None:
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, Definition):
                self.declare(node.lineno, node.name, outer)
                if any(ast.unparse(d).endswith(("property", ".setter")) for d in node.decorator_list):
                    self.properties.add((node.lineno, node.name))
                self.index(node, f"{outer}{node.name}.", isinstance(node, FUNCTIONS))
            elif isinstance(node, ast.stmt) and not in_function and (name := bound_lambda(node)):
                self.declare(node.lineno, name, outer)
            elif isinstance(node, (ast.Assign, ast.AnnAssign)) and not outer:
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    for part in ast.walk(target):
                        if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                            self.declare(part.lineno, part.id, outer)
                            self.variables.add((part.lineno, part.id))
            elif not isinstance(node, ast.expr):
                self.index(node, outer, in_function)

    def declare(self, line: int, name: str, outer: str) -> None:
        self.places[line, name] = {"file": self.file, "line": line, "name": name, "qualified": outer + name}

    def end_of(self, node: ast.expr) -> tuple[int, int]:
        """Returns the position of a node's last character, which ast counts in bytes."""
        line = node.end_lineno or node.lineno
        return line, len(self.lines[line - 1].encode()[: node.end_col_offset].decode()) - 1


def ask(question: Callable[..., list[Any]], line: int, column: int, **options: bool) -> list[Any]:
    """Returns jedi's answer, or none where jedi fails, which leaves the site undecided."""
    try:
        return question(line, column, **options)
    except Exception:  # noqa: BLE001
        return []


def last_name(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


class Oracle:
    """Answers for the sites of one file."""

    def __init__(self, root: Path, sources: dict[Path, Source], path: Path, project: Any) -> None:
        self.root, self.sources, self.path = root, sources, path
        self.source = sources[path]
        environment = jedi.InterpreterEnvironment()
        self.script = jedi.Script(self.source.text, path=path, project=project, environment=environment)
        self.functions: list[ast.FunctionDef | ast.AsyncFunctionDef] = []

    def walk(self, node: ast.AST, caller: Place | None) -> Iterator[Record]:
        if isinstance(node, Definition):
            yield from self.definition(node, caller)
            return
        if isinstance(node, ast.Call):
            yield self.call(node.func, caller)
            if last_name(node.func) in ("import_module", "__import__"):
                yield self.record("imports", node.lineno, end_line=node.end_lineno, undecided=True)
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            yield from (self.imported(node, alias) for alias in node.names)
        elif isinstance(node, ast.stmt) and (name := bound_lambda(node)):
            caller = self.source.places.get((node.lineno, name), caller)
        for child in ast.iter_child_nodes(node):
            yield from self.walk(child, caller)

    def definition(self, node: Definition, caller: Place | None) -> Iterator[Record]:
        place = self.source.places[node.lineno, node.name]
        for decorator in node.decorator_list:
            if not isinstance(decorator, ast.Call):
                yield self.call(decorator, caller)
        body = {id(statement) for statement in node.body}
        for child in ast.iter_child_nodes(node):
            if id(child) not in body or isinstance(node, ast.ClassDef):
                yield from self.walk(child, caller)
        if isinstance(node, ast.ClassDef):
            yield from (self.base(base, place) for base in node.bases)
            return
        self.functions.append(node)
        for statement in node.body:
            yield from self.walk(statement, place)
        self.functions.pop()

    def record(self, kind: str, line: int, **fields: Any) -> Record:
        return {"kind": kind, "file": self.source.file, "line": line, "to": [], **fields}

    def call(self, callee: ast.expr, caller: Place | None) -> Record:
        line, column = self.source.end_of(callee)
        name = last_name(callee)
        record = self.record("calls", line if name else callee.lineno, name=name, cause=self.shape(callee))
        record["from"] = caller or {}
        if not name:
            return record | {"undecided": True}
        holds_value = False
        for found in ask(self.script.goto, line, column, follow_imports=True):
            source, key = self.sources.get(found.module_path), (found.line, found.name)
            if source is None:
                record["outside"] = record.get("outside") or found.type != "module"
            elif key in source.places and key not in source.properties and found.type != "param":
                record["to"].append(source.places[key])
                record["optional"] = record.get("optional") or key in source.variables
            else:
                holds_value = True
        if holds_value and not record["to"]:
            record["cause"] = "value held by a " + ("local or parameter" if isinstance(callee, ast.Name) else "field")
            record["name"] = ""
            record["undecided"] = not self.add_inferred(record, line, column, ("function", "class"))
        elif not record["to"] and not record.get("outside"):
            record["undecided"] = True
        return record

    def add_inferred(self, record: Record, line: int, column: int, kinds: tuple[str, ...]) -> bool:
        """Adds the declarations that a name holds, and says whether those are all that it holds."""
        values = [value for value in ask(self.script.infer, line, column) if value.name != "NoneType"]
        for value in values:
            source = self.sources.get(value.module_path)
            if value.type in kinds and source is None:
                record["outside"] = True
            elif value.type in kinds and source and (place := source.places.get((value.line, value.name))):
                record["to"].append(place)
        return bool(values) and all(v.type in kinds and v.module_name != "typing" for v in values)

    def base(self, base: ast.expr, subclass: Place) -> Record:
        while isinstance(base, ast.Subscript):
            base = base.value
        line, column = self.source.end_of(base)
        record = self.record("extends", base.lineno, end_line=line, cause="base class")
        record["from"] = subclass
        record["undecided"] = not last_name(base) or not self.add_inferred(record, line, column, ("class",))
        return record

    def imported(self, node: ast.Import | ast.ImportFrom, alias: ast.alias) -> Record:
        record = self.record("imports", node.lineno, end_line=node.end_lineno, cause=type(node).__name__)
        if isinstance(node, ast.Import):
            modules = self.modules(alias.lineno, alias.col_offset + len(alias.name) - 1)
        else:
            modules = self.modules_of_from(node, alias)
        for module in modules:
            if module is None or not module.is_relative_to(self.root):
                record["outside"] = True
            elif module != self.path and module in self.sources:
                record["to"].append({"file": self.sources[module].file})
        record["undecided"] = not modules
        return record

    def modules(self, line: int, column: int) -> list[Path | None]:
        found = ask(self.script.goto, line, column, follow_imports=True)
        return [name.module_path for name in found if name.type == "module"]

    def modules_of_from(self, node: ast.ImportFrom, alias: ast.alias) -> list[Path | None]:
        """Returns the submodule that `from module import name` loads, or else the module."""
        modules: list[Path | None]
        if node.module:
            start = self.source.lines[node.lineno - 1].find(node.module, node.col_offset + len("from"))
            modules = self.modules(node.lineno, start + len(node.module) - 1)
        else:
            modules = [self.path.parents[node.level - 1] / "__init__.py"]
        if alias.name == "*" or any(m is None or m.stem != "__init__" or not m.is_relative_to(self.root) for m in modules):
            return modules
        stems = [m.parent / alias.name for m in modules if m]
        named = [m for m in self.modules(alias.lineno, alias.col_offset) if m]
        return [m for m in named if not stems or m.parent in stems or m.with_suffix("") in stems] or modules

    def shape(self, callee: ast.expr) -> str:
        if not isinstance(callee, ast.Attribute):
            return "plain name"
        start, steps = callee.value, 0
        while isinstance(start, ast.Attribute):
            start, steps = start.value, steps + 1
        if isinstance(start, ast.Call):
            return "member of super()" if last_name(start.func) == "super" else "member of a call's result"
        if not isinstance(start, ast.Name):
            return "member of an expression"
        if start.id in ("self", "cls"):
            return "member of a field of self" if steps else "member of self"
        for function in reversed(self.functions):
            for parameter in ast.walk(function.args):
                if isinstance(parameter, ast.arg) and parameter.arg == start.id:
                    return f"member of an {'' if parameter.annotation else 'un'}annotated parameter"
        return "member of a variable, class or module"


def main() -> None:
    warnings.simplefilter("ignore")
    gc.set_threshold(500_000)  # jedi keeps most of what it makes
    root = Path(sys.argv[1])
    sources: dict[Path, Source] = {}
    for file in json.load(sys.stdin):
        try:
            sources[root / file] = Source(root, file)
        except (SyntaxError, ValueError, RecursionError) as error:
            print(f"{file}: {error}", file=sys.stderr)
    top = root.parent if (root / "__init__.py").exists() else root
    project = jedi.Project(top, sys_path=[str(top / "src"), str(top), *sys.path[1:]])
    for path, source in sources.items():
        print(json.dumps({"kind": "file", "file": source.file}))
        for record in Oracle(root, sources, path, project).walk(source.tree, None):
            print(json.dumps(record))


if __name__ == "__main__":
    main()
