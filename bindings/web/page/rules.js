// The rules: chosen or typed, and listed so that each shows its groups on the board.
/* global board, byId, counted, download, element, fillSelect, puzzle, sentence */
/* exported rulesEditor */

/** @param {{name: string, summary: string, text: string}[]} builtIn */
function rulesEditor(builtIn) {
  const form = byId("rules");
  const { rules, stars, pieces, toml } = form.elements;
  const own = element("option", { value: puzzle.OWN }, "your own");
  fillSelect(rules, builtIn);
  rules.append(own);

  let hint = "";

/** @param {boolean} isOpen */
  const open = (isOpen) => ([byId("edit-rules").ariaExpanded, byId("editor").hidden] = [isOpen, !isOpen]);

  /** Deals the groups into sets that share no square, so that each set can be drawn at once. @param {number[][]} groups */
  function layers(groups) {
    // A board full of leaps or windows would show nothing of their shape.
    const [all, most] = [[], groups.length > 4 * board.n ? 3 : Infinity];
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
    // The first press of a finger has not been able to point before.
    let turn = null;
    const [enter, leave] = [() => point(rule, (turn ??= 0)), () => point((turn = null))];
    const byMouse = (action) => (event) => event.pointerType === "mouse" && action();
    const press = () => point(rule, (turn = turn === null ? 0 : turn + 1));
    const onfocus = ({ target }) => target.matches(":focus-visible") && enter();
    return element("button", { onpointerenter: byMouse(enter), onpointerleave: byMouse(leave), onfocus, onblur: leave, onclick: press }, rule.name);
  }

  const number = (field) => (field.value !== "" && field.validity.valid ? field.valueAsNumber : null);
  rules.addEventListener("change", () => puzzle.change({ rules: rules.value, pieces: null }));
  stars.addEventListener("input", () => number(stars) && puzzle.change({ stars: number(stars) }, stars));
  pieces.addEventListener("input", () => puzzle.change({ pieces: number(pieces) }, pieces));
  for (const field of [stars, pieces]) field.addEventListener("blur", () => (field.value = puzzle.state[field.name] ?? ""));
  toml.addEventListener("input", () => puzzle.change({ rules: puzzle.OWN, toml: toml.value }, toml));
  toml.addEventListener("scroll", () => (byId("gutter").scrollTop = toml.scrollTop));
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("edit-rules").addEventListener("click", () => open(byId("editor").hidden));
  byId("save-rules").addEventListener("click", () => download(puzzle.OWN, toml.value));

  return {
    show() {
      const [{ state, about }, chosen] = [puzzle, builtIn.find(({ name }) => name === puzzle.state.rules)];
      const text = chosen?.text ?? state.toml;
      if (!chosen && rules.value !== puzzle.OWN) open(true);
      [rules.value, own.hidden, own.disabled] = [state.rules, state.toml === null, state.toml === null];
      if (toml.value !== text) toml.value = text;
      for (const field of [stars, pieces]) if (field !== document.activeElement) field.value = state[field.name] ?? "";
      [stars.parentElement.hidden, pieces.parentElement.hidden] = [!about.has_stars, about.objective === null && state.pieces === null];
      const lines = toml.value.split("\n");
      byId("gutter").textContent = lines.map((_, index) => index + 1).join("\n");
      toml.rows = Math.min(14, Math.max(9, lines.length));
      byId("summary").textContent = chosen?.summary ?? "Your own rules.";
    },

    /** @param {Rule[] | null} all Null while they are not known. @param {number | null} [mistake] Its line. */
    list(all, mistake) {
      byId("rule-list").inert = !all;
      if (all) {
        // The two directions of `diagonal` come as two rules.
        const merged = new Map();
        for (const { name, words, groups } of all) {
          const earlier = merged.get(name);
          merged.set(name, earlier ? { name, words: `${earlier.words}, and ${words}`, groups: [...earlier.groups, ...groups] } : { name, words, groups });
        }
        byId("rule-list").replaceChildren(...[...merged.values()].map(chip));
        hint = all.length > 0 ? "Tap squares to place or block. Point at a rule to see its groups." : "";
      }
      point(null);
      toml.ariaInvalid = Boolean(mistake);
      byId("editor").style.setProperty("--line", mistake ?? -9);
      if (mistake) open(true);
    },
  };
}
