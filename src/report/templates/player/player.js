// Replays recorded events. It knows what each kind of event does to the picture, and does no searching itself.
/* global Groups, MARKS, Recording, countUpTo, marksOf, setAddress, showCard, treeWidth */

const data = JSON.parse(document.getElementById("data").textContent);
data.groups = new Groups(data.n, data.width, data.rules);
const recordings = data.runs.map((run) => new Recording(run, data.events));
const cards = document.querySelectorAll(".run");
const control = (id) => document.getElementById(id);
const end = Math.max(...recordings.map((recording) => recording.stops.length - 1));
const stepsOf = (kind) => recordings.flatMap((recording) => (recording.times[kind] ?? []).map((time) => countUpTo(recording.stops, time) - 1)).sort((a, b) => a - b);
const [solutionSteps, conflictSteps] = ["solution", "conflict"].map(stepsOf);
let clock = 0;
/** If a run of propagation is expanded, the event that is shown, counted from 1. Otherwise 0. */
let inner = 0;
/** While playing: the last frame's time, and the part of a step that is still owed. */
let playing = null;


/** The number of events in a recording's step. @param {Recording} recording @param {number} step */
function foldAt({ stops }, step) {
  return step > 0 && step < stops.length ? stops[step] - stops[step - 1] : 0;
}

function longestFold() {
  return Math.max(...recordings.map((recording) => foldAt(recording, clock)));
}

/** @param {number} step @param {number} [part] */
function goTo(step, part = 0) {
  clock = Math.max(0, Math.min(end, step));
  inner = longestFold() > 1 ? Math.max(0, Math.min(longestFold(), part)) : 0;
  if (clock === end) playing = null;
  const moments = recordings.map((recording) => {
    const [last, fold] = [recording.stops[Math.min(clock, recording.stops.length - 1)], foldAt(recording, clock)];
    const time = inner > 0 ? last - fold + Math.min(inner, fold) : last;
    const isBehind = clock >= recording.stops.length - 1 && recordings.length > 1;
    return { time, since: inner > 0 || fold === 0 ? time - 1 : time - fold, fold, isOpen: inner > 0, isBehind };
  });
  const trees = recordings.map((recording, index) => [recording, moments[index].time]).filter(([{ style }]) => style === "tree" || style === "solver");
  const scale = { columns: Math.max(...trees.map(([recording, time]) => treeWidth(recording, time))), levels: Math.max(1, ...trees.map(([{ depth }]) => depth)) };
  recordings.forEach((recording, index) => {
    cards[index].querySelector(".sentence").setAttribute("aria-live", playing ? "off" : "polite");
    showCard(cards[index], data, recording, { ...moments[index], scale });
  });

  const address = `${clock}${inner > 0 ? `.${inner}` : ""}`;
  control("scrub").value = clock;
  control("position").textContent = `step ${address} of ${end}`;
  control("play").textContent = playing ? "Pause" : "Play";
  const usable = { first: clock > 0, back: clock > 0, forward: clock < end, last: clock < end, previous: solutionSteps[0] < clock, solution: solutionSteps.at(-1) > clock, conflict: conflictSteps.at(-1) > clock };
  for (const [id, isUsable] of Object.entries(usable)) control(id).setAttribute("aria-disabled", !isUsable);
  setAddress(address === "0" ? "" : `#${address}`);
}

/** @param {number} step @param {number} [part] */
function pauseAt(step, part) {
  playing = null;
  goTo(step, part);
}

/** A link such as trace.html#120 opens at that step, and #120.3 inside it. */
function goToAddress() {
  const [step, part] = location.hash.slice(1).split(".").map((number) => Number.parseInt(number, 10) || 0);
  pauseAt(step, part);
}

function togglePlay() {
  if (playing) return pauseAt(clock);
  const session = (playing = { last: performance.now(), owed: 1 });
  goTo(clock === end ? 0 : clock);
  requestAnimationFrame(function frame(now) {
    if (playing !== session) return;
    session.owed += (Math.min(Math.max(now - session.last, 0), 250) / 1000) * Number(control("speed").value);
    session.last = now;
    if (session.owed >= 1) goTo(clock + Math.floor(session.owed));
    session.owed %= 1;
    requestAnimationFrame(frame);
  });
}

const toggleFold = () => pauseAt(clock, inner > 0 ? 0 : 1);
const actions = {
  first: () => pauseAt(0),
  back: () => (inner > 1 ? pauseAt(clock, inner - 1) : pauseAt(clock - 1)),
  play: togglePlay,
  forward: () => (inner > 0 && inner < longestFold() ? pauseAt(clock, inner + 1) : pauseAt(clock + 1)),
  previous: () => pauseAt(solutionSteps.findLast((step) => step < clock) ?? clock),
  solution: () => pauseAt(solutionSteps.find((step) => step > clock) ?? clock),
  conflict: () => pauseAt(conflictSteps.find((step) => step > clock) ?? clock),
  last: () => pauseAt(end),
};
const keys = {
  Home: actions.first,
  ArrowLeft: actions.back,
  " ": actions.play,
  ArrowRight: actions.forward,
  n: actions.solution,
  p: actions.previous,
  c: actions.conflict,
  o: toggleFold,
  End: actions.last,
  PageUp: () => pauseAt(clock - 50),
  PageDown: () => pauseAt(clock + 50),
};

for (const [id, action] of Object.entries(actions)) control(id).addEventListener("click", action);
cards.forEach((card, index) => {
  card.querySelector(".open").addEventListener("click", toggleFold);
  card.querySelector(".lists").addEventListener("click", (event) => {
    const [time, { stops }] = [Number(event.target.dataset.time), recordings[index]];
    if (!time) return;
    event.preventDefault();
    const step = countUpTo(stops, time - 1);
    pauseAt(step, time - stops[step - 1]);
  });
});
control("conflict").hidden = conflictSteps.length === 0;
control("scrub").max = end;
control("scrub").addEventListener("input", (event) => pauseAt(Number(event.target.value)));
const actionOf = (key) => keys[key] ?? keys[key.toLowerCase()];
// These keys drive the player whichever control has the focus. Enter presses a button.
document.addEventListener("keydown", (event) => {
  if (!actionOf(event.key) || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  actionOf(event.key)();
});
// Firefox presses a button when Space is released.
document.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
// The playground shows the player in a frame, and passes its keys on.
window.addEventListener("message", ({ source, data: message }) => source === parent && typeof message?.key === "string" && actionOf(message.key)?.());
window.addEventListener("hashchange", goToAddress);
window.addEventListener("resize", () => goTo(clock, inner));
window.matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => goTo(clock, inner));

const used = new Set(recordings.flatMap((recording) => marksOf(data, recording)));
const key = ([, { says, draw }]) => `<li><svg viewBox="0 0 100 100" aria-hidden="true"><rect width="100" height="100" fill="#fffaf0"/>${draw(data.outline).replace(' class="queen"', "")}</svg>${says.replace("queen", data.piece)}</li>`;
control("legend").innerHTML = Object.entries(MARKS).filter(([name]) => used.has(name)).map(key).join("");
goToAddress();
