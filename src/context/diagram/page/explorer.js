// The page's views: the opening graph, a folder, a file and a symbol. Names only ever become text nodes.

/**
 * @typedef {object} Item A folder, a file or a symbol.
 * @property {string} key
 * @property {string} label
 * @property {string} path
 * @property {string} kind
 * @property {number} line
 * @property {Item | undefined} parent
 * @property {Item[]} children
 * @property {Item[]} callers
 * @property {Item[]} callees
 * @property {string[]} memories
 * @property {number} heat
 * @property {number} size How many symbols it holds.
 */
/**
 * @typedef {object} Data
 * @property {[id: number, path: string, name: string, kind: string, line: number][]} symbols
 * @property {[caller: number, callee: number][]} calls
 * @property {[path: string, name: string, text: string][]} memories
 * @property {[path: string, score: number][]} hotspots
 * @property {{nodes: {id: number, label: string, path: string, line: number}[], edges: {source: number, target: number}[]}} start
 * @property {number} most
 */
/** @typedef {[title: string, entries: (Item | string)[]]} List */

const MOST_DRAWN = 24;
const MOST_LISTED = 100;
const MOST_ARROWS = 3;

const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const search = /** @type {HTMLInputElement} */ (element("search"));
/** @type {Data} */
const data = JSON.parse(element("data").textContent);
/** @type {Map<string, Item>} */
const items = new Map();

/** @type {(key: string, label: string, path: string, kind: string, parent?: Item, line?: number) => Item} */
function add(key, label, path, kind, parent, line = 0) {
  const item = { key, label, path, kind, line, parent, children: [], callers: [], callees: [], memories: [], heat: 0, size: 0 };
  items.set(key, item);
  parent?.children.push(item);
  return item;
}

/** @type {(path: string, kind?: string) => Item} */
function place(path, kind = "file") {
  const cut = path.lastIndexOf("/");
  return items.get(`/${path}`) ?? add(`/${path}`, path.slice(cut + 1), path, kind, place(path.slice(0, Math.max(cut, 0)), "folder"));
}

/** @type {(item: Item | undefined) => Item[]} The item and all that holds it, the outermost first. */
const lineage = (item) => (item ? [...lineage(item.parent), item] : []);
/** @type {(item: Item) => Item[]} */
const within = (item) => [item, ...item.children.flatMap(within)];

const root = add("/", "all folders", "", "folder");
for (const [id, path, name, kind, line] of data.symbols) {
  for (const own of lineage(add(String(id), name, path, kind, place(path), line))) own.size += 1;
}
for (const ids of data.calls) {
  const [caller, callee] = ids.map((id) => items.get(String(id)));
  caller.callees.push(callee);
  callee.callers.push(caller);
}
for (const [path, name, text] of data.memories) {
  const file = place(path);
  for (const own of lineage(file.children.find((child) => child.label === name) ?? file)) own.memories.push(text);
}
for (const [path, score] of data.hotspots) {
  for (const own of lineage(place(path))) own.heat = Math.max(own.heat, score);
}

const graph = cytoscape({
  container: element("graph"),
  maxZoom: 1.5,
  style: [
    {
      selector: "node",
      style: {
        label: "data(label)", width: "data(width)", height: 32, shape: "round-rectangle", "text-valign": "center", "font-size": 14,
        "background-color": "mapData(heat, 0, 100, #dbeafe, #fca5a5)",
      },
    },
    { selector: "node[?isNoted]", style: { "border-width": 3, "border-color": "#f59e0b" } },
    {
      selector: "edge",
      style: { width: 1.5, "curve-style": "bezier", "target-arrow-shape": "triangle", "line-color": "#94a3b8", "target-arrow-color": "#64748b" },
    },
  ],
});
graph.on("tap", "node", (event) => (location.hash = encodeURIComponent(event.target.id())));

/** @type {(shown: Item[], arrows: Item[][], columns?: Item[][]) => void} In columns, or else in a ring. */
function draw(shown, arrows, columns) {
  /** @type {(item: Item, at: number) => {x: number, y: number}} */
  const position = (item, at) => {
    const [column, angle] = [columns?.findIndex((own) => own.includes(item)), (2 * Math.PI * at) / shown.length];
    const radius = 90 + 14 * shown.length;
    const across = columns && columns[column].indexOf(item) - columns[column].length / 2 + 0.5;
    // Layers of folders and files are many and narrow, so they go down the page, a little staggered.
    if (columns && !item.line) return { x: 190 * across + 50 * (column % 2), y: 75 * column };
    if (columns) return { x: 380 * column, y: 46 * across };
    return { x: 1.4 * radius * Math.sin(angle), y: radius * ((2 * Math.abs(Math.PI - Math.abs(Math.PI - angle))) / Math.PI - 1) };
  };
  graph.elements().remove();
  for (const [at, item] of shown.entries()) {
    const label = (item.label.length > 36 ? `…${item.label.slice(-35)}` : item.label) + (item.kind === "folder" ? "/" : "");
    const fields = { id: item.key, label, width: 24 + 7.5 * label.length, heat: item.heat, isNoted: item.memories.length > 0 };
    graph.add({ data: fields, position: position(item, at) });
  }
  graph.add(arrows.map(([from, to]) => ({ data: { source: from.key, target: to.key } })));
  graph.fit(undefined, 30);
}

/** @type {(tag: string, ...parts: (Node | string)[]) => HTMLElement} */
function made(tag, ...parts) {
  const node = document.createElement(tag);
  node.append(...parts);
  return node;
}

/** @type {(item: Item, label?: string) => HTMLElement} */
const link = (item, label = item.label) => Object.assign(made("a", label), { href: `#${encodeURIComponent(item.key)}`, title: item.path });

/** @type {(lists: List[]) => void} */
function list(lists) {
  const entry = (/** @type {Item | string} */ own) => made("li", typeof own === "string" ? own : link(own));
  const section = (/** @type {List} */ [title, entries]) => [
    made("h2", entries.length > MOST_LISTED ? `${title}: ${MOST_LISTED} of ${entries.length}` : title),
    made("ul", ...entries.slice(0, MOST_LISTED).map(entry)),
  ];
  element("lists").replaceChildren(...lists.filter(([, entries]) => entries.length > 0).flatMap(section));
}

/** @type {(item: Item) => List[]} */
const notes = (item) => [
  ["Memories (amber border)", [...new Set(item.memories)]],
  ["Hotspots (red)", data.hotspots.map(([path]) => place(path)).filter((file) => lineage(file).includes(item)).slice(0, 10)],
];

/** @type {(holder: Item) => void} */
function showHolder(holder) {
  const weight = (/** @type {Item} */ own) => own.size + own.callers.length + own.callees.length;
  const sorted = holder.children.toSorted((a, b) => weight(b) - weight(a));
  const [shown, level] = [sorted.slice(0, MOST_DRAWN), lineage(holder).length];
  const arrows = shown.flatMap((from) => {
    const targets = within(from).flatMap((own) => own.callees.map((callee) => lineage(callee)[level]));
    const groups = [...Map.groupBy(targets.filter((to) => to !== from && shown.includes(to)), (to) => to)];
    return groups.sort((a, b) => b[1].length - a[1].length).slice(0, MOST_ARROWS).map(([to]) => [from, to]);
  });
  draw(shown, arrows);
  list([...notes(holder), ["Holds", sorted]]);
}

/** @type {(symbol: Item) => void} */
function showSymbol(symbol) {
  const callers = symbol.callers.slice(0, MOST_DRAWN);
  const callees = symbol.callees.filter((own) => !callers.includes(own)).slice(0, MOST_DRAWN);
  const arrows = [...callers.map((own) => [own, symbol]), ...callees.map((own) => [symbol, own])];
  draw([...callers, symbol, ...callees], arrows, [callers, [symbol], callees]);
  list([[symbol.kind, [`${symbol.path}:${symbol.line}`]], ...notes(symbol), ["Callers", symbol.callers], ["Callees", symbol.callees]]);
}

/** @type {(shown: Item[], arrows: Item[][]) => Item[][] | undefined} Each after all that lead to it, unless there is a cycle. */
function layers(shown, arrows) {
  const first = shown.filter((item) => !arrows.some(([from, to]) => to === item && shown.includes(from)));
  if (first.length === shown.length) return [first];
  const rest = first.length > 0 ? layers(shown.filter((item) => !first.includes(item)), arrows) : undefined;
  return rest && [first, ...rest];
}

function showStart() {
  const byId = new Map(data.start.nodes.map((node) => [node.id, (node.line && items.get(String(node.id))) || place(node.path)]));
  const shown = [...new Set(byId.values())];
  const arrows = data.start.edges.map(({ source, target }) => [byId.get(source), byId.get(target)]);
  draw(shown, arrows, layers(shown, arrows));
  const limit = data.symbols.length === data.most ? [`It has only the first ${data.most} symbols. Use --focus for the rest.`] : [];
  list([["This page is cut", limit], ...notes(root), ["Shown", shown]]);
}

function show() {
  const item = items.get(new URLSearchParams(`key=${location.hash.slice(1)}`).get("key"));
  const start = Object.assign(made("a", "loom"), { href: "#" });
  element("trail").replaceChildren(...[start, ...lineage(item ?? root).map((own) => link(own))].map((own) => made("span", own)));
  search.value = "";
  if (item) (item.line ? showSymbol : showHolder)(item);
  else showStart();
}

search.addEventListener("input", () => {
  const text = search.value.trim().toLowerCase();
  if (!text) return show();
  const found = [...items.values()].filter((own) => (own.line ? own.label : own.path).toLowerCase().includes(text));
  list([["Matches", found.length ? found.sort((a, b) => a.label.length - b.label.length) : ["none"]]]);
});
addEventListener("hashchange", show);
show();
