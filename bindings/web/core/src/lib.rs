//! The core as WebAssembly. The playground's worker calls it.

use queens::front::browser;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    /// Sends a progress message. The playground's web worker provides this function.
    fn tell(news: &str);
}

/// Answers a request. The request and the reply are both JSON.
#[wasm_bindgen]
pub fn answer(request: &str) -> String {
    browser::answer(request, tell)
}
