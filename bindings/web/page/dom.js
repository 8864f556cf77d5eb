// Small helpers for the page. Text only ever goes in as text.
/* exported byId, element, fillSelect, counted, sentence, download, moveFocus */

/** @param {string} id */
function byId(id) {
  return document.getElementById(id);
}

/** @param {string} tag @param {object} properties @param {(Node | string)[]} children */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {HTMLSelectElement} select @param {{name: string, summary: string}[]} entries @param {string} [chosen] */
function fillSelect(select, entries, chosen) {
  select.append(...entries.map(({ name, summary }) => element("option", { value: name, title: summary, selected: name === chosen }, name)));
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} text */
function sentence(text) {
  return `${text[0].toUpperCase()}${text.slice(1)}.`;
}

/** @param {string} name @param {string} text */
function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Makes one of a group its only stop for the Tab key. @param {Element[]} group @param {Element} chosen */
function moveFocus(group, chosen) {
  for (const member of group) member.tabIndex = member === chosen ? 0 : -1;
  chosen.focus();
}
