//! The core as WebAssembly. The playground's worker calls it.

use queens::front::browser;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    /// A function of the worker.
    fn tell(news: &str);
}

/// The reply to a request, both in JSON.
#[wasm_bindgen]
pub fn answer(request: &str) -> String {
    browser::answer(request, tell)
}
