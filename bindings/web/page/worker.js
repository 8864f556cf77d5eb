// Runs in a worker, after the code that wasm-bindgen made. Each message is one request.
/* global wasm_bindgen */
/* exported tell */

/** A file is read no further than this. The core refuses one that is so long. */
const MOST_BYTES = (20 << 20) + 1;

/** The core calls this. @param {string} news */
function tell(news) {
  postMessage({ news: JSON.parse(news) });
}

/** @param {File | object | undefined} input */
async function withBytes(input) {
  if (!(input instanceof File)) return input;
  return { bytes: { name: input.name, bytes: Array.from(new Uint8Array(await input.slice(0, MOST_BYTES).arrayBuffer())) } };
}

onmessage = async ({ data: { module, request } }) => {
  try {
    wasm_bindgen.initSync({ module });
    const read = { ...request, formula: await withBytes(request.formula), input: await withBytes(request.input) };
    // Half a surrogate pair is no character, and the core would refuse the whole request for it.
    postMessage(JSON.parse(wasm_bindgen.answer(JSON.stringify(read, (_, value) => value?.toWellFormed?.() ?? value))));
  } catch (error) {
    const isOfFile = error instanceof DOMException;
    const message = isOfFile ? "the file cannot be read; choose it again" : "the job needs more memory than this browser gives it";
    postMessage({ refusal: { kind: isOfFile ? "input" : "too-large", message }, isBroken: true });
  }
};
