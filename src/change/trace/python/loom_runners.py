"""Tells the recorder which test is running, for pytest, unittest and Django's runner.

A runner is adapted when the program imports it, so a program without tests imports none of them.
"""

from __future__ import annotations

import atexit
import functools
import os
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

import loom_recorder as recorder

UNFINISHED_EVENTS = ("addError", "addFailure", "addSkip", "addSubTest")


def is_in_test() -> bool:
    """Whether a test is running. A runner that a test starts is only a part of that test."""
    return recorder.scopes[-1] != recorder.OUTSIDE


def fixture_scope(name: str) -> str:
    return recorder.shared_scope(f"fixture {name}")


class PytestPlugin:
    """Its methods are pytest's hooks."""

    def __init__(self) -> None:
        self.partly_selected: set[str] = set()
        self.has_passed = True
        self.fixture_names: list[str] = []

    def pytest_deselected(self, items: Sequence[Any]) -> None:
        self.partly_selected.update(item.nodeid.partition("[")[0] for item in items)

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.has_passed = self.has_passed and report.passed

    def pytest_runtest_teardown(self, item: Any) -> None:
        # The request also knows the fixtures that the test asked for while it ran.
        self.fixture_names = list(getattr(getattr(item, "_request", None), "fixturenames", ()))

    def pytest_runtest_protocol(self, item: Any) -> Any:
        test_id = item.nodeid.partition("[")[0]
        filename = getattr(item, "path", None) or item.fspath
        self.has_passed = True
        self.fixture_names = []
        recorder.enter(recorder.test_scope(str(filename), test_id.split("::")[1:]))
        yield
        has_all_parameters = test_id not in self.partly_selected and not any(
            "[" in argument for argument in item.config.args
        )
        recorder.leave(
            map(fixture_scope, self.fixture_names), self.has_passed and has_all_parameters
        )

    def pytest_fixture_setup(self, fixturedef: Any) -> Any:
        if fixturedef.scope == "function":
            yield
            return
        scope = fixture_scope(fixturedef.argname)
        # Finalizers run last to first, so these two enclose the fixture's own.
        fixturedef.addfinalizer(recorder.leave)
        recorder.enter(scope)
        yield
        recorder.leave()
        fixturedef.addfinalizer(lambda: recorder.enter(scope))


def adapt_pytest(config_module: Any) -> None:
    mark_as_wrapper = config_module.hookimpl(hookwrapper=True)
    mark_as_wrapper(PytestPlugin.pytest_runtest_protocol)
    mark_as_wrapper(PytestPlugin.pytest_fixture_setup)
    original = config_module.get_config

    # A plugin that a variable names would break the child processes that cannot import it.
    @functools.wraps(original)
    def get_config(*arguments: Any, **keywords: Any) -> Any:
        config = original(*arguments, **keywords)
        if not is_in_test():
            config.pluginmanager.register(PytestPlugin(), "loom")
        return config

    config_module.get_config = get_config


def set_up_scopes(test_class: type) -> list[str]:
    module = test_class.__module__
    return [fixture_scope(f"{module}.{test_class.__qualname__}"), fixture_scope(module)]


def count_unfinished(result: object) -> int:
    """The number of tests that have stopped early."""
    outcomes = [getattr(result, name, None) for name in ("errors", "failures", "skipped")]
    # A parallel worker of Django keeps a list of events in place of those.
    events = [event for event in getattr(result, "events", ()) if event[0] in UNFINISHED_EVENTS]
    return len(events) + sum(len(tests) for tests in outcomes if isinstance(tests, list))


def record_as_test(owner: Any, method: str) -> None:
    original = getattr(owner, method)

    @functools.wraps(original)
    def run_test(test: Any, *arguments: Any, **keywords: Any) -> Any:
        if is_in_test():
            return original(test, *arguments, **keywords)
        test_class = type(test)
        filename = getattr(sys.modules.get(test_class.__module__), "__file__", None) or ""
        names = [*test_class.__qualname__.split("."), test._testMethodName]
        result = arguments[0] if arguments else keywords.get("result")
        unfinished_before = count_unfinished(result)
        recorder.enter(recorder.test_scope(filename, names))
        try:
            return original(test, *arguments, **keywords)
        finally:
            recorder.leave(set_up_scopes(test_class), count_unfinished(result) == unfinished_before)

    setattr(owner, method, run_test)


def record_as_shared(owner: Any, method: str, scope_of: Callable[..., str]) -> None:
    original = getattr(owner, method)

    @functools.wraps(original)
    def run_shared(suite: Any, test: Any, result: Any) -> Any:
        previous_class = getattr(result, "_previousTestClass", None)
        if is_in_test() or previous_class is type(test):
            return original(suite, test, result)
        recorder.enter(scope_of(type(test), previous_class or type(test)))
        try:
            return original(suite, test, result)
        finally:
            recorder.leave()

    setattr(owner, method, run_shared)


def adapt_unittest(unittest: Any) -> None:
    record_as_test(unittest.TestCase, "run")
    suite = unittest.TestSuite
    record_as_shared(suite, "_handleClassSetUp", lambda current, _: set_up_scopes(current)[0])
    record_as_shared(suite, "_handleModuleFixture", lambda current, _: set_up_scopes(current)[1])
    record_as_shared(
        suite, "_tearDownPreviousClass", lambda _, previous: set_up_scopes(previous)[0]
    )


def adapt_django(testcases: Any) -> None:
    # Django loads a test's data around `run`.
    record_as_test(testcases.SimpleTestCase, "__call__")


ADAPTERS: dict[str, Callable[[ModuleType], None]] = {
    "_pytest.config": adapt_pytest,
    "unittest": adapt_unittest,
    "django.test.testcases": adapt_django,
    "coverage": lambda _: recorder.make_way_for_other_tracer(),
}


class AdaptingFinder:
    """Runs a module's adapter once that module has been imported."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, _target: object = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in ADAPTERS else None
        if spec is None or spec.loader is None:
            return None
        loader: Any = spec.loader
        execute = loader.exec_module

        def execute_and_adapt(module: ModuleType) -> None:
            execute(module)
            # A loader of an archive serves other modules too.
            if module.__name__ == name:
                ADAPTERS[name](module)

        loader.exec_module = execute_and_adapt
        return spec


def start() -> None:
    finder: Any = AdaptingFinder
    sys.meta_path.insert(0, finder)
    atexit.register(recorder.flush)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=recorder.continue_in_forked_child)
    recorder.start()
    # A `.pth` file may have imported one already.
    for name in ADAPTERS.keys() & sys.modules.keys():
        ADAPTERS[name](sys.modules[name])
