// The controls that choose or edit the rules, and the list in which each rule shows its groups on the board.
/* global board, byId, counted, download, element, puzzle, sentence, typingStroke */
/* exported rulesEditor */

/** @param {{name: string, summary: string, text: string}[]} builtIn */
function rulesEditor(builtIn) {
  const form = byId("rules");
  const { rules, stars, pieces, toml } = form.elements;
  let hint = "";
  /** @type {{line: number, words: string} | null} */
  let mistake = null;

  /** @param {boolean} isOpen */
  function open(isOpen) {
    byId("edit-rules").ariaExpanded = isOpen;
    byId("editor").hidden = !isOpen;
  }

  /** Splits the groups into sets whose groups share no square, so that each set can be drawn at once. @param {number[][]} groups */
  function layers(groups) {
    // A board full of leaps or windows would show nothing of their shape.
    const [all, most] = [[], groups.length > 4 * Math.max(board.n, board.width) ? 3 : Infinity];
    groups.forEach((members, index) => {
      const layer = all.find((own) => own.groups.length < most && !members.some((member) => own.taken.has(member))) ?? all[all.push({ taken: new Set(), groups: [] }) - 1];
      members.forEach((member) => layer.taken.add(member));
      layer.groups.push([index + 1, members]);
    });
    return all.map((layer) => layer.groups);
  }

  /** @param {Rule | null} rule @param {number} [turn] */
  function point(rule, turn = 0) {
    const all = rule ? (rule.layers ??= layers(rule.groups)) : [];
    const shown = all[turn % all.length] ?? [];
    const more = all.length > 1 ? `, ${shown.length} shown; press for others` : "";
    board.showGroups(shown);
    byId("groups").textContent = rule ? `${sentence(rule.words)} ${counted(rule.groups.length, "group")}${more}.` : hint;
  }

  /** @param {Rule} rule */
  function chip(rule) {
    // A finger cannot hover, so its first press shows the first set of groups.
    let turn = null;
    const [enter, leave] = [() => point(rule, (turn ??= 0)), () => point((turn = null))];
    const byMouse = (action) => (event) => event.pointerType === "mouse" && action();
    const press = () => point(rule, (turn = turn === null ? 0 : turn + 1));
    const onfocus = ({ target }) => target.matches(":focus-visible") && enter();
    return element("button", { onpointerenter: byMouse(enter), onpointerleave: byMouse(leave), onfocus, onblur: leave, onclick: press }, rule.name);
  }

  /** Typing in built-in rules makes a new set, so it never replaces rules that the user typed before. @param {InputEvent} event */
  function edit(event) {
    const { own, rules: name } = puzzle.state;
    puzzle.change(Object.hasOwn(own, name) ? { own: { ...own, [name]: toml.value } } : puzzle.withNewRules(toml.value), typingStroke(event));
  }

  function selectMistake() {
    const lines = toml.value.split("\n");
    const start = lines.slice(0, mistake.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
    toml.focus();
    toml.setSelectionRange(start, start + (lines[mistake.line - 1]?.length ?? 0));
    toml.scrollTop = ((mistake.line - 3) * toml.scrollHeight) / lines.length;
  }

  rules.addEventListener("change", () => puzzle.chooseRules(rules.value));
  stars.addEventListener("input", (event) => stars.validity.valid && puzzle.change({ stars: stars.valueAsNumber }, typingStroke(event)));
  stars.addEventListener("blur", () => (stars.value = puzzle.state.stars));
  pieces.addEventListener("input", (event) => puzzle.change({ pieces: pieces.value }, typingStroke(event)));
  toml.addEventListener("input", edit);
  toml.addEventListener("scroll", () => (byId("gutter").scrollTop = toml.scrollTop));
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("edit-rules").addEventListener("click", () => open(byId("editor").hidden));
  byId("save-rules").addEventListener("click", () => download(puzzle.RULES_FILE, toml.value));
  byId("go-to-mistake").addEventListener("click", selectMistake);

  return {
    show() {
      const { state, about } = puzzle;
      const chosen = builtIn.find(({ name }) => name === state.rules);
      if (!chosen && rules.value !== state.rules) open(true);
      const entries = [...builtIn, ...Object.keys(state.own).map((name) => ({ name, summary: "" }))];
      if (rules.length !== entries.length) rules.replaceChildren(...entries.map(({ name, summary }) => element("option", { value: name, title: summary }, name)));
      rules.value = state.rules;
      const text = chosen?.text ?? state.own[state.rules];
      if (toml.value !== text) toml.value = text;
      if (pieces.value !== state.pieces) pieces.value = state.pieces;
      if (stars !== document.activeElement || stars.validity.valid) stars.value = state.stars;
      stars.parentElement.hidden = !about.has_stars;
      pieces.placeholder = about.objective ?? "e.g. 3..5";
      const lines = toml.value.split("\n");
      byId("gutter").textContent = lines.map((_, index) => index + 1).join("\n");
      toml.rows = Math.min(14, Math.max(9, lines.length));
      const changes = [about.has_stars && `Each row, column and region has ${counted(state.stars, "star")}.`, state.pieces.trim() && `Number of pieces: ${state.pieces}.`];
      const summary = about.objective && state.pieces.trim() ? "" : chosen?.summary;
      byId("summary").textContent = [summary, chosen && changes[0], changes[1]].filter(Boolean).join(" ");
    },

    /** @param {Rule[] | null} all It is null while the rules are not known. @param {{line: number, words: string} | null} [found] A mistake in their text. */
    list(all, found = null) {
      byId("rule-list").inert = !all;
      if (all) {
        // The two directions of `diagonal` come as two rules.
        const merged = new Map();
        for (const { name, words, groups } of all) {
          const earlier = merged.get(name);
          merged.set(name, earlier ? { name, words: `${earlier.words}, and ${words}`, groups: [...earlier.groups, ...groups] } : { name, words, groups });
        }
        byId("rule-list").replaceChildren(...[...merged.values()].map(chip));
        hint = all.length > 0 ? "Point at a rule to read it and to see its groups of squares." : "";
      }
      point(null);
      mistake = found;
      toml.ariaInvalid = Boolean(mistake);
      byId("editor").style.setProperty("--line", mistake?.line ?? -9);
      byId("mistake").hidden = !mistake;
      if (!mistake) return;
      byId("go-to-mistake").textContent = `Go to line ${mistake.line}`;
      byId("mistake").lastElementChild.textContent = mistake.words;
      open(true);
    },
  };
}
