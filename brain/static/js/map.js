// The page around the map: loading, searching, the legend, the inspector, and moving about.

const POLL_MILLISECONDS = 10_000;
const CLUSTERS_IN_SHORT_LEGEND = 5;
const LINK_WORDS = { similar: "similar", tag: "shared tag", version: "version" };
const map = byId("map");
const mapSearch = byId("map-search");
const drawing = new MapDrawing(byId("map-canvas"));
let topHit = Promise.resolve(null);
let summary = "";
let loads = 0;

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

const outlineOf = ({ nodes, links }) => JSON.stringify([nodes.map(({ id, text }) => [id, text]), links]);

async function load({ keepPicture = false } = {}) {
  const turn = ++loads;
  const fresh = await ask(map.dataset.graph).catch(() => null);
  if (turn !== loads) return;
  if (!fresh) return (byId("map-status").textContent = "The map could not be loaded. Reload the page to try again.");
  fresh.outline = outlineOf(fresh);
  for (const link of fresh.links) link.ends = link.nodes.map((position) => fresh.nodes[position]);
  if (canvas.clientHeight > canvas.clientWidth)
    for (const place of [...fresh.nodes, ...fresh.clusters]) [place.x, place.y] = [place.y, place.x];
  const isKept = keepPicture && graft(fresh, drawing.graph);
  const chosen = fresh.nodes.find(({ id }) => id === drawing.chosen?.id);
  Object.assign(drawing, { graph: fresh, hovered: null });
  if (!isKept) {
    drawing.hiddenClusters.clear();
    drawing.fit();
  }
  const [shown, total] = [fresh.shown, fresh.total].map((count) => count.toLocaleString("en"));
  const added = fresh.nodes.filter(({ isNew }) => isNew).length;
  summary = fresh.shown < fresh.total ? `Only the newest ${shown} of ${total} are shown.` : `${total} shown.`;
  if (added) summary += ` ${added} new, with a ring.`;
  const isFiltered = Boolean(mapSearch.elements.days.value);
  byId("map-empty").hidden = fresh.total > 0 || isFiltered;
  byId("map-none-so-new").hidden = fresh.total > 0 || !isFiltered;
  byId("map-update").hidden = true;
  byId("map-rearrange").hidden = !isKept;
  fillLegend();
  choose(chosen, { stay: isKept });
  topHit = search();
}

function fillLegend() {
  const entries = drawing.graph.clusters.flatMap((disc, index) => (disc.size ? legendEntry(disc, index) : []));
  const others = entries.length > CLUSTERS_IN_SHORT_LEGEND + 1 ? entries.splice(CLUSTERS_IN_SHORT_LEGEND) : [];
  byId("legend-first").replaceChildren(...entries);
  byId("legend-others").replaceChildren(...others);
  byId("legend-more").hidden = !others.length;
  byId("legend-more").firstElementChild.textContent = `${others.length} more clusters`;
}

function legendEntry({ name, size }, index) {
  const box = element("input", { type: "checkbox", checked: !drawing.hiddenClusters.has(index) });
  box.style.accentColor = clusterColour(index);
  box.addEventListener("change", () => {
    drawing.hiddenClusters[box.checked ? "delete" : "add"](index);
    if (drawing.chosen && !drawing.isShown(drawing.chosen)) choose(null);
    topHit = search();
  });
  return element("label", { className: "chip" }, box, element("bdi", {}, name), " ", element("span", {}, size));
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

function choose(node, { travel = false, stay = false } = {}) {
  drawing.chosen = node;
  drawing.redraw();
  byId("inspector").hidden = !node;
  if (!node) return;
  if (drawing.hiddenClusters.delete(node.cluster)) fillLegend();
  const filled = htmx.ajax("GET", `${map.dataset.graph}/${node.id}`, {
    source: "#inspector",
    target: "#inspected",
    swap: "outerHTML",
  });
  const links = drawing.graph.links.filter(({ ends }) => ends.includes(node));
  byId("neighbours").replaceChildren(...links.map((link) => neighbourEntry(link, node)));
  if (!links.length) byId("neighbours").append(element("li", { className: "hint" }, "None."));
  if (stay) return;
  const covered = getComputedStyle(byId("inspector")).position === "absolute" ? byId("inspector").offsetWidth : 0;
  if (travel || drawing.onScreen(node)[0] > drawing.canvas.clientWidth - covered - 20) {
    drawing.camera = { x: node.x, y: node.y, scale: Math.max(drawing.camera.scale, travel ? 1.6 : 0) };
    drawing.pan(-covered / 2, 0);
  }
  if (!covered) filled.then(() => byId("inspected").firstElementChild?.scrollIntoView({ block: "nearest" }));
}

// The focus goes along, which also puts a phone's keyboard away.
function visit(node) {
  choose(node, { travel: true });
  byId("inspector").focus({ preventScroll: true });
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
  button.addEventListener("click", () => visit(other));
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
  if (!pointers.delete(event.pointerId)) return; // it went down somewhere else
  if (travelled < 6) choose(drawing.nodeAt(event.offsetX, event.offsetY, event.pointerType === "touch" ? 24 : 12));
});
canvas.addEventListener("pointerleave", () => {
  drawing.hovered = null;
  drawing.redraw();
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
    const from = nodes.includes(drawing.chosen) ? nodes.indexOf(drawing.chosen) : Math.min(-by, 0);
    choose(nodes.at((from + by) % nodes.length), { travel: true });
  };
  const act = {
    ArrowLeft: () => drawing.pan(60, 0),
    ArrowRight: () => drawing.pan(-60, 0),
    ArrowUp: () => drawing.pan(0, 60),
    ArrowDown: () => drawing.pan(0, -60),
    "+": () => drawing.zoom(1.3),
    "=": () => drawing.zoom(1.3),
    "-": () => drawing.zoom(1 / 1.3),
    n: () => step(1),
    p: () => step(-1),
  }[event.key];
  if (!act || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  act();
});

function closeInspector() {
  if (byId("inspector").contains(document.activeElement)) canvas.focus({ preventScroll: true });
  choose(null);
}

map.addEventListener("keydown", ({ key }) => key === "Escape" && closeInspector());
// Else the text of the fact that was chosen before would stay, as if it were this one's.
byId("inspector").addEventListener("htmx:responseError", ({ detail }) => {
  if (detail.requestConfig.verb === "get") byId("inspected").textContent = "This fact can't be shown any more.";
});
map.addEventListener("click", ({ target }) => {
  if (target.dataset.zoom) Number(target.dataset.zoom) ? drawing.zoom(Number(target.dataset.zoom)) : drawing.fit();
});
byId("inspector-close").addEventListener("click", closeInspector);
for (const [id, keepPicture] of Object.entries({ "map-update": true, "map-rearrange": false }))
  byId(id).addEventListener("click", () => {
    canvas.focus({ preventScroll: true }); // the button is about to go
    load({ keepPicture });
  });
mapSearch.elements.days.addEventListener("change", () => load());
mapSearch.elements.q.addEventListener("input", () => (topHit = search()));
mapSearch.addEventListener("submit", async (event) => {
  event.preventDefault();
  const node = await topHit;
  if (node) visit(node);
});

// The map never moves under someone: a change is only offered, and only if it would show. A rating would not.
async function offerUpdate() {
  const { graph } = drawing;
  if (document.hidden || !graph.state || !byId("map-update").hidden) return;
  const answer = await ask(map.dataset.graph, { state: graph.state }).catch(() => ({}));
  const fresh = answer.has_changed && (await ask(map.dataset.graph).catch(() => null));
  if (!fresh || graph !== drawing.graph) return;
  if (outlineOf(fresh) === graph.outline) graph.state = fresh.state;
  else byId("map-update").hidden = false;
}
setInterval(offerUpdate, POLL_MILLISECONDS);
document.body.addEventListener("memory-changed", ({ target }) => map.contains(target) || offerUpdate());

load();
