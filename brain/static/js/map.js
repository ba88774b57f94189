// The page around the map: loading, searching, the legend, the inspector, and moving about.

const POLL_MILLISECONDS = 10_000;
const LINK_WORDS = { similar: "similar", tag: "shared tag", version: "version" };
const map = byId("map");
const mapSearch = byId("map-search");
const drawing = new MapDrawing(byId("map-canvas"));
let topHit = Promise.resolve(null);
let summary = "";

const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};

async function ask(address, more = {}) {
  const query = new URLSearchParams({ space: map.dataset.space, days: mapSearch.elements.days.value, ...more });
  const response = await fetch(`${address}?${query}`);
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

async function load() {
  byId("map-update").hidden = true;
  const graph = await ask(map.dataset.graph).catch(() => null);
  if (!graph) return (byId("map-status").textContent = "The map could not be loaded. Reload the page to try again.");
  for (const link of graph.links) link.ends = link.nodes.map((position) => graph.nodes[position]);
  const chosen = graph.nodes.find(({ id }) => id === drawing.chosen?.id);
  Object.assign(drawing, { graph, hiddenClusters: new Set(), hovered: null });
  const [shown, total] = [graph.shown, graph.total].map((count) => count.toLocaleString("en"));
  summary = graph.shown < graph.total ? `Only the newest ${shown} of ${total} are shown.` : `${total} shown.`;
  byId("map-empty").hidden = graph.total > 0 || mapSearch.elements.days.value;
  byId("legend").replaceChildren(byId("legend").firstElementChild, ...graph.clusters.map(legendEntry));
  drawing.fit();
  choose(chosen);
  topHit = search();
}

function legendEntry({ name, size }, index) {
  const box = element("input", { type: "checkbox", checked: true });
  box.style.accentColor = clusterColour(index);
  box.addEventListener("change", () => {
    drawing.hiddenClusters[box.checked ? "delete" : "add"](index);
    drawing.redraw();
  });
  return element("label", { className: "chip" }, box, name, element("span", {}, size));
}

async function search() {
  const q = mapSearch.elements.q.value.trim();
  const { nodes } = drawing.graph;
  const show = (ids, status) => {
    drawing.matches = ids;
    byId("map-status").textContent = status;
    drawing.redraw();
  };
  if (!q) return show(null, summary);
  const typed = nodes.filter(({ text }) => text.toLowerCase().includes(q.toLowerCase())).map(({ id }) => id);
  show(new Set(typed), summary);
  await new Promise((resolve) => setTimeout(resolve, 120));
  const isCurrent = () => q === mapSearch.elements.q.value.trim();
  const { ids } = isCurrent() ? await ask(map.dataset.matches, { q }).catch(() => ({ ids: [] })) : {};
  if (!isCurrent()) return null;
  const nodesById = new Map(nodes.filter(drawing.isShown).map((node) => [node.id, node]));
  const found = new Set([...ids, ...typed].filter((id) => nodesById.has(id)));
  const elsewhere = ids.filter((id) => !found.has(id)).length;
  const count = found.size ? `${found.size} found; Enter opens the best.` : elsewhere ? "" : "No matches.";
  show(found, `${count} ${elsewhere ? `${elsewhere} more in the list.` : ""} ${summary}`);
  return nodesById.get([...found][0]);
}

function choose(node, { travel = false } = {}) {
  drawing.chosen = node;
  drawing.redraw();
  byId("inspector").hidden = !node;
  if (!node) return;
  htmx.ajax("GET", `${map.dataset.graph}/${node.id}`, {
    source: "#inspector",
    target: "#inspected",
    swap: "outerHTML",
  });
  const links = drawing.graph.links.filter(({ ends }) => ends.includes(node));
  byId("neighbours").replaceChildren(...links.map((link) => neighbourEntry(link, node)));
  if (!links.length) byId("neighbours").append(element("li", { className: "hint" }, "None."));
  const covered = getComputedStyle(byId("inspector")).position === "absolute" ? byId("inspector").offsetWidth : 0;
  if (travel || drawing.onScreen(node)[0] > drawing.canvas.clientWidth - covered - 20) {
    drawing.camera = { x: node.x, y: node.y, scale: Math.max(drawing.camera.scale, travel ? 1.6 : 0) };
    drawing.pan(-covered / 2, 0);
  }
  if (!covered) byId("inspected").scrollIntoView({ block: "nearest" });
}

function neighbourEntry({ kind, ends }, node) {
  const other = ends.find((end) => end !== node);
  const button = element(
    "button",
    { dir: "auto" },
    other.text,
    " ",
    element("span", { className: "pill" }, LINK_WORDS[kind]),
  );
  button.addEventListener("click", () => {
    choose(other, { travel: true });
    byId("inspector-close").focus({ preventScroll: true });
  });
  return element("li", {}, button);
}

// One pointer drags, two pinch, and one that hardly moved chooses.
const pointers = new Map();
let travelled = 0;
const { canvas } = drawing;

canvas.addEventListener("pointerdown", (event) => {
  canvas.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
  travelled = pointers.size > 1 ? Infinity : 0;
});

canvas.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
  if (!pointers.has(pointerId)) {
    const hovered = drawing.nodeAt(x, y, 12);
    if (hovered !== drawing.hovered) drawing.redraw();
    drawing.hovered = hovered;
    canvas.style.cursor = hovered ? "pointer" : "";
    return;
  }
  const [lastX, lastY] = pointers.get(pointerId);
  const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
  if (other)
    drawing.zoom(
      Math.hypot(x - other[0], y - other[1]) / (Math.hypot(lastX - other[0], lastY - other[1]) || 1),
      ...other,
    );
  else drawing.pan(x - lastX, y - lastY);
  travelled += Math.hypot(x - lastX, y - lastY);
  pointers.set(pointerId, [x, y]);
});

canvas.addEventListener("pointerup", (event) => {
  pointers.delete(event.pointerId);
  if (travelled < 6) choose(drawing.nodeAt(event.offsetX, event.offsetY, event.pointerType === "touch" ? 24 : 12));
});
canvas.addEventListener("pointercancel", ({ pointerId }) => pointers.delete(pointerId));

canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  drawing.zoom(Math.exp(-Math.max(Math.min(event.deltaY, 100), -100) / 300), event.offsetX, event.offsetY);
});

canvas.addEventListener("keydown", (event) => {
  const step = (by) => {
    const nodes = drawing.graph.nodes.filter(
      (node) => drawing.isShown(node) && (drawing.matches?.has(node.id) ?? true),
    );
    nodes.sort((one, other) => one.cluster - other.cluster);
    choose(nodes.at((nodes.indexOf(drawing.chosen) + by) % nodes.length), { travel: true });
  };
  const act = {
    ArrowLeft: () => drawing.pan(60, 0),
    ArrowRight: () => drawing.pan(-60, 0),
    ArrowUp: () => drawing.pan(0, 60),
    ArrowDown: () => drawing.pan(0, -60),
    "+": () => drawing.zoom(1.3),
    "-": () => drawing.zoom(1 / 1.3),
    n: () => step(1),
    p: () => step(-1),
  }[event.key];
  if (!act || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  act();
});

map.addEventListener("keydown", ({ key }) => key === "Escape" && choose(null));
map.addEventListener("click", ({ target }) => {
  if (target.dataset.zoom) Number(target.dataset.zoom) ? drawing.zoom(Number(target.dataset.zoom)) : drawing.fit();
});
byId("inspector-close").addEventListener("click", () => {
  choose(null);
  canvas.focus({ preventScroll: true });
});
byId("map-update").addEventListener("click", () => load());
mapSearch.elements.days.addEventListener("change", () => load());
mapSearch.elements.q.addEventListener("input", () => (topHit = search()));
mapSearch.addEventListener("submit", async (event) => {
  event.preventDefault();
  const node = await topHit;
  if (node) choose(node, { travel: true });
});

// The map never moves under someone: a change is only offered.
async function offerUpdate() {
  if (document.hidden || !drawing.graph.state) return;
  const answer = await ask(map.dataset.graph, { state: drawing.graph.state }).catch(() => ({}));
  if (answer.has_changed) byId("map-update").hidden = false;
}
setInterval(offerUpdate, POLL_MILLISECONDS);
document.body.addEventListener("memory-changed", ({ target }) => map.contains(target) || offerUpdate());

load();
