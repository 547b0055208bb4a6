//! Gives the shared library Box2D's soname, so that programs that are already linked find it.

use std::env;
use std::io::{self, ErrorKind};
use std::path::PathBuf;

const SONAME: &str = "libbox2d.so.3";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,{SONAME}");
        #[cfg(unix)]
        link_soname()?;
    }
    Ok(())
}

/// The loader looks for a library by its soname, so the build directory needs a link of that name.
#[cfg(unix)]
fn link_soname() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    let build = out.ancestors().find(|it| it.ends_with("build")).ok_or(ErrorKind::NotFound)?;
    match std::os::unix::fs::symlink("libbox2d.so", build.with_file_name(SONAME)) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        result => result,
    }
}
