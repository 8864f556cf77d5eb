// Small helpers for the page. Text only ever goes in as text.
/* exported byId, element, fillSelect, offer, counted, sentence, download, moveFocus, remembered, rememberFields, restoreFields, showCard */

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

/** Leaves only some options to choose from. @param {HTMLSelectElement} select @param {string[]} able @param {string} fallback */
function offer(select, able, fallback) {
  for (const option of select.options) option.hidden = option.disabled = !able.includes(option.value);
  if (!able.includes(select.value)) select.value = fallback;
}

/** @param {number | bigint} count @param {string} noun */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${Number(count) === 1 ? "" : "s"}`;
}

/** @param {string} text */
function sentence(text) {
  return `${text[0].toUpperCase()}${text.slice(1)}${/[.?]$/.test(text) ? "" : "."}`;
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

/** Fills in a card that has a heading and a paragraph. @param {HTMLElement} card @param {string} headline @param {string} detail @param {string} tone */
function showCard(card, headline, detail, tone) {
  card.querySelector("h2").textContent = headline;
  card.querySelector("h2").classList.toggle("long", headline.length > 40);
  card.querySelector("p").textContent = detail.trim();
  card.dataset.tone = tone;
}

/**
 * Reads a value that survives a reload of this tab. With a value, it stores the value and returns whether that worked.
 * @param {string} key @param {unknown} [value]
 */
function remembered(key, value) {
  try {
    if (value === undefined) return JSON.parse(sessionStorage.getItem(`queens ${key}`));
    sessionStorage.setItem(`queens ${key}`, JSON.stringify(value));
    return true;
  } catch {
    // The storage may be full or turned off. The page works without it.
    return null;
  }
}

/** @param {string} key @param {HTMLInputElement[]} fields */
function rememberFields(key, fields) {
  remembered(key, fields.map((field) => (field.type === "number" ? field.value : field.checked)));
}

/** @param {string} key @param {HTMLInputElement[]} fields */
function restoreFields(key, fields) {
  remembered(key)?.forEach((value, index) => Object.assign(fields[index] ?? {}, typeof value === "string" ? { value } : { checked: value }));
}
