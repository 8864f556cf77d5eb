// Keeps the address bar up to date with the page.
/* exported setAddress */

/** Safari throws after 100 changes in 30 s. So allow at most 20 in a burst, and then one every 400 ms. */
const setAddress = (() => {
  let [credit, last, timer] = [20, 0, 0];
  window.addEventListener("hashchange", () => clearTimeout(timer));
  /** @param {string} hash */
  return function set(hash) {
    clearTimeout(timer);
    // Inside a notebook or another page it has no address of its own.
    if (location.protocol === "about:" || location.hash === hash) return;
    [credit, last] = [Math.min(20, credit + (performance.now() - last) / 400), performance.now()];
    if (credit < 1) {
      timer = setTimeout(() => set(hash), 400 * (1 - credit));
    } else {
      credit -= 1;
      history.replaceState(null, "", hash || "#");
    }
  };
})();
