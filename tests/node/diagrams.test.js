// Diagrams in headless Chromium: Mermaid's own rendering, and the HTML page.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { launch } from "puppeteer-core";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const HOSTILE = '"]`*a*` <img src=x onerror=alert(1)> #lt; $$b$$ __c__ <!--.py';

const scratch = mkdtempSync(join(tmpdir(), "loom-"));
const cwd = join(scratch, "repository");
const env = { PATH: process.env.PATH, HOME: scratch };
const loom = (...words) => execFileSync(process.env.LOOM ?? here("../../target/debug/loom"), words, { cwd, env, encoding: "utf8" });
mkdirSync(cwd);
writeFileSync(join(cwd, "base.py"), "class Base:\n    def load(self): ...\ndef total(): ...\n");
writeFileSync(join(cwd, HOSTILE), "from base import Base, total\nclass __Page__(Base): ...\ndef main(): total()\n");
loom("index");
loom("memory", "add", "</script><b>Cents</b>", "--symbol", "total");

const browser = await launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND"],
  env,
  pipe: true,
});
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

test("the page has the published graph library", () => {
  const [own, published] = ["../../src/context/diagram/page", "node_modules/cytoscape/dist"].map((folder) => readFileSync(here(`${folder}/cytoscape.min.js`)));
  assert.ok(own.equals(published));
});

test("Mermaid draws each kind, with names as text", async () => {
  const page = await browser.newPage();
  await page.addScriptTag({ path: here("node_modules/mermaid/dist/mermaid.min.js") });
  for (const [kind, name] of Object.entries({ architecture: HOSTILE, dependency: HOSTILE, flow: "total", class: "__Page__" })) {
    await page.evaluate(async (text) => {
      document.body.innerHTML = (await Reflect.get(window, "mermaid").render(`g${text.length}`, text)).svg;
    }, loom("diagram", kind));
    // A long label is broken at its spaces.
    const labels = await page.$$eval("svg text", (all) => all.map((label) => label.textContent.replaceAll(" ", "")));
    assert.ok(labels.includes(name.replaceAll(" ", "")), `${kind}: ${labels.join(" | ")}`);
  }
});

test("a person can search, click and follow calls, and names stay text", async () => {
  loom("diagram", "architecture", "--output", "../page.html");
  const [page, faults] = [await browser.newPage(), []];
  page.on("pageerror", (error) => faults.push(error));
  await page.goto(pathToFileURL(join(scratch, "page.html")).href);
  const shows = (id, text) => page.waitForFunction((own, part) => document.getElementById(own).textContent.includes(part), { timeout: 20_000 }, id, text);

  await page.type("#search", "TOTAL");
  await page.click("#lists a");
  await shows("lists", "Callersmain");
  await shows("lists", "</script><b>Cents</b>");
  // Cytoscape keeps itself on its container.
  const { x, y } = await page.$eval("#graph", (graph) => {
    const [node, box] = [Reflect.get(graph, "_cyreg").cy.$("[label = 'main']").renderedPosition(), graph.getBoundingClientRect()];
    return { x: box.x + node.x, y: box.y + node.y };
  });
  await page.mouse.click(x, y);
  await shows("trail", HOSTILE);
  await page.click("#trail span:nth-child(3) a");
  await shows("lists", "__Page__");
  assert.deepEqual([faults, await page.$$("img, b")], [[], []]);
});
