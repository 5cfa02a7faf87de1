"""Records which functions of the repository run, who calls them, and for which test.

What runs belongs to a scope: a test, or something that tests share, such as a fixture. Each process
appends events to a file of its own, in the format that events.rs describes.
"""

from __future__ import annotations

import json
import os
import sys
import threading
from collections.abc import Iterable
from types import CodeType, FrameType
from typing import Any

import loom_caches

ROOT = os.environ["LOOM_TRACED_ROOT"] + os.sep
EVENT_FOLDER = os.environ["LOOM_TRACE_FOLDER"]
# It tells a child process which scope started it.
SCOPE_VARIABLE = "LOOM_TRACED_SCOPE"
OUTSIDE = json.dumps("outside")
IS_FUNCTION_FLAG = 0x2
# Python reserves the other identifiers of `sys.monitoring` for debuggers, coverage and profilers.
MONITORING_TOOL = 4
NO_CALLER = 0


class Function:
    """A code object of the repository. The top level of a module is one too."""

    def __init__(self, code: CodeType, path: str) -> None:
        # Holding the code keeps its id from being used again.
        self.code = code
        self.path = path
        self.is_module = code.co_name == "<module>"
        is_function = bool(code.co_flags & IS_FUNCTION_FLAG)
        self.is_cached = is_function and loom_caches.has_caching_decorator(code)
        self.keeps_state = is_function and loom_caches.keeps_state(code)
        self.kind = "function" if is_function else "top_level"
        self.cache_scope = shared_scope(f"cache {path}:{code.co_firstlineno}")


paths_by_filename: dict[str, str] = {}
# Code is known by its id, since hashing a code object is slow.
functions: dict[int, Function] = {}
caches_by_name: dict[str, set[str]] = {}
# The calls since the last event: the caller, the offset of its instruction, and the callee.
recent_calls: set[tuple[int, int, int]] = set()
lines_of_calls: dict[tuple[int, int, int], int] = {}
written_calls: set[tuple[int, int, int]] = set()
written_functions: set[int] = set()
# The innermost scope is last. Each is the JSON that names it.
scopes = [os.environ.get(SCOPE_VARIABLE, OUTSIDE)]
# A process that a test starts may well be killed, so it writes each call at once.
writes_at_once = scopes[0] != OUTSIDE
writing = threading.RLock()
event_file = ""


def shared_scope(name: str) -> str:
    return json.dumps({"shared": name})


def test_scope(filename: str, names: list[str]) -> str:
    return json.dumps({"test": {"path": path_of(filename), "names": names}})


def path_of(filename: str) -> str:
    """A file's path from the root. It is empty for code outside the repository."""
    if filename not in paths_by_filename:
        real_path = os.path.realpath(filename)
        path = real_path[len(ROOT) :].replace(os.sep, "/")
        is_own = real_path.startswith(ROOT) and "site-packages" not in path
        paths_by_filename[filename] = path if is_own and not filename.startswith("<") else ""
    return paths_by_filename[filename]


def record_call(frame: FrameType) -> None:
    """Notes that a frame of the repository has started. This runs for every call."""
    caller = frame.f_back
    # A library between the two, as in `sorted(key=...)` or a test client, only passes the call on.
    while caller and id(caller.f_code) not in functions:
        caller = caller.f_back
    if caller:
        call = (id(caller.f_code), caller.f_lasti, id(frame.f_code))
    else:
        call = (NO_CALLER, 0, id(frame.f_code))
    if call not in recent_calls:
        recent_calls.add(call)
        if caller and call not in lines_of_calls:
            lines_of_calls[call] = caller.f_lineno or 1
        if writes_at_once:
            write_calls({call})


def is_own(code: CodeType) -> bool:
    """Whether code that has not been seen yet is the repository's, in which case it is noted."""
    path = path_of(code.co_filename)
    if path:
        function = functions[id(code)] = Function(code, path)
        if function.is_cached:
            caches_by_name.setdefault(code.co_name, set()).add(function.cache_scope)
    return bool(path)


def on_trace_event(frame: FrameType, _event: str, _argument: object) -> None:
    code = frame.f_code
    if paths_by_filename.get(code.co_filename) != "" and (id(code) in functions or is_own(code)):
        record_call(frame)


def on_profile_event(frame: FrameType, event: str, argument: object) -> None:
    if event == "call":
        on_trace_event(frame, event, argument)


def on_monitored_start(code: CodeType, _offset: int) -> object:
    if id(code) in functions or is_own(code):
        record_call(sys._getframe(1))
        return None
    return monitoring.DISABLE


monitoring: Any = getattr(sys, "monitoring", None)


def start() -> None:
    start_event_file()
    loom_caches.watch_functools(lambda filename: bool(path_of(filename)))
    if monitoring:
        monitoring.use_tool_id(MONITORING_TOOL, "loom")
        monitoring.register_callback(
            MONITORING_TOOL, monitoring.events.PY_START, on_monitored_start
        )
        monitoring.set_events(MONITORING_TOOL, monitoring.events.PY_START)
    else:
        threading.settrace(on_trace_event)
        sys.settrace(on_trace_event)


def make_way_for_other_tracer() -> None:
    """Moves to the slower hook for profilers, since only one tool can have that for tracers."""
    if monitoring:
        return
    threading.setprofile(on_profile_event)
    sys.setprofile(on_profile_event)
    if sys.gettrace() is on_trace_event:
        threading.settrace(None)
        sys.settrace(None)


def is_recording() -> bool:
    return (
        bool(monitoring) or sys.gettrace() is on_trace_event or sys.getprofile() is on_profile_event
    )


def start_event_file() -> None:
    global event_file
    event_file = os.path.join(EVENT_FOLDER, f"{os.urandom(8).hex()}.jsonl")
    written_functions.clear()
    write([])


def continue_in_forked_child() -> None:
    global writes_at_once, writing
    writing = threading.RLock()
    # The worker of a parallel runner is forked outside any test, and writes after each of its own.
    writes_at_once = scopes[-1] != OUTSIDE
    recent_calls.clear()
    start_event_file()


def enter(scope: str) -> None:
    flush()
    if not is_recording():
        make_way_for_other_tracer()
    scopes.append(scope)
    os.environ[SCOPE_VARIABLE] = scope


def leave(uses: Iterable[str] = (), is_complete: bool = True) -> None:
    """Ends the innermost scope, which also depends on the scopes in `uses`."""
    flush()
    scope = scopes.pop()
    os.environ[SCOPE_VARIABLE] = scopes[-1]
    end = {"scope": json.loads(scope), "is_complete": is_complete and is_recording()}
    write([ran_event(scope, set(), set(uses)), {"end": end}])


def flush() -> None:
    global recent_calls
    calls = recent_calls
    recent_calls = set()
    write_calls(set(calls))


def write_calls(calls: set[tuple[int, int, int]]) -> None:
    """Credits calls to the innermost scope, and to the modules and caches that they ran for."""
    with writing:
        callees: dict[int, set[int]] = {}
        for caller, _, callee in calls:
            callees.setdefault(caller, set()).add(callee)
        ran = {callee for _, _, callee in calls}
        involved = (ran | callees.keys()) - {NO_CALLER}
        events = [function_event(key) for key in involved - written_functions]
        written_functions.update(involved)
        for call in calls - written_calls:
            if call in lines_of_calls:
                events.append(
                    {"call": {"caller": call[0], "line": lines_of_calls[call], "callee": call[2]}}
                )
        written_calls.update(calls)

        used_caches = loom_caches.take_used()
        used_scopes = {
            functions[id(code)].cache_scope for code in used_caches if id(code) in functions
        }
        imported: set[int] = set()
        for key in ran:
            function = functions[key]
            if function.is_module and scopes[0] == OUTSIDE:
                below = reached_from([key], callees)
                imported |= below
                events.append(
                    ran_event(json.dumps({"module": function.path}), below, caches_of(below))
                )
            elif function.is_cached or function.keeps_state or function.cache_scope in used_scopes:
                below = reached_from([key], callees)
                events.append(ran_event(function.cache_scope, below, caches_of(below)))

        if scopes[-1] == OUTSIDE:
            # What only an import ran belongs to its module, which may be a file of tests.
            ran = (ran - imported) | reached_from(not_modules(callees.get(NO_CALLER, ())), callees)
            used_scopes = set()
        events.append(ran_event(scopes[-1], ran, used_scopes | caches_of(ran)))
        write(events)


def not_modules(keys: Iterable[int]) -> list[int]:
    return [key for key in keys if not functions[key].is_module]


def reached_from(starts: list[int], callees: dict[int, set[int]]) -> set[int]:
    """The functions that some functions called, however indirectly, but not through an import."""
    reached = set(starts)
    while starts:
        found = not_modules(callees.get(starts.pop(), set()) - reached)
        reached.update(found)
        starts.extend(found)
    return reached


def caches_of(keys: set[int]) -> set[str]:
    """The scopes of the caches that some functions keep, or that they name."""
    used = set()
    for key in keys:
        function = functions[key]
        if function.keeps_state:
            used.add(function.cache_scope)
        for name in caches_by_name.keys() & function.code.co_names:
            used |= caches_by_name[name]
    return used


def function_event(key: int) -> object:
    function = functions[key]
    place = {
        "path": function.path,
        "line": function.code.co_firstlineno,
        "name": function.code.co_name,
    }
    return {"function": {"id": key, "kind": function.kind, **place}}


def ran_event(scope: str, keys: set[int], uses: set[str]) -> object:
    used = json.loads(f"[{','.join(uses)}]")
    return {"ran": {"scope": json.loads(scope), "functions": list(keys), "uses": used}}


def write(events: list[object]) -> None:
    text = "".join(encode(event) + "\n" for event in events)
    try:
        descriptor = open_file(event_file, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    except OSError:
        # A process that outlives `loom trace` finds the folder gone.
        return
    write_file(descriptor, text.encode())
    close_file(descriptor)


# Tests replace these functions with mocks, so the real ones are taken at the start.
encode = json.JSONEncoder().encode
open_file = os.open
write_file = os.write
close_file = os.close
