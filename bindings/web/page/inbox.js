// A box for a student's own work.
/* global byId, remembered */
/* exported Inbox */

/** It takes typed, pasted or dropped text, or a file. What was typed outlasts a reload, an example and a file. */
class Inbox {
  /** A longer text would make the box slow, and is kept as a file is. */
  static LONGEST = 200_000;
  /** A file is read no further than this. The core refuses one that is so long. */
  static MAX_BYTES = (20 << 20) + 1;

  /** @param {HTMLElement} place @param {() => void} whenChanged @param {() => void} whenFilled */
  constructor(place, whenChanged, whenFilled) {
    place.append(byId("inbox").content.cloneNode(true));
    const [area, picker, label, back] = ["textarea", "[type=file]", "span", ".back"].map((part) => place.querySelector(part));
    const { text = "", isTyped = false, aside = [] } = remembered(place.id) ?? {};
    Object.assign(this, { place, whenChanged, whenFilled, area, label, back, isTyped, aside, file: null });
    Object.assign(area, { value: text, placeholder: place.dataset.hint, ariaLabel: place.dataset.label });
    back.hidden = aside.length === 0;

    place.querySelector(".open").addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      this.take(picker.files[0]);
      picker.value = "";
    });
    back.addEventListener("click", () => {
      const earlier = this.aside.pop();
      if (this.isTyped && area.value.trim()) this.aside.unshift(area.value);
      area.focus();
      this.set(earlier, null, true);
    });
    area.addEventListener("input", () => this.set(area.value, null, true));
    area.addEventListener("paste", (event) => {
      const pasted = event.clipboardData.getData("text");
      if (pasted.length <= Inbox.LONGEST) return;
      event.preventDefault();
      this.take(new File([pasted], "pasted.txt"));
    });
  }

  /** @param {string} text @param {File | null} file @param {boolean} isTyped */
  set(text, file, isTyped) {
    if (!isTyped && this.isTyped && this.area.value.trim()) this.aside.push(this.area.value);
    if (this.area.value !== text) this.area.value = text;
    [this.file, this.isTyped, this.label.textContent, this.back.hidden] = [file, isTyped, file ? `Using ${file.name}` : "", this.aside.length === 0];
    remembered(this.place.id, { text, isTyped, aside: this.aside });
    this.whenChanged();
  }

  /** @param {File | string | undefined} work A file, or an example. */
  take(work) {
    if (work === undefined) return;
    const file = work instanceof File ? work : work.length > Inbox.LONGEST ? new File([work], this.place.dataset.name) : null;
    this.set(file ? "" : work, file, false);
    this.whenFilled();
  }

  /** As the core takes it. The file is read here, since Safari's workers cannot. */
  async input() {
    const { file, area: { value: text } } = this;
    if (!file) return text.trim() ? { text: { name: this.place.dataset.name, text } } : undefined;
    const bytes = await file.slice(0, Inbox.MAX_BYTES).arrayBuffer().catch(() => Promise.reject({ kind: "input", message: "The file cannot be read; choose it again." }));
    return { bytes: { name: file.name, bytes: new Uint8Array(bytes) } };
  }
}
