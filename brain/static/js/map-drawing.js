// Draws a map that the server has laid out, and keeps the camera. It knows nothing of the page around the canvas.

const LINK_DASHES = { similar: [], tag: [1.5, 3.5], version: [5, 3] };
// Below this scale, links within clusters are a blur and the gaps between discs have no room for names.
const FAR = 0.6;
const LINE_HEIGHT = 14;
const MOST_LABELLED = 300;
const darkTheme = matchMedia("(prefers-color-scheme: dark)");

// The golden angle keeps the colours of any number of clusters apart.
const clusterColour = (index, alpha = 1) =>
  `oklch(${darkTheme.matches ? 0.76 : 0.58} 0.12 ${175 + 137.5 * index} / ${alpha})`;

class MapDrawing {
  graph = { nodes: [], links: [], clusters: [] };
  camera = { x: 0, y: 0, scale: 1 };
  hiddenClusters = new Set();
  matches = null;
  chosen = null;
  hovered = null;
  #frame = 0;
  // Kept, since asking the canvas once for every node and link would cost more than drawing them.
  #width = 0;
  #height = 0;

  constructor(canvas) {
    this.canvas = canvas;
    this.#measure();
    new ResizeObserver(() => this.#measure()).observe(canvas);
    darkTheme.addEventListener("change", () => this.redraw());
  }

  #measure() {
    [this.#width, this.#height] = [this.canvas.clientWidth, this.canvas.clientHeight];
    this.redraw();
  }

  isShown = (node) => !this.hiddenClusters.has(node.cluster);

  // With its index. An update can leave a cluster empty.
  get #discs() {
    return [...this.graph.clusters.entries()].filter(([index, { size }]) => size && !this.hiddenClusters.has(index));
  }

  onScreen({ x, y }) {
    const { camera } = this;
    return [(x - camera.x) * camera.scale + this.#width / 2, (y - camera.y) * camera.scale + this.#height / 2];
  }

  nodeAt(x, y, reach) {
    let nearest = null;
    for (const node of this.graph.nodes.filter(this.isShown)) {
      const [nodeX, nodeY] = this.onScreen(node);
      const distance = Math.hypot(nodeX - x, nodeY - y);
      if (distance < reach) [nearest, reach] = [node, distance];
    }
    return nearest;
  }

  pan(dx, dy) {
    this.camera.x -= dx / this.camera.scale;
    this.camera.y -= dy / this.camera.scale;
    this.redraw();
  }

  zoom(factor, x = this.#width / 2, y = this.#height / 2) {
    const [dx, dy] = [x - this.#width / 2, y - this.#height / 2];
    this.pan(-dx, -dy);
    this.camera.scale = Math.min(Math.max(this.camera.scale * factor, 0.05), 12);
    this.pan(dx, dy);
  }

  fit() {
    const discs = this.#discs.map(([, disc]) => disc);
    if (!discs.length) return this.redraw();
    const span = (axis) => [
      Math.min(...discs.map((disc) => disc[axis] - disc.radius)),
      Math.max(...discs.map((disc) => disc[axis] + disc.radius)),
    ];
    const [[left, right], [top, bottom]] = [span("x"), span("y")];
    const scale = Math.min((this.#width - 30) / (right - left), (this.#height - 60) / (bottom - top), 2.5);
    this.camera = { x: (left + right) / 2, y: (top + bottom) / 2, scale };
    this.redraw();
  }

  redraw() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.draw();
    });
  }

  draw() {
    const { canvas } = this;
    const [width, height] = [this.#width, this.#height].map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const pen = canvas.getContext("2d");
    const style = getComputedStyle(canvas);
    const colour = (name) => style.getPropertyValue(`--${name}`);
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.#drawDiscs(pen);
    this.#drawLinks(pen, colour);
    this.#drawNodes(pen, colour);
    this.#drawLabels(pen, colour, style.fontFamily);
  }

  #isLit = (node) => !this.matches || this.matches.has(node.id);

  #isInView(place, margin = 20) {
    const [x, y] = this.onScreen(place);
    return x > -margin && y > -margin && x < this.#width + margin && y < this.#height + margin;
  }

  get #nodeRadius() {
    return Math.min(Math.max(4.5 * this.camera.scale, 1.2), 7);
  }

  #isInHand = (node) => node === this.chosen || node === this.hovered;

  #drawDiscs(pen) {
    for (const [index, disc] of this.#discs) {
      pen.beginPath();
      pen.arc(...this.onScreen(disc), disc.radius * this.camera.scale, 0, 2 * Math.PI);
      pen.fillStyle = clusterColour(index, 0.07);
      pen.strokeStyle = clusterColour(index, 0.4);
      pen.fill();
      pen.stroke();
    }
  }

  // Links between clusters would veil a large map, so there they are drawn only for the fact in hand.
  #drawLinks(pen, colour) {
    const isSmall = this.graph.nodes.length < 300;
    const strokes = new Map(); // one path for each look, since a stroke for each link is slow
    for (const { kind, ends } of this.graph.links) {
      const [one, other] = ends;
      const [isInHand, isWithin] = [ends.some(this.#isInHand), one.cluster === other.cluster];
      if (!ends.every(this.isShown) || !(isInHand || isSmall || (isWithin && this.camera.scale >= FAR))) continue;
      if (!this.#isInView(one) && !this.#isInView(other)) continue;
      const alpha = isInHand ? 1 : !ends.every(this.#isLit) ? 0.08 : isWithin ? 0.45 : 0.22;
      const look = kind + alpha;
      if (!strokes.has(look)) strokes.set(look, { kind, alpha, path: new Path2D() });
      strokes.get(look).path.moveTo(...this.onScreen(one));
      strokes.get(look).path.lineTo(...this.onScreen(other));
    }
    pen.save();
    for (const { kind, alpha, path } of strokes.values()) {
      pen.globalAlpha = alpha;
      pen.lineWidth = alpha === 1 ? 1.25 : 1 / devicePixelRatio; // a hairline is far cheaper than a wider one
      pen.strokeStyle = colour(kind === "version" ? "warn" : alpha === 1 ? "ink" : "control-line");
      pen.setLineDash(LINK_DASHES[kind]);
      pen.stroke(path);
    }
    pen.restore();
  }

  // Cluster by cluster, since changing the colour is the slow part.
  #drawNodes(pen, colour) {
    const inView = this.graph.nodes.filter((node) => this.#isInView(node));
    const byCluster = Map.groupBy(inView, (node) => node.cluster);
    for (const [index] of this.#discs) {
      pen.fillStyle = pen.strokeStyle = clusterColour(index);
      for (const node of byCluster.get(index) ?? []) {
        pen.globalAlpha = this.#isLit(node) || this.#isInHand(node) ? 1 : 0.13;
        this.#trace(pen, node, this.matches?.has(node.id) ? 2 : 0);
        node.is_replaced ? pen.stroke() : pen.fill();
      }
    }
    Object.assign(pen, { globalAlpha: 1, lineWidth: 1.5 });
    for (const node of inView.filter((node) => this.isShown(node) && (node.isNew || this.#isInHand(node)))) {
      pen.strokeStyle = colour(this.#isInHand(node) ? "ink" : "accent");
      this.#trace(pen, node, 4);
      pen.stroke();
    }
  }

  #trace(pen, node, larger) {
    const [[x, y], radius] = [this.onScreen(node), this.#nodeRadius + larger];
    pen.beginPath();
    if (node.kind !== "procedure") return pen.arc(x, y, radius, 0, 2 * Math.PI);
    for (const turn of [0, 0.5, 1, 1.5].map((half) => half * Math.PI))
      pen.lineTo(x + 1.4 * radius * Math.cos(turn), y + 1.4 * radius * Math.sin(turn));
    pen.closePath();
  }

  // The most telling first; one that would cover another, or a fact, is left out.
  #drawLabels(pen, colour, font) {
    const taken = [];
    const { scale } = this.camera;
    const write = (lines, x, y) => {
      const half = Math.max(...lines.map((line) => pen.measureText(line).width)) / 2 + 2;
      const rise = (lines.length * LINE_HEIGHT) / 2;
      x = Math.min(Math.max(x, half), this.#width - half);
      if (taken.some((box) => Math.abs(box.x - x) < box.half + half && Math.abs(box.y - y) < box.rise + rise))
        return false;
      taken.push({ x, y, half, rise });
      lines.forEach((line, row) => {
        const place = [x, y - rise + (row + 0.5) * LINE_HEIGHT];
        pen.strokeText(line, ...place);
        pen.fillText(line, ...place);
      });
      return true;
    };
    const writeNode = (node, length) => {
      const [x, y] = this.onScreen(node);
      const [lines, away] = [[shortened(node.text, length)], this.#nodeRadius + 12];
      write(lines, x, y + away) || write(lines, x, y - away);
    };
    const use = (style, ink) => Object.assign(pen, { font: `${style} ${font}`, fillStyle: colour(ink) });
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
    Object.assign(pen, { lineWidth: 3.5, strokeStyle: colour("surface") });
    const inView = this.graph.nodes.filter((node) => this.isShown(node) && this.#isInView(node, 0));
    use("600 12px", "ink");
    for (const node of inView.filter(this.#isInHand)) writeNode(node, this.#width < 500 ? 45 : 70);
    use(`650 ${this.#width < 500 ? 11 : 12}px`, "ink");
    for (const [, disc] of this.#discs) {
      const [[x, y], radius] = [this.onScreen(disc), disc.radius * scale];
      if (!this.#isInView(disc, radius / 2)) continue;
      const lines = disc.name.split(/[,:] /, 2).map((line) => shortened(line, 18));
      if (scale < FAR) write(lines, x, y) || write(lines.slice(0, 1), x, y);
      else {
        const top = Math.max(y - radius - 7, 12); // it stays in sight for as long as its disc does
        write([shortened(disc.name, 32)], x, top) || write(lines, x, top + LINE_HEIGHT);
      }
    }
    use("400 12px", "muted");
    const lit = inView.filter(this.#isLit);
    if (scale < 1.3 && !this.matches && lit.length > 30) return;
    if (lit.length > MOST_LABELLED) return;
    for (const [x, y] of lit.map((node) => this.onScreen(node)))
      taken.push({ x, y, half: this.#nodeRadius, rise: this.#nodeRadius / 2 });
    for (const node of lit.filter((node) => !this.#isInHand(node)))
      writeNode(node, scale < 1.3 ? 18 : scale < 4 ? 26 : 48);
  }
}

function shortened(text, length) {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length).join("").trimEnd()}…` : text;
}
