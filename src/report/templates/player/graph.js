// The implication graph of a conflict: an arrow runs from each literal to those that it helped to force.
/* global escaped */
/* exported graphPicture */

/** @typedef {{literal: number, link: Assigned | null, causes: Vertex[], column: number, isFar?: boolean}} Vertex Literal 0 is the conflict. */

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
  // A learned clause leaves out the literals of level 0.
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
  // A long way from the decision to the cut would leave no room for the rest, so one dashed arrow stands for it.
  const [before, decision] = [[...vertices.values()].filter(({ column }) => cut !== null && column > cut), vertices.get(trail[start]?.literal)];
  if (before.includes(decision) && decision.column > cut + 2) {
    before.filter((vertex) => vertex !== decision).forEach(({ literal }) => vertices.delete(literal));
    [vertices.get(-learned[0]).causes, decision.column, decision.isFar] = [[decision], cut + 1, true];
  }
  return { vertices: [...vertices.values()], cut, isCurrent };
}

const [LINE, GAP, LETTER] = [16, 30, 7];

/** An arrow that passes a column gets its own lane there, so that no box hides it. @param {object[]} columns */
function addLanes(columns) {
  const boxOf = new Map(columns.flat().flatMap((box) => box.members.map((vertex) => [vertex, box])));
  columns.forEach((column, index) => {
    for (const box of column) {
      const [effects, source] = [box.effects.map((effect) => boxOf.get(effect)), box];
      let from = box;
      for (let next = index - 1; next >= 0; next--) {
        from.targets = effects.filter((effect) => columns[next].includes(effect));
        if (!effects.some((effect) => effect.column < columns[next][0].column)) break;
        const lane = { members: [], source, targets: [], width: 0, height: 0 };
        from.targets.push(lane);
        columns[next].push((from = lane));
      }
    }
  });
}

/**
 * A box for each literal of the current level. Earlier literals with the same effect share a box, with `abreast` on each line.
 * @param {Vertex[]} vertices @param {(vertex: Vertex) => boolean} isEarlier @param {(vertex: Vertex) => string} label @param {number} abreast
 */
function boxesOf(vertices, isEarlier, label, abreast) {
  const boxes = new Map();
  for (const vertex of vertices) {
    const effects = vertices.filter((other) => other.causes.includes(vertex));
    const key = isEarlier(vertex) ? `${vertex.column} ${effects.map(({ literal }) => literal)}` : vertex.literal;
    if (!boxes.has(key)) boxes.set(key, { members: [], effects, targets: [], column: vertex.column });
    boxes.get(key).members.push(vertex);
  }
  const columns = [];
  for (const box of boxes.values()) {
    box.members.sort((a, b) => Math.abs(a.literal) - Math.abs(b.literal));
    box.lines = Array.from({ length: Math.ceil(box.members.length / abreast) }, (_, line) => box.members.slice(line * abreast, (line + 1) * abreast).map(label).join(" "));
    [box.width, box.height] = [10 + LETTER * Math.max(...box.lines.map((line) => line.length)), 5 + LINE * box.lines.length];
    (columns[box.column] ??= []).push(box);
  }
  addLanes(columns.filter(Boolean));
  const used = columns.filter(Boolean).map((own) => ({ boxes: own, width: Math.max(...own.map((box) => box.width)), height: own.reduce((sum, box) => sum + box.height + 6, 0) }));
  return { used, width: used.reduce((sum, column) => sum + column.width + GAP, 8 - GAP), height: Math.max(...used.map((column) => column.height)) };
}

/**
 * @param {Recording} recording @param {number} time The time of the conflict. @param {boolean} showsCut
 * @param {number} aspect The height of the room for it, over its width. @returns {{viewBox: number[], inside: string}}
 */
function graphPicture(recording, time, showsCut, aspect) {
  const next = recording.steps[time];
  const learned = next?.kind === "learn" ? next.literals : [];
  const { vertices, cut, isCurrent } = layOutGraph(recording.trail(time), recording.steps[time - 1].literals, learned);
  const isEarlier = (vertex) => vertex.link !== null && !isCurrent(vertex.link);
  const label = (vertex) => (vertex.link ? `${recording.name(vertex.literal).replace("not ", "¬")}@${vertex.link.level}` : "conflict");
  const top = learned.length > 0 ? 22 : 0;
  const shrinking = ({ width, height }) => Math.max(width, (height + top) / aspect);
  const layout = [1, 2, 3, 4].map((abreast) => boxesOf(vertices, isEarlier, label, abreast)).reduce((a, b) => (shrinking(b) < shrinking(a) ? b : a));
  const { used, width } = layout;
  const height = Math.max(layout.height, Math.min(width * aspect - top, 2 * layout.height));

  let right = width - 4;
  for (const column of used) {
    // Place each box near the literal that it causes.
    const pull = (box) => box.targets.reduce((sum, target) => sum + target.y, 0) / Math.max(box.targets.length, 1);
    const spare = (height - column.height) / column.boxes.length;
    let y = top + spare / 2;
    for (const box of column.boxes.sort((a, b) => pull(a) - pull(b))) {
      Object.assign(box, { left: right - column.width, right, x: right - box.width, y: y + 3 + box.height / 2 });
      y += box.height + 6 + spare;
    }
    right -= column.width + GAP;
  }

  // An arrow bends only between two columns.
  const arrow = (from, to) => {
    const [end, middle] = [to.left - 6, (from.right + to.left - 6) / 2];
    const path = `M${from.right} ${from.y}C${middle} ${from.y} ${middle} ${to.y} ${end} ${to.y}H${to.source ? to.right : to.x - 6}`;
    const tip = to.source ? "" : `<path class="tip" d="M${to.x - 7} ${to.y - 4}l7 4-7 4z"/>`;
    return `<path class="arrow${(from.source ?? from).members[0].isFar ? " far" : ""}" d="${path}"/>${tip}`;
  };
  const drawn = (box) => {
    const [first] = box.members;
    const role = !first.link ? "conflict" : isEarlier(first) ? "earlier" : first.link.kind === "propagate" ? "implied" : "decision";
    const lines = box.lines.map((line, index) => `<text x="${box.width / 2}" y="${2.5 + LINE * (index + 0.5)}">${escaped(line)}</text>`);
    const onCut = showsCut && learned.includes(-first.literal) ? " on-cut" : "";
    return `<g class="vertex ${role}${onCut}" data-literals="${box.members.map(({ literal }) => literal)}" transform="translate(${box.x} ${box.y - box.height / 2})"><rect width="${box.width}" height="${box.height}" rx="5"/>${lines.join("")}</g>`;
  };
  const boxes = used.flatMap((column) => column.boxes);
  const parts = [...boxes.flatMap((box) => box.targets.map((target) => arrow(box, target))), ...boxes.filter((box) => !box.source).map(drawn)];
  if (showsCut && cut !== null) {
    const last = boxes.find((box) => box.column === cut);
    const x = last.x + last.width + 12;
    parts.unshift(`<rect class="conflict-side" x="${x}" width="${width - x}" height="${top + height}"/>`);
    parts.push(`<path class="cut" d="M${x} 0V${top + height}"/><text class="side" x="${x - 8}" y="11" text-anchor="end">learned</text><text class="side" x="${x + 8}" y="11">conflict side</text>`);
  }
  return { viewBox: [0, 0, width, top + height], inside: parts.join("") };
}
