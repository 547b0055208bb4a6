//! The manual's Rust examples, as doctests.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {
        $(
            #[doc = include_str!(concat!("../../", $path))]
            mod $name {}
        )*
        const PAGES: &[&str] = &[$($path),*];
    };
}

pages! {
    readme: "README.md",
    characters: "docs/characters.md",
    crowds: "docs/crowds.md",
    determinism: "docs/determinism.md",
    guide: "docs/guide.md",
    joints: "docs/joints.md",
    limits: "docs/limits.md",
    performance: "docs/performance.md",
    queries: "docs/queries.md",
    sensors: "docs/sensors.md",
}

#[test]
fn every_page_with_an_example_is_listed() -> std::io::Result<()> {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    for entry in root.read_dir()?.chain(root.join("docs").read_dir()?) {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "md")
            && std::fs::read_to_string(&path)?.contains("```rust")
        {
            // `throng-nav` and `throng-actors` test their own pages.
            let mut pages = PAGES.iter().chain(&["docs/navigation.md", "docs/actors.md"]);
            let is_listed = pages.any(|page| root.join(page) == path);
            assert!(is_listed, "add {} to the pages in {}", path.display(), file!());
        }
    }
    Ok(())
}
