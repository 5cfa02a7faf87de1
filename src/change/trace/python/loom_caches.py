"""Recognises the functions that keep a result, which a later test uses without running them."""

from __future__ import annotations

import dis
import functools
import linecache
import re
import weakref
from collections.abc import Callable
from types import CodeType
from typing import Any

CACHE_WORD = re.compile("cache|memo(?!ry)|lazy|once|singleton", re.IGNORECASE)
MAX_DECORATOR_LINES = 20
STORING_METHODS = ("set", "setattr", "setdefault", "get_or_set")
LASTING_LOADS = ("LOAD_GLOBAL", "LOAD_DEREF")

# Each cache of functools, with the code that fills it and its statistics when they were last read.
watched: weakref.WeakKeyDictionary[Any, tuple[CodeType, object]] = weakref.WeakKeyDictionary()


def has_caching_decorator(code: CodeType) -> bool:
    """Whether a function has a decorator such as `cached_property`."""
    for number in range(code.co_firstlineno, code.co_firstlineno + MAX_DECORATOR_LINES):
        line = linecache.getline(code.co_filename, number).lstrip()
        if line.startswith(("def ", "async def ")):
            break
        if line.startswith("@") and CACHE_WORD.search(line):
            return True
    return False


def keeps_state(code: CodeType) -> bool:
    """Whether a function stores something that outlasts it, as a cache written by hand does."""
    if code.co_name == "__init__":
        return False
    instructions = list(dis.get_instructions(code))
    names_cache = any(map(CACHE_WORD.search, code.co_names + code.co_freevars + code.co_varnames))
    if names_cache and any(map(is_store, instructions)):
        return True
    read_attributes = set()
    for position, instruction in enumerate(instructions):
        if instruction.opname == "STORE_GLOBAL":
            return True
        if instruction.opname == "STORE_DEREF" and instruction.argval in code.co_freevars:
            return True
        if instruction.opname == "LOAD_ATTR":
            read_attributes.add(instruction.argval)
        if instruction.opname == "STORE_ATTR":
            # An attribute that is read and then set may be computed on first use.
            is_lazy = instruction.argval.startswith("_") and instruction.argval in read_attributes
            if is_lazy or is_lasting(instructions[position - 1]):
                return True
        if instruction.opname == "STORE_SUBSCR":
            container_and_key = instructions[max(position - 3, 0) : position - 1]
            if any(map(is_lasting, container_and_key)):
                return True
    return False


def is_store(instruction: dis.Instruction) -> bool:
    is_call = instruction.opname.startswith("LOAD") and instruction.argval in STORING_METHODS
    return is_call or instruction.opname in ("STORE_ATTR", "STORE_SUBSCR")


def is_lasting(load: dis.Instruction) -> bool:
    return load.opname in LASTING_LOADS or load.argval == "cls"


def watch_functools(is_traced: Callable[[str], bool]) -> None:
    """Notes each `lru_cache` of traced code. A hit runs no Python, so only statistics show it."""
    original: Any = functools.lru_cache

    def watch(cache: Any) -> Any:
        code = getattr(cache.__wrapped__, "__code__", None)
        if isinstance(code, CodeType) and is_traced(code.co_filename):
            watched[cache] = (code, cache.cache_info())
        return cache

    @functools.wraps(original)
    def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
        made = original(maxsize, typed)
        if callable(maxsize):
            return watch(made)
        return lambda function: watch(made(function))

    functools.lru_cache = lru_cache


def take_used() -> list[CodeType]:
    """The code of each watched cache that was used since the last call."""
    used = []
    for cache, (code, earlier_statistics) in list(watched.items()):
        statistics = cache.cache_info()
        if statistics != earlier_statistics:
            watched[cache] = (code, statistics)
            used.append(code)
    return used
