//! The engine's modules import one way, in the order that the manual gives.

use std::path::Path;

fn sources(path: &Path) -> std::io::Result<String> {
    if path.is_dir() {
        path.read_dir()?.map(|entry| sources(&entry?.path())).collect()
    } else {
        std::fs::read_to_string(path)
    }
}

#[test]
fn no_module_imports_from_a_later_one() -> std::io::Result<()> {
    let table =
        include_str!("../../docs/architecture.md").split("## ").find(|it| it.starts_with("Layers"));
    let cells = table.unwrap().lines().filter_map(|line| line.split('|').nth(1));
    let order: Vec<_> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();

    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("../physics/src").read_dir()? {
        let path = entry?.path();
        let Some(module) = path.file_stem().filter(|&name| name != "lib") else { continue };
        let place = order.iter().position(|&name| name == module).expect("the manual lists it");
        let code = sources(&path)?;
        for line in code.lines().filter(|line| !line.trim_start().starts_with("//")) {
            let later = order[place + 1..].iter().find(|it| line.contains(&format!("crate::{it}")));
            assert_eq!(later, None, "in {module:?}: {line}");
        }
    }
    Ok(())
}
