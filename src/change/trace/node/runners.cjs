// Tells the recorder which test is running, for Jest, Vitest, Mocha and Node's own runner.
//
// `loom trace` names this file in NODE_OPTIONS, so Node runs it first. The runners' own objects
// have no types here, since none of them need be installed.
"use strict";

const Module = require("node:module");
const { isMainThread } = require("node:worker_threads");
const recorder = require("./recorder.cjs");

/**
 * The titles of a test's suites, and then its own.
 * @param {any} test @param {(node: any) => any} parentOf
 * @returns {string[]}
 */
function titlesOf(test, parentOf) {
  const titles = [];
  for (let node = test; node; node = parentOf(node)) titles.unshift(node.name);
  return titles;
}

/** @param {any} runFile jest-circus's function that runs one file @returns {Function} */
function adaptJest(runFile) {
  /** @param {any[]} parameters */
  return async (...parameters) => {
    const environment = parameters[2];
    const file = parameters[4];
    const handleTestEvent = environment.handleTestEvent?.bind(environment);
    /** @param {any} event @param {unknown} state */
    environment.handleTestEvent = (event, state) => {
      onJestEvent(event, file);
      return handleTestEvent?.(event, state);
    };
    recorder.environments[1] = environment.global.process.env;
    recorder.enterFile(file);
    try {
      return await runFile(...parameters);
    } finally {
      recorder.enterFile(undefined);
    }
  };
}

/** @param {any} event @param {string} file */
function onJestEvent({ name, test }, file) {
  if (name === "test_start") {
    // The outermost block stands for the file.
    recorder.startTest(test, file, titlesOf(test, (node) => node.parent).slice(1));
  } else if (name === "test_done") {
    recorder.endTest(test, test.errors.length === 0);
  } else if (name === "test_skip" || name === "test_todo") {
    recorder.endTest(test, false);
  }
}

/** @param {any} Runner Mocha's class */
function adaptMocha(Runner) {
  const emit = Runner.prototype.emit;
  /** @type {any} A test's `afterEach` hooks run after its end is reported. */
  let lastTest;
  /** @param {string} event @param {any[]} rest */
  Runner.prototype.emit = function (event, ...rest) {
    const subject = rest[0];
    const isAfterAll = event === "hook" && subject.title.startsWith('"after all"');
    if (["test", "suite", "suite end"].includes(event) || isAfterAll) {
      recorder.endTest(lastTest, lastTest?.state === "passed");
    }
    if (event === "suite") {
      recorder.enterFile(subject.file);
    } else if (event === "suite end") {
      recorder.enterFile(subject.parent?.file);
    } else if (event === "test") {
      lastTest = subject;
      recorder.startTest(subject, subject.file ?? "", subject.titlePath());
    }
    return emit.call(this, event, ...rest);
  };
}

/** Adapts Jest and Mocha when they are loaded. */
function watchModules() {
  /** @type {any} */
  const prototype = Module.prototype;
  const load = prototype.load;
  /** @param {string} filename */
  prototype.load = function (filename) {
    const loaded = load.call(this, filename);
    const path = filename.replaceAll("\\", "/");
    if (/\/jest-circus\/(build\/)?runner\.js$/.test(path)) {
      this.exports = adaptJest(this.exports.default ?? this.exports);
    } else if (/\/mocha\/lib\/mocha\.c?js$/.test(path)) {
      adaptMocha(this.exports.Runner);
    }
    return loaded;
  };
}

/** @type {WeakSet<object>} */
const adaptedVitestStates = new WeakSet();

/** A worker of Vitest keeps the running task in a global object, as `current`. */
function adaptVitest() {
  const state = Reflect.get(globalThis, "__vitest_worker__");
  if (!state || adaptedVitestStates.has(state)) return;
  adaptedVitestStates.add(state);
  let current = state.current;
  recorder.enterFile(state.filepath);
  Object.defineProperty(state, "current", {
    configurable: true,
    enumerable: true,
    get: () => current,
    set(task) {
      recorder.endTest(current, current?.result?.state === "pass");
      current = task;
      if (task?.type === "test" || task?.type === "custom") {
        startVitestTest(task);
      } else {
        recorder.enterFile(state.filepath);
      }
    },
  });
}

/** @param {any} test */
function startVitestTest(test) {
  // Only one of the concurrent tests is current, so all that they run is left to their file.
  if (test.concurrent) return;
  const titles = titlesOf(test, (node) => (node.suite === test.file ? undefined : node.suite));
  recorder.startTest(test, test.file.filepath, titles);
}

/** `node --test` runs each file in a process of its own. */
function adaptNodeRunner() {
  const file = process.argv[1];
  const { beforeEach, afterEach } = require("node:test");
  recorder.enterFile(file);
  /** @param {any} context */
  const onStart = (context) => {
    recorder.startTest(context, file, (context.fullName ?? context.name).split(" > "));
  };
  beforeEach(onStart);
  /** @param {any} context */
  const onEnd = (context) => recorder.endTest(context, context.passed !== false);
  afterEach(onEnd);
}

if (recorder.isInTest) {
  recorder.start(() => {});
} else if (recorder.start(adaptVitest)) {
  watchModules();
  if (process.env.NODE_TEST_CONTEXT && isMainThread) adaptNodeRunner();
}
