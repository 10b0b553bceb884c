//! Writes a WebAssembly module and its JavaScript glue to a folder, for `scripts/npm-package`.
//!
//! The `wasm-bindgen` command does the same, but is much slower to build, and must be kept to the version
//! of the library by hand.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: bindgen MODULE FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("slidebox").remove_name_section(true).omit_default_module_path(true);
    Ok(bindgen.web(true)?.generate(folder)?)
}
