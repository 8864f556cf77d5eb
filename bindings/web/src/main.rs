//! Builds the playground: compiles the core to WebAssembly, and packs it with the page into one
//! HTML file.
//!
//! `cargo run -p playground [FILE]`

use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";

/// The page's scripts, in the order in which they run.
const SCRIPTS: [&str; 19] = [
    "dom", "core", "board", "edits", "puzzle", "link", "tools", "rules", "regions", "exercise",
    "verdict", "solve", "play", "watch", "race", "cnf", "inbox", "mark", "main",
];

fn main() -> ExitCode {
    let output = env::args_os()
        .nth(1)
        .map_or_else(|| "playground.html".into(), PathBuf::from);
    if output
        .extension()
        .is_none_or(|extension| extension != "html")
    {
        eprintln!("usage: cargo run -p playground [FILE.html]");
        return ExitCode::from(2);
    }
    match page().and_then(|page| save(&page, &output).map(|()| page.len())) {
        Ok(bytes) => {
            println!("wrote {} ({:.2} MB)", output.display(), bytes as f64 / 1e6);
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn save(page: &str, output: &Path) -> Result<(), Box<dyn Error>> {
    let draft = output.with_extension("html.draft");
    let saved = fs::write(&draft, page).and_then(|()| fs::rename(&draft, output));
    saved.map_err(|error| {
        format!(
            "cannot write {} ({error}); check the path",
            output.display()
        )
        .into()
    })
}

fn page() -> Result<String, Box<dyn Error>> {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let read = |path: &str| fs::read_to_string(here.join(path));
    let mut bound = Bindgen::new()
        .input_path(compile(here)?)
        .no_modules(true)?
        .remove_name_section(true)
        .generate_output()?;
    let mut packed = GzEncoder::new(Vec::new(), Compression::best());
    packed.write_all(&bound.wasm_mut().emit_wasm())?;

    let scripts: Result<String, _> = SCRIPTS
        .iter()
        .map(|name| read(&format!("page/{name}.js")))
        .collect();
    let parts = [
        (
            "/* style */",
            read("../../src/report/templates/page.css")? + &read("page/playground.css")?,
        ),
        (
            "/* worker */",
            bound.js().to_owned() + &read("page/worker.js")?,
        ),
        (
            "/* script */",
            read("../../src/report/templates/player/marks.js")?
                + &read("../../src/report/templates/player/address.js")?
                + &scripts?,
        ),
        ("/* core */", BASE64_STANDARD.encode(packed.finish()?)),
    ];
    Ok(parts
        .iter()
        .fold(read("page/playground.html")?, |page, (place, part)| {
            page.replacen(place, part, 1)
        }))
}

fn compile(here: &Path) -> Result<PathBuf, Box<dyn Error>> {
    let folder =
        env::var_os("CARGO_TARGET_DIR").map_or_else(|| here.join("../../target"), PathBuf::from);
    let status = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args([
            "build",
            "--locked",
            "--profile",
            "web",
            "--target",
            TARGET,
            "--manifest-path",
        ])
        .arg(here.join("core/Cargo.toml"))
        .arg("--target-dir")
        .arg(&folder)
        .status()?;
    if !status.success() {
        return Err(format!(
            "the core did not compile; if the target is missing, run `rustup target add {TARGET}`"
        )
        .into());
    }
    Ok(folder.join(TARGET).join("web/queens_wasm.wasm"))
}
