// The implication graph of a conflict: an arrow runs from each literal to those that it helped to force.
/* global escaped */
/* exported graphPicture */

/** @typedef {{literal: number, link: Assigned | null, causes: Vertex[], column: number, x?: number, y?: number}} Vertex Literal 0 is the conflict. */

/**
 * Walks back from the conflict through the current level. Columns count from the conflict, and the literals
 * of the learned clause share one, so that a straight line cuts the graph just after them.
 * @param {Assigned[]} trail @param {number[]} conflict @param {number[]} learned
 */
function layOutGraph(trail, conflict, learned) {
  const start = trail.findLastIndex((link) => link.kind !== "propagate");
  const isCurrent = (link) => start < 0 || link.time >= trail[start].time;
  const links = new Map(trail.map((link) => [link.literal, link]));
  /** @type {Map<number, Vertex>} */
  const vertices = new Map([[0, { literal: 0, link: null, causes: [], column: 0 }]]);
  const explain = (vertex, clause, isWanted) => {
    for (const link of clause.map((literal) => links.get(-literal)).filter((link) => link && isWanted(link))) {
      if (!vertices.has(link.literal)) vertices.set(link.literal, { literal: link.literal, link, causes: [], column: 0 });
      const cause = vertices.get(link.literal);
      cause.column = Math.max(cause.column, vertex.column + 1);
      vertex.causes.push(cause);
    }
  };
  // A learned clause leaves out what is settled for good.
  const matters = (link) => learned.length === 0 || link.level > 0;
  explain(vertices.get(0), conflict, matters);
  let cut = null;
  for (const link of trail.filter(isCurrent).reverse()) {
    if (link.literal === -learned[0]) {
      const onCut = learned.map((literal) => vertices.get(-literal)).filter(Boolean);
      cut = Math.max(...onCut.map((vertex) => vertex.column));
      onCut.forEach((vertex) => (vertex.column = cut));
    }
    if (vertices.has(link.literal)) explain(vertices.get(link.literal), link.reason, cut === null ? matters : isCurrent);
  }
  return { vertices: [...vertices.values()], cut, isCurrent };
}

/** @param {Recording} recording @param {number} time That of the conflict. @param {boolean} showsCut @returns {{viewBox: number[], inside: string}} */
function graphPicture(recording, time, showsCut) {
  const next = recording.steps[time];
  const learned = next?.kind === "learn" ? next.literals : [];
  const { vertices, cut, isCurrent } = layOutGraph(recording.trail(time), recording.steps[time - 1].literals, learned);
  const isOnCut = (vertex) => showsCut && learned.includes(-vertex.literal);
  const label = (vertex) => (vertex.link ? `${recording.name(vertex.literal)} @${vertex.link.level}` : "conflict");
  const boxWidth = 12 + 7.4 * Math.max(...vertices.map((vertex) => label(vertex).length));
  const [pitch, rowHeight, top] = [boxWidth + 34, 27, learned.length > 0 ? 24 : 4];

  const columns = [];
  vertices.forEach((vertex) => (columns[vertex.column] ??= []).push(vertex));
  const used = columns.filter(Boolean);
  const height = Math.max(3, ...used.map((column) => column.length)) * rowHeight;
  used.forEach((column, index) => {
    // Each stands near what it causes. Neighbouring columns are staggered, so that no arrow runs along a row.
    const pull = (vertex) => {
      const effects = vertices.filter((other) => other.causes.includes(vertex));
      return effects.reduce((sum, effect) => sum + effect.y, 0) / Math.max(effects.length, 1);
    };
    column.sort((a, b) => pull(a) - pull(b) || a.link.time - b.link.time);
    const room = height / column.length;
    const stagger = (index % 2 ? 1 : -1) * Math.min((room - rowHeight) / 2, index > 0 ? rowHeight / 2 : 0);
    column.forEach((vertex, row) => Object.assign(vertex, { x: (used.length - 1 - index) * pitch + 4, y: top + (row + 0.5) * room + stagger }));
  });

  const width = used.length * pitch - 26;
  const arrow = (from, to) => {
    const [x1, x2] = [from.x + boxWidth, to.x - 6];
    return `<path class="arrow" d="M${x1} ${from.y}C${x1 + 20} ${from.y} ${x2 - 20} ${to.y} ${x2} ${to.y}"/><path class="tip" d="M${x2 - 1} ${to.y - 4}l7 4-7 4z"/>`;
  };
  const box = (vertex) => {
    const role = !vertex.link ? "conflict" : vertex.link.kind !== "propagate" ? "decision" : isCurrent(vertex.link) ? "implied" : "earlier";
    return `<g class="vertex ${role}${isOnCut(vertex) ? " on-cut" : ""}" data-literal="${vertex.literal}" transform="translate(${vertex.x} ${vertex.y})"><rect y="-10.5" width="${boxWidth}" height="21" rx="5"/><text x="${boxWidth / 2}">${escaped(label(vertex))}</text></g>`;
  };
  const parts = [...vertices.flatMap((vertex) => vertex.causes.map((cause) => arrow(cause, vertex))), ...vertices.map(box)];
  if (showsCut && cut !== null) {
    const x = columns[cut][0].x + boxWidth + 14;
    parts.unshift(`<rect class="conflict-side" x="${x}" width="${width - x}" height="${top + height + 4}"/>`);
    parts.push(`<path class="cut" d="M${x} 0V${top + height + 4}"/><text class="side" x="${x - 8}" y="11" text-anchor="end">learned</text><text class="side" x="${x + 8}" y="11">conflict side</text>`);
  }
  return { viewBox: [0, 0, width, top + height + 4], inside: parts.join("") };
}
