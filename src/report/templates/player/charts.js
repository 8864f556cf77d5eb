// The search tree, and the curves of local search and of a count by layers.
/* global countUpTo */
/* exported drawTree, drawCurve, treeWidth */

/** A cleared canvas, and the page's colours. @param {HTMLCanvasElement} canvas */
function easel(canvas) {
  const [width, height, density] = [canvas.clientWidth, canvas.clientHeight, window.devicePixelRatio];
  [canvas.width, canvas.height] = [width * density, height * density];
  const pen = canvas.getContext("2d");
  pen.scale(density, density);
  const style = getComputedStyle(canvas);
  pen.font = `${0.85 * Number.parseFloat(style.fontSize)}px ${style.fontFamily}`;
  return { pen, width, height, colour: (name) => style.getPropertyValue(name) };
}

/** The number of columns that the tree has by then. @param {Recording} recording @param {number} time */
function treeWidth(recording, time) {
  return recording.nodes[countUpTo(recording.births, time) - 1].leaf;
}

/** @param {HTMLCanvasElement} canvas @param {Recording} recording @param {number} time @param {{columns: number, levels: number}} scale The same for all trees. */
function drawTree(canvas, recording, time, { columns, levels }) {
  const { pen, width, height, colour } = easel(canvas);
  const nodes = recording.nodes.slice(0, countUpTo(recording.births, time));
  const gap = (width - 24) / Math.max(columns, 9);
  canvas.dataset.columns = columns;
  const x = (node) => 12 + node.leaf * gap;
  const y = (node) => 12 + (node.depth * (height - 24)) / levels;
  const stroke = (some, name, thickness) => {
    pen.beginPath();
    for (const node of some.filter((node) => node.parent)) {
      const fork = (y(node.parent) + y(node)) / 2;
      pen.moveTo(x(node.parent), y(node.parent));
      pen.lineTo(x(node.parent), fork);
      pen.lineTo(x(node), fork);
      pen.lineTo(x(node), y(node));
    }
    [pen.strokeStyle, pen.lineWidth] = [colour(name), thickness];
    pen.stroke();
  };
  const dot = (node, radius, name) => {
    pen.beginPath();
    pen.arc(x(node), y(node), Math.max(radius, 0), 0, 2 * Math.PI);
    pen.fillStyle = colour(name);
    pen.fill();
  };

  stroke(nodes, "--soft", Math.min(1.5, Math.max(gap / 2, 0.35)));
  if (gap >= 5) nodes.forEach((node) => dot(node, Math.min(gap / 3, 4, height / levels / 3), "--soft"));
  const path = [];
  for (let node = recording.nodeAt[time]; node; node = node.parent) path.push(node);
  stroke(path, "--accent", 4);
  path.forEach((node) => dot(node, Math.min(6, height / levels / 3), "--accent"));
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [colour("--good"), colour("--card"), 1];
  for (const node of nodes.filter((node) => node.solvedAt <= time)) {
    const diamond = new Path2D(`M${x(node)} ${y(node) - 10}l9 10-9 10-9-10z`);
    pen.fill(diamond);
    pen.stroke(diamond);
  }
}

/** @param {HTMLCanvasElement} canvas @param {number[]} values At the start, and after each step so far. @param {string} unit What the steps are. */
function drawCurve(canvas, values, unit) {
  const { pen, width, height, colour } = easel(canvas);
  const [most, steps] = [values.reduce((a, b) => Math.max(a, b), 1), Math.max(values.length - 1, 10)];
  const [left, bottom] = [48, height - 24];
  const x = (step) => left + (step * (width - left - 12)) / steps;
  const y = (value) => bottom - (value * (bottom - 12)) / most;
  [pen.strokeStyle, pen.fillStyle, pen.lineWidth] = [colour("--soft"), colour("--soft"), 1];
  pen.stroke(new Path2D(`M${left} 6V${bottom}H${width - 6}`));
  [pen.textAlign, pen.textBaseline] = ["right", "middle"];
  for (const value of new Set([0, Math.floor(most / 2), most])) pen.fillText(value, left - 8, y(value));
  pen.fillText(`${steps} ${unit}`, width - 6, height - 10);
  if (values.length === 0) return;
  [pen.strokeStyle, pen.fillStyle, pen.lineWidth, pen.lineJoin] = [colour("--accent"), colour("--accent"), steps > 400 ? 1 : 2.5, "round"];
  pen.stroke(new Path2D(values.map((value, step) => `${step ? "L" : "M"}${x(step)} ${y(value)}`).join("")));
  pen.beginPath();
  pen.arc(x(values.length - 1), y(values.at(-1)), 5, 0, 2 * Math.PI);
  pen.fill();
}
