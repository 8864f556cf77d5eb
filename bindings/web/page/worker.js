// Runs in a worker, after the code that wasm-bindgen made. Each message is one request.
/* global wasm_bindgen */
/* exported tell */

/** The core calls this. @param {string} news */
function tell(news) {
  postMessage({ news: JSON.parse(news) });
}

/** Half a surrogate pair is no character, and the core would refuse the whole request for it. @param {string} _ @param {unknown} value */
function asJson(_, value) {
  return value instanceof Uint8Array ? Array.from(value) : (value?.toWellFormed?.() ?? value);
}

onmessage = ({ data: { module, request } }) => {
  try {
    wasm_bindgen.initSync({ module });
    postMessage(JSON.parse(wasm_bindgen.answer(JSON.stringify(request, asJson))));
  } catch {
    postMessage({ refusal: { kind: "too-large", message: "the job needs more memory than this browser gives it" }, isBroken: true });
  }
};
