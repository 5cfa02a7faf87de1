// The official SDK's client, against the real server.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const loom = process.env.LOOM ?? fileURLToPath(new URL("../../target/debug/loom", import.meta.url));

// Each tool's arguments, and what its answer must have. `write` comes before what reads the memory.
const calls = {
  loom: [{ text: "who calls total" }, /ran: query callers[^]*checkout/],
  search: [{ text: "total" }, /app\.py:1/],
  show: [{ symbol: ["checkout"], source: true }, /return total\(\)/],
  pack: [{ text: "change the total" }, /def total/],
  verify: [{}, /^GO/],
  query: [{ name: "impact", arguments: { symbol: "total" } }, /checkout/],
  read: [{ name: "sql", arguments: { text: "SELECT count(*) AS n FROM symbols" } }, /^n\n2/],
  write: [{ name: "memory add", arguments: { text: "Totals are cents", type: "decision" } }, /decision-001/],
};
const resources = {
  "loom://state": /symbols +2/,
  "loom://changes": /modified function total/,
  "loom://hot-files": /app\.py/,
  "loom://resume": /Totals are cents/,
};

/** A repository in a scratch home folder, with one edit that is not committed. */
function editedProject(context) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "loom-")));
  context.after(() => rmSync(scratch, { recursive: true }));
  const cwd = join(scratch, "project");
  const env = { PATH: process.env.PATH, HOME: scratch, LOOM_HOME: join(scratch, "data") };
  const source = (cents) => `def total():\n    return ${cents}\n\n\ndef checkout():\n    return total()\n`;
  mkdirSync(cwd);
  writeFileSync(join(cwd, "app.py"), source(1));
  execFileSync("sh", ["-c", "git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm Start"], { cwd, env });
  writeFileSync(join(cwd, "app.py"), source(2));
  return { cwd, env };
}

test("every tool can be called, and every resource read", async (context) => {
  const { cwd, env } = editedProject(context);
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: loom, args: ["mcp"], cwd, env }));
  try {
    const { tools } = await client.listTools();
    assert.deepEqual(tools.map((tool) => tool.name), Object.keys(calls));
    for (const { name } of tools) {
      const result = await client.callTool({ name, arguments: calls[name][0] });
      assert.ok(!result.isError, name);
      assert.match(result.content[0].text, calls[name][1]);
    }
    const listed = (await client.listResources()).resources.map((resource) => resource.uri);
    assert.deepEqual(listed, Object.keys(resources));
    for (const uri of listed) {
      const [content] = (await client.readResource({ uri })).contents;
      assert.match("text" in content ? content.text : "", resources[uri]);
    }
  } finally {
    await client.close();
  }
});

test("a server that is started in the home folder follows the client's roots", async (context) => {
  const { cwd, env } = editedProject(context);
  const worktree = join(env.HOME, "caf\u00e9 #2");
  execFileSync("git", ["worktree", "add", "-q", "-b", "fix", worktree], { cwd, env });
  writeFileSync(join(worktree, "app.py"), "def checkout():\n    return total()\n");

  let root = cwd;
  const client = new Client({ name: "test", version: "1" }, { capabilities: { roots: { listChanged: true } } });
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(root).href }] }));
  await client.connect(new StdioClientTransport({ command: loom, args: ["mcp"], cwd: env.HOME, env }));
  try {
    const verify = async () => (await client.callTool({ name: "verify", arguments: {} })).content[0].text;
    assert.match(await verify(), /^GO/);
    root = worktree;
    await client.sendRootsListChanged();
    const answer = await verify();
    assert.match(answer, /^STOP/);
    assert.ok(answer.endsWith(`checkout: ${worktree}\n`), answer);
  } finally {
    await client.close();
  }
});
