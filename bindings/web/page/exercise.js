// The title and the instructions of an exercise, the student's view of it, and the link that shares it.
/* global byId, link, puzzle, remembered, typingStroke */
/* exported exercise */

const exercise = {
  /** In the student's view, only the player's pieces can be changed. */
  isStudentView: remembered("view")?.isStudentView ?? false,
  /** The link that was copied last. */
  copied: null,

  /** A link with a title or instructions opens in the student's view, with the hints folded away. */
  open() {
    this.setView(Boolean(puzzle.state.title || puzzle.state.instructions));
  },

  /** @param {boolean} isStudentView */
  setView(isStudentView) {
    this.isStudentView = isStudentView;
    byId("solver").open = !isStudentView;
    remembered("view", { isStudentView });
  },

  listen() {
    byId("solver").open = !this.isStudentView;
    for (const field of byId("sharing").querySelectorAll("[name]")) {
      field.addEventListener("input", (event) => puzzle.change({ [field.name]: field.value }, typingStroke(event)));
    }
    byId("sharing").addEventListener("submit", (event) => event.preventDefault());
    byId("leave-exercise").addEventListener("click", () => {
      this.setView(false);
      puzzle.onchange();
      byId("rules").elements.rules.focus();
    });
    byId("share").addEventListener("click", async () => {
      const shared = link.write("puzzle");
      const isCopied = await navigator.clipboard?.writeText(new URL(shared, location.href).href).then(() => true, () => false);
      this.copied = shared;
      byId("shared").textContent = isCopied ? "The link is copied." : "Copy the link from the address bar.";
    });
  },

  show() {
    const { title, instructions } = puzzle.state;
    document.body.classList.toggle("student", this.isStudentView);
    document.title = title.trim() || "N-queens playground";
    byId("exercise").hidden = !title && !instructions;
    byId("title").textContent = title;
    byId("instructions").textContent = instructions;
    for (const field of byId("sharing").querySelectorAll("[name]")) {
      if (field.value !== puzzle.state[field.name]) field.value = puzzle.state[field.name];
    }
    if (this.copied !== link.write("puzzle")) byId("shared").textContent = "The link holds the puzzle, without your own pieces and without a solution.";
  },
};
