// Draws a map that the server has laid out, and keeps the camera. It knows nothing of the page around the canvas.

const LINK_DASHES = { similar: [], tag: [1.5, 3.5], version: [5, 3] };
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

  constructor(canvas) {
    this.canvas = canvas;
    new ResizeObserver(() => this.redraw()).observe(canvas);
    darkTheme.addEventListener("change", () => this.redraw());
  }

  isShown = (node) => !this.hiddenClusters.has(node.cluster);

  onScreen({ x, y }) {
    const { camera, canvas } = this;
    return [
      (x - camera.x) * camera.scale + canvas.clientWidth / 2,
      (y - camera.y) * camera.scale + canvas.clientHeight / 2,
    ];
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

  zoom(factor, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
    const [dx, dy] = [x - this.canvas.clientWidth / 2, y - this.canvas.clientHeight / 2];
    this.pan(-dx, -dy);
    this.camera.scale = Math.min(Math.max(this.camera.scale * factor, 0.05), 12);
    this.pan(dx, dy);
  }

  fit() {
    const discs = this.graph.clusters.filter((_, index) => !this.hiddenClusters.has(index));
    if (!discs.length) return this.redraw();
    const span = (axis) => [
      Math.min(...discs.map((disc) => disc[axis] - disc.radius)),
      Math.max(...discs.map((disc) => disc[axis] + disc.radius)),
    ];
    const [[left, right], [top, bottom]] = [span("x"), span("y")];
    const scale = Math.min(
      (this.canvas.clientWidth - 30) / (right - left),
      (this.canvas.clientHeight - 60) / (bottom - top),
      2.5,
    );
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
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const pen = canvas.getContext("2d");
    const style = getComputedStyle(canvas);
    const colour = (name) => style.getPropertyValue(`--${name}`);
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.#drawDiscs(pen);
    this.#drawLinks(pen, colour);
    this.#drawNodes(pen, colour);
    this.#drawLabels(pen, colour, style.fontFamily);
  }

  #isLit = (node) => !this.matches || this.matches.has(node.id);

  #isInView(place, margin = 20) {
    const [x, y] = this.onScreen(place);
    return x > -margin && y > -margin && x < this.canvas.clientWidth + margin && y < this.canvas.clientHeight + margin;
  }

  get #nodeRadius() {
    return Math.min(Math.max(4.5 * this.camera.scale, 1.8), 7);
  }

  #drawDiscs(pen) {
    this.graph.clusters.forEach((disc, index) => {
      if (this.hiddenClusters.has(index)) return;
      pen.beginPath();
      pen.arc(...this.onScreen(disc), disc.radius * this.camera.scale, 0, 2 * Math.PI);
      pen.fillStyle = clusterColour(index, 0.07);
      pen.strokeStyle = clusterColour(index, 0.4);
      pen.fill();
      pen.stroke();
    });
  }

  // Links between clusters would veil the picture, so only those of the fact in hand are drawn on a large map.
  #drawLinks(pen, colour) {
    const inHand = [this.chosen, this.hovered];
    const isSmall = this.graph.nodes.length < 300;
    for (const { kind, ends } of this.graph.links) {
      const [one, other] = ends;
      const isInHand = inHand.includes(one) || inHand.includes(other);
      if (!ends.every(this.isShown) || !(isInHand || isSmall || one.cluster === other.cluster)) continue;
      if (!this.#isInView(one) && !this.#isInView(other)) continue;
      pen.globalAlpha = isInHand ? 1 : ends.every(this.#isLit) ? 0.45 : 0.08;
      pen.strokeStyle = colour(kind === "version" ? "warn" : isInHand ? "ink" : "control-line");
      pen.setLineDash(LINK_DASHES[kind]);
      pen.beginPath();
      pen.moveTo(...this.onScreen(one));
      pen.lineTo(...this.onScreen(other));
      pen.stroke();
    }
    pen.setLineDash([]);
  }

  #drawNodes(pen, colour) {
    const fills = this.graph.clusters.map((_, index) => clusterColour(index));
    for (const node of this.graph.nodes) {
      if (!this.isShown(node) || !this.#isInView(node)) continue;
      const [x, y] = this.onScreen(node);
      const isInHand = node === this.chosen || node === this.hovered;
      const radius = this.#nodeRadius + (isInHand || this.matches?.has(node.id) ? 2 : 0);
      pen.globalAlpha = this.#isLit(node) || isInHand ? 1 : 0.13;
      pen.beginPath();
      if (node.kind === "procedure") {
        for (const [dx, dy] of [
          [0, -1],
          [1, 0],
          [0, 1],
          [-1, 0],
        ])
          pen.lineTo(x + 1.5 * radius * dx, y + 1.5 * radius * dy);
        pen.closePath();
      } else pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fillStyle = node.is_replaced ? colour("surface") : fills[node.cluster];
      pen.strokeStyle = isInHand ? colour("ink") : fills[node.cluster];
      pen.fill();
      if (isInHand || node.is_replaced) pen.stroke();
    }
    pen.globalAlpha = 1;
  }

  // The most telling first; one that would cover another is left out.
  #drawLabels(pen, colour, font) {
    const taken = [];
    const write = (text, x, y, weight, ink) => {
      pen.font = `${weight} 12px ${font}`;
      const half = pen.measureText(text).width / 2 + 4;
      x = Math.min(Math.max(x, half), this.canvas.clientWidth - half);
      if (taken.some((box) => Math.abs(box.x - x) < box.half + half && Math.abs(box.y - y) < 15)) return;
      taken.push({ x, y, half });
      pen.fillStyle = colour(ink);
      pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
    };
    const writeNode = (node, length, weight, ink) => {
      const [x, y] = this.onScreen(node);
      const letters = [...node.text];
      write(
        letters.slice(0, length).join("") + (letters.length > length ? "…" : ""),
        x,
        y + this.#nodeRadius + 14,
        weight,
        ink,
      );
    };
    Object.assign(pen, { textAlign: "center", lineWidth: 3.5, lineJoin: "round", strokeStyle: colour("surface") });
    for (const node of [this.hovered, this.chosen])
      if (node && this.isShown(node) && this.#isInView(node)) writeNode(node, 55, 600, "ink");
    this.graph.clusters.forEach((disc, index) => {
      const top = { x: disc.x, y: disc.y - disc.radius };
      if (!this.hiddenClusters.has(index) && this.#isInView(top)) write(disc.name, ...this.onScreen(top), 650, "ink");
    });
    if (this.camera.scale < 1.3 && !this.matches) return;
    const lit = this.graph.nodes.filter((node) => this.isShown(node) && this.#isLit(node) && this.#isInView(node, 0));
    for (const node of lit.slice(0, this.camera.scale < 1.3 ? 8 : 120)) writeNode(node, 26, 400, "muted");
  }
}
