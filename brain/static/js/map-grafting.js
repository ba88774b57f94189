// Fits a newer map into the picture that someone is looking at, so that nothing they have found moves.

const NODE_GAP = 14;
const DISC_GAP = 22;
const GOLDEN_ANGLE = 2.39996;

const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

// Changes `fresh`, and says whether it did: after too much change there is no picture worth keeping.
function graft(fresh, old) {
  const before = new Map(old.nodes.map((node) => [node.id, node]));
  const staying = fresh.nodes.filter(({ id }) => before.has(id));
  if (!staying.length || fresh.nodes.length - staying.length > Math.max(staying.length / 3, 10)) return false;
  const discs = old.clusters.map((disc) => ({ ...disc, size: 0 }));
  const placed = [];
  const put = (node, cluster, { x, y }) => {
    placed.push(Object.assign(node, { cluster, x, y }));
    discs[cluster].size++;
  };
  const families = Map.groupBy(fresh.nodes, (node) => fresh.clusters[node.cluster]);
  for (const node of staying) put(node, before.get(node.id).cluster, before.get(node.id));
  for (const [disc, family] of families) {
    const newcomers = family.filter(({ id }) => !before.has(id));
    const hosts = family.filter(({ id }) => before.has(id));
    for (const node of newcomers) node.isNew = true;
    if (hosts.length) {
      for (const node of newcomers) {
        const linked = fresh.links.flatMap(({ ends }) => (ends.includes(node) ? ends : []));
        const host = hosts.find((each) => linked.includes(each)) ?? hosts[0];
        put(node, host.cluster, spotBeside(host, discs[host.cluster], placed));
      }
    } else {
      const spot = spotForDisc(disc, discs);
      const cluster = discs.push({ ...disc, ...spot, size: 0 }) - 1;
      for (const node of newcomers) put(node, cluster, { x: node.x - disc.x + spot.x, y: node.y - disc.y + spot.y });
    }
  }
  fresh.clusters = discs;
  return true;
}

// Spots ever further from a place.
function* spiral({ x, y }, step) {
  for (let turn = 1; ; turn++) {
    const [away, angle] = [step * Math.sqrt(turn), turn * GOLDEN_ANGLE];
    yield { x: x + away * Math.cos(angle), y: y + away * Math.sin(angle) };
  }
}

// The nearest free spot in the disc or, in a full one, the roomiest.
function spotBeside(host, disc, placed) {
  const others = placed.filter(({ cluster }) => cluster === host.cluster);
  let best = { x: disc.x, y: disc.y, room: 0 };
  for (const spot of spiral(host, NODE_GAP / 2)) {
    if (best.room >= NODE_GAP || distance(spot, host) > 2 * disc.radius) return best;
    if (distance(spot, disc) > disc.radius - NODE_GAP / 2) continue;
    const room = Math.min(...others.map((other) => distance(spot, other)));
    if (room > best.room) best = { ...spot, room };
  }
}

function spotForDisc({ radius }, discs) {
  for (const spot of spiral({ x: 0, y: 0 }, DISC_GAP))
    if (discs.every((other) => distance(spot, other) > radius + other.radius + DISC_GAP)) return spot;
}
