// Finds where in the repository a function of a running script was written.
"use strict";

const { readFileSync } = require("node:fs");
const { SourceMap } = require("node:module");
const path = require("node:path");
const { fileURLToPath } = require("node:url");

const ROOT = `${process.env.LOOM_TRACED_ROOT}${path.sep}`;
// How the function starts that a runner puts around a module.
const WRAPPER = /^(async|function) ?\((__vite_ssr_|module, ?exports|exports, ?require)/;
// What stands before a getter through which a compiler exports a name.
const BEFORE_GETTER = [
  /enumerable: true,( configurable: true,)? (get: )?$/,
  /__export\([^;}]*:\s*$/,
  /__vite_ssr_exportName__\("[^"]*", $/,
];
const MAX_EXPORT_LIST_LENGTH = 5000;

/** @typedef {{ path: string, line: number }} Place */

/**
 * A file's path from the root. It is empty for code outside the repository.
 * @param {string} location a path or a URL
 * @returns {string}
 */
function pathOf(location) {
  const file = fileOf(location);
  if (!file.startsWith(ROOT) || file.includes(`${path.sep}node_modules${path.sep}`)) return "";
  return file.slice(ROOT.length).replaceAll(path.sep, "/");
}

/** @param {string} location @returns {string} */
function fileOf(location) {
  return location.startsWith("file:///") ? fileURLToPath(location) : location;
}

/** @param {string} file @returns {string | undefined} */
function readText(file) {
  try {
    return readFileSync(file, "utf8").replace(/^\uFEFF/, "");
  } catch {
    return undefined;
  }
}

/**
 * @param {string} file the script
 * @param {string} mapUrl what its `sourceMappingURL` says
 * @returns {{ map: SourceMap, folder: string } | undefined}
 */
function readSourceMap(file, mapUrl) {
  const isInline = mapUrl.startsWith("data:");
  const mapFile = isInline ? file : path.resolve(path.dirname(file), mapUrl);
  const base64 = mapUrl.slice(mapUrl.indexOf(",") + 1);
  const text = isInline ? Buffer.from(base64, "base64").toString() : readText(mapFile);
  try {
    const payload = JSON.parse(text ?? "");
    const folder = path.resolve(path.dirname(mapFile), payload.sourceRoot ?? "");
    return { map: new SourceMap(payload), folder };
  } catch {
    return undefined;
  }
}

/** A script as the engine runs it, which may have been compiled from the file that it names. */
class Script {
  /** @param {string} url @param {string} source @param {string | undefined} mapUrl */
  constructor(url, source, mapUrl) {
    const file = fileOf(url);
    this.path = pathOf(url);
    this.source = source;
    this.lineStarts = [0, ...Array.from(source.matchAll(/\n/g), (match) => match.index + 1)];
    this.sourceMap = mapUrl ? readSourceMap(file, mapUrl) : undefined;
    // Without a map, lines can be trusted only if the script is the file, at most with a wrapper.
    const original = this.sourceMap ? undefined : readText(file)?.replace(/^#!.*/, "");
    this.isOriginal = original !== undefined && source.includes(original);
  }

  /**
   * Whether the function that spans these offsets is the module itself, or was added to it.
   * @param {number} start @param {number} end
   * @returns {boolean}
   */
  isGenerated(start, end) {
    const isModule = start === 0 && end >= this.source.length;
    const before = this.source.slice(Math.max(start - MAX_EXPORT_LIST_LENGTH, 0), start);
    const isGetter = !this.isOriginal && BEFORE_GETTER.some((pattern) => pattern.test(before));
    return isModule || isGetter || WRAPPER.test(this.source.slice(start, end));
  }

  /**
   * Where the function that spans these offsets starts. A compiler's own helpers have no place.
   * @param {number} start @param {number} end
   * @returns {Place | undefined}
   */
  placeOf(start, end) {
    const lineIndex = this.lineStarts.findLastIndex((lineStart) => lineStart <= start);
    if (!this.sourceMap) {
      return this.isOriginal ? { path: this.path, line: lineIndex + 1 } : undefined;
    }
    const column = start - this.lineStarts[lineIndex];
    const { map, folder } = this.sourceMap;
    // A function's first token may have no entry of its own, as when a compiler added `async`.
    const lineEnd = Math.min(end, this.lineStarts[lineIndex + 1] ?? end);
    for (const offset of [0, lineEnd - start - 1]) {
      /** @type {Partial<import("node:module").SourceMapping>} */
      const entry = map.findEntry(lineIndex, column + offset);
      if (entry.generatedLine === lineIndex && entry.originalSource) {
        const source = path.resolve(folder, fileOf(entry.originalSource));
        return { path: pathOf(source), line: (entry.originalLine ?? 0) + 1 };
      }
    }
    return undefined;
  }

  /** @returns {string[]} the files of the repository that the script was made from */
  sourcePaths() {
    if (!this.sourceMap) return this.isOriginal ? [this.path] : [];
    const { map, folder } = this.sourceMap;
    return map.payload.sources.map((source) => pathOf(path.resolve(folder, fileOf(source ?? ""))));
  }
}

module.exports = { Script, pathOf };
