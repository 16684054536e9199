//! `bindings WASM OUTPUT_DIRECTORY NAME` writes the JavaScript bindings of a compiled module.
//!
//! Unlike an installed `wasm-bindgen`, this always has the version in the lock file.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [wasm, output_directory, name] = &arguments[..] else {
        return Err("usage: bindings WASM OUTPUT_DIRECTORY NAME".into());
    };
    Bindgen::new()
        .input_path(wasm)
        .out_name(&name.to_string_lossy())
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(output_directory)?;
    Ok(())
}
