"""Notes which functions of a tree a Python process runs, and from where.

It is installed as sitecustomize, so every Python process of a command loads it. Each writes one file
into the folder COMPASS_TRACE_OUT when it exits. COMPASS_TRACE_ROOT is the tree. Needs Python 3.11.
"""

from __future__ import annotations

import atexit
import dis
import functools
import inspect
import json
import os
import sys
import tempfile
import threading
from types import CodeType, FrameType
from typing import Any

ROOT = os.path.join(os.environ["COMPASS_TRACE_ROOT"], "")
OUT = os.environ["COMPASS_TRACE_OUT"]
RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR

# Code objects are kept by id, since equal code in two files compares equal.
codes: dict[int, CodeType] = {}
ran: set[tuple[int, int]] = set()  # a code and an offset in it
# A caller's code and offset, whether it called directly, the callee, and the class that is being made.
starts: set[tuple[int, int, bool, int, tuple[str, str] | None]] = set()


@functools.cache
def path_in_tree(filename: str) -> str | None:
    path = os.path.realpath(filename)
    if filename.startswith("<") or not path.startswith(ROOT) or "site-packages" in path[len(ROOT) :]:
        return None
    return path[len(ROOT) :].replace(os.sep, "/")


def keep(code: CodeType) -> int:
    codes[id(code)] = code
    return id(code)


def class_being_made(frame: FrameType) -> tuple[str, str] | None:
    code = frame.f_code
    if code.co_name not in ("__init__", "__new__") or code.co_argcount == 0:
        return None
    first = frame.f_locals.get(code.co_varnames[0])
    made = first if code.co_name == "__new__" and isinstance(first, type) else type(first)
    return made.__module__, made.__qualname__


def note_start(frame: FrameType) -> None:
    """Notes the nearest caller in the tree. One that is a closure may be a decorator's wrapper, so its caller follows."""
    callee, made, caller, direct = keep(frame.f_code), class_being_made(frame), frame.f_back, True
    while caller is not None:
        if path_in_tree(caller.f_code.co_filename):
            starts.add((keep(caller.f_code), caller.f_lasti, direct, callee, made))
            if not caller.f_code.co_freevars or "<locals>" not in caller.f_code.co_qualname:
                return
        elif caller.f_code.co_name == frame.f_code.co_name:
            return  # the site named this outside function, as form.save() does, which went on to a namesake
        caller, direct = caller.f_back, False


def is_traced_function(code: CodeType) -> bool:
    is_function = bool(code.co_flags & inspect.CO_NEWLOCALS) and not code.co_name.startswith("<")
    return is_function and path_in_tree(code.co_filename) is not None


def profile(frame: FrameType, event: str, _: Any) -> None:
    caller = frame if event == "c_call" else frame.f_back if event == "call" else None
    if caller is not None and path_in_tree(caller.f_code.co_filename):
        ran.add((keep(caller.f_code), caller.f_lasti))
    if event == "call" and is_traced_function(frame.f_code):
        note_start(frame)


def monitor(monitoring: Any) -> None:
    """Is several times faster than profile, since it switches off what it has no more use for."""

    def on_start(code: CodeType, _: int) -> Any:
        if not is_traced_function(code):
            return monitoring.DISABLE
        note_start(sys._getframe(1))
        return None

    def on_instruction(code: CodeType, offset: int) -> Any:
        if path_in_tree(code.co_filename):
            ran.add((keep(code), offset))
        return monitoring.DISABLE

    tool, events = monitoring.PROFILER_ID, monitoring.events
    monitoring.use_tool_id(tool, "compass")
    monitoring.register_callback(tool, events.PY_START, on_start)
    monitoring.register_callback(tool, events.INSTRUCTION, on_instruction)
    monitoring.set_events(tool, events.PY_START | events.INSTRUCTION)


@functools.cache
def instructions(code: int) -> dict[int, dis.Instruction]:
    """Returns the instruction at each offset. A frame may stand in the cache entries that follow one."""
    listed = {instruction.offset: instruction for instruction in dis.get_instructions(codes[code])}
    for offset in range(2, len(codes[code].co_code), 2):
        listed.setdefault(offset, listed[offset - 2])
    return listed


def site(code: int, offset: int) -> tuple[Any, ...]:
    """Returns the file, the operation, its first line, and the line and column of its end."""
    instruction = instructions(code)[offset]
    at = instruction.positions or dis.Positions()
    return path_in_tree(codes[code].co_filename), instruction.opname, at.lineno, at.end_lineno, at.end_col_offset


def class_place(made: tuple[str, str] | None) -> tuple[str | None, str] | None:
    file = made and getattr(sys.modules.get(made[0]), "__file__", None)
    return (path_in_tree(file), made[1]) if made and file else None


def save() -> None:
    sys.setprofile(None)
    calls = []
    for caller, offset, direct, callee, made in list(starts):
        code = codes[callee]
        function = path_in_tree(code.co_filename), code.co_qualname, code.co_firstlineno
        calls.append((site(caller, offset), direct, function, bool(code.co_flags & RESUMABLE), class_place(made)))
    with tempfile.NamedTemporaryFile("w", dir=OUT, suffix=".json", delete=False) as file:
        json.dump({"ran": list({site(*at) for at in list(ran)}), "calls": calls}, file)


atexit.register(save)
if hasattr(sys, "monitoring"):
    monitor(vars(sys)["monitoring"])
else:
    threading.setprofile(profile)
    sys.setprofile(profile)
