// Records which functions of the repository run, and for which test, from V8's own counters.
//
// What runs belongs to a scope: a test, or something that tests share. Each process and thread
// appends events to a file of its own, in the format that events.rs describes.
"use strict";

const { randomUUID } = require("node:crypto");
const { appendFileSync } = require("node:fs");
const { Session } = require("node:inspector");
const path = require("node:path");
const { Script, pathOf } = require("./scripts.cjs");

/** @typedef {"outside" | { shared: string } | { module: string } | { test: TestName }} Scope */
/** @typedef {{ path: string, names: string[] }} TestName */
/**
 * @typedef {object} KnownFunction
 * @property {number} id
 * @property {Scope | undefined} cache the scope of what it keeps, if it keeps a result
 * @property {string | undefined} callbackIn its file, if it has no name
 */

// It tells a child process which scope started it.
const SCOPE_VARIABLE = "LOOM_TRACED_SCOPE";
const EVENT_FILE = path.join(`${process.env.LOOM_TRACE_FOLDER}`, `${randomUUID()}.jsonl`);
// A function that keeps a result shows it by a word, by `??=`, or by setting what it has tested.
const KEEPS_STATE = [
  /cache|memo(?!ry)|singleton|\?\?=|\|\|=/i,
  /if ?\( ?!?([\w.#]{1,80})[^)]{0,80}\)[\s{]{0,80}\1 ?=[^=]/,
];
const LIBRARY_CACHE_NAME = /^memoi[sz]ed/;

const session = new Session();
/** @type {Map<string, InstanceType<typeof Script>>} */
const scripts = new Map();
/** @type {Map<string, KnownFunction | undefined>} */
const functions = new Map();
/** @type {object[]} */
let pendingEvents = [];
let lastId = 0;

const inherited = process.env[SCOPE_VARIABLE];
/** @type {Scope} What runs between tests belongs to this scope. */
let background = inherited ? JSON.parse(inherited) : "outside";
/** @type {Map<unknown, TestName>} Several tests may run at once. */
const runningTests = new Map();

/**
 * A session in its own thread answers at once.
 * @param {string} method @param {object} [parameters]
 * @returns {any}
 */
function post(method, parameters) {
  let answer;
  session.post(method, parameters, (_error, result) => (answer = result));
  return answer;
}

/**
 * @param {() => void} onScript is called when a script of the repository is about to run
 * @returns {boolean} whether this process can be recorded
 */
function start(onScript) {
  try {
    session.connect();
  } catch {
    // The first process of `node --test` has no inspector, and runs no test itself.
    return false;
  }
  session.on("Debugger.scriptParsed", ({ params }) => {
    if (!pathOf(params.url)) return;
    const source = post("Debugger.getScriptSource", { scriptId: params.scriptId })?.scriptSource;
    addScript(params.scriptId, new Script(params.url, source ?? "", params.sourceMapURL));
    onScript();
  });
  post("Debugger.enable");
  post("Debugger.setSkipAllPauses", { skip: true });
  post("Profiler.enable");
  post("Profiler.startPreciseCoverage", { callCount: true, detailed: false });
  process.on("exit", flush);
  return true;
}

/** @param {string} scriptId @param {InstanceType<typeof Script>} script */
function addScript(scriptId, script) {
  scripts.set(scriptId, script);
  for (const file of script.sourcePaths().filter(Boolean)) {
    pendingEvents.push({ function: { id: ++lastId, kind: "top_level", path: file, line: 1 } });
  }
}

/**
 * @param {string} scriptId @param {import("node:inspector").Profiler.FunctionCoverage} coverage
 * @returns {KnownFunction | undefined}
 */
function functionOf(scriptId, coverage) {
  const { startOffset, endOffset } = coverage.ranges[0];
  const key = `${scriptId} ${startOffset} ${endOffset}`;
  const script = scripts.get(scriptId);
  if (!script || functions.has(key)) return functions.get(key);

  const source = script.source.slice(startOffset, endOffset);
  const name = coverage.functionName;
  // V8 has functions of its own for a class's fields, with names in angle brackets.
  const isGenerated = name.startsWith("<") || script.isGenerated(startOffset, endOffset);
  const place = isGenerated ? undefined : script.placeOf(startOffset, endOffset);
  let known;
  if (place?.path) {
    const cache = { shared: `cache ${process.pid} ${key}` };
    known = {
      id: ++lastId,
      cache: KEEPS_STATE.some((pattern) => pattern.test(source)) ? cache : undefined,
      callbackIn: name ? undefined : place.path,
    };
    pendingEvents.push({ function: { id: known.id, kind: "function", name, ...place } });
  }
  functions.set(key, known);
  return known;
}

/** Credits what has run since the last call to the running tests, or else to the background. */
function flush() {
  /** @type {import("node:inspector").Profiler.ScriptCoverage[]} */
  const covered = post("Profiler.takePreciseCoverage")?.result ?? [];
  /** @type {KnownFunction[]} */
  const ran = [];
  /** @type {Scope[]} */
  const caches = [];
  for (const script of covered) {
    for (const coverage of script.functions.filter((each) => each.ranges[0].count > 0)) {
      const known = functionOf(script.scriptId, coverage);
      if (known) ran.push(known);
      if (known?.cache) caches.push(known.cache);
      if (LIBRARY_CACHE_NAME.test(coverage.functionName)) {
        caches.push({ shared: `cache ${process.pid} ${script.scriptId}` });
      }
    }
  }
  const ids = ran.map((known) => known.id);
  const tests = Array.from(runningTests.values(), (test) => ({ test }));
  for (const scope of tests.length > 0 ? tests : [background]) {
    pendingEvents.push({ ran: { scope, functions: ids, uses: caches } });
  }
  // V8 does not say who called whom, so all but the test itself may have filled a cache.
  const fillers = ran.filter((known) => !tests.some(({ test }) => test.path === known.callbackIn));
  for (const scope of caches) {
    pendingEvents.push({ ran: { scope, functions: fillers.map((known) => known.id), uses: [] } });
  }
  write();
}

function write() {
  const text = pendingEvents.map((event) => `${JSON.stringify(event)}\n`).join("");
  pendingEvents = [];
  try {
    appendFileSync(EVENT_FILE, text);
  } catch {
    // A process that outlives `loom trace` finds the folder gone.
  }
}

/** @param {string | undefined} file the file of tests that what runs from now on is done for */
function enterFile(file) {
  flush();
  const testPath = pathOf(file ?? "");
  background = testPath ? { module: testPath } : "outside";
  announce(background);
}

/** @param {unknown} key @param {string} file @param {string[]} names */
function startTest(key, file, names) {
  flush();
  const test = { path: pathOf(file), names };
  runningTests.set(key, test);
  announce({ test });
}

/** @param {unknown} key @param {boolean} hasPassed */
function endTest(key, hasPassed) {
  const test = runningTests.get(key);
  if (!test) return;
  pendingEvents.push({ end: { scope: { test }, is_complete: hasPassed } });
  flush();
  runningTests.delete(key);
  announce(background);
}

/** @type {NodeJS.ProcessEnv[]} A runner may give its tests a copy of the environment. */
const environments = [process.env];

/** @param {Scope} scope */
function announce(scope) {
  for (const environment of environments) environment[SCOPE_VARIABLE] = JSON.stringify(scope);
}

// A runner that a test starts is only a part of that test.
const isInTest = background !== "outside";

module.exports = { start, enterFile, startTest, endTest, environments, isInTest };
