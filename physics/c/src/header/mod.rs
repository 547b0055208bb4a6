//! Writes the headers from the library's own definitions, and tests that `include/` has them.
//!
//! After a change, run `THRONG_WRITE_HEADERS=1 cargo test -p throng-c`.

mod syntax;

use std::path::Path;

use crate::extensions::{self, bulk, drives, levels, push, queries, snapshots};
use crate::{api, types};

/// A function, a callback, a struct or an enum.
pub(crate) struct Item {
    pub doc: &'static [&'static str],
    pub name: &'static str,
    /// The Rust type that it returns, if any.
    pub output: &'static str,
    pub members: &'static [Member],
}

/// A parameter, a field or a case.
pub(crate) struct Member {
    pub doc: &'static [&'static str],
    pub name: &'static str,
    /// Its Rust type, or a case's value.
    pub text: &'static str,
}

#[derive(Default)]
struct Header {
    path: &'static str,
    summary: &'static str,
    includes: &'static [&'static str],
    /// Macros, which are written in C.
    prologue: &'static str,
    enums: &'static [&'static [Item]],
    callbacks: &'static [&'static [Item]],
    structs: &'static [&'static [Item]],
    /// Each section has a title.
    functions: &'static [(&'static str, &'static [&'static [Item]])],
    /// Constants and inline functions, which are written in C.
    epilogue: &'static str,
}

/// A section with the functions of these modules.
macro_rules! section {
    ($title:literal: $($($module:ident)::+),*) => {
        ($title, &[$($($module)::+::FUNCTIONS),*])
    };
}

fn headers() -> [Header; 7] {
    use types::*;
    [
        Header {
            path: "box2d/base.h",
            summary: "Hooks for memory and errors, the version, and clocks.",
            includes: &["<stdint.h>"],
            prologue: include_str!("base.inc"),
            callbacks: &[base::CALLBACKS],
            structs: &[base::STRUCTS],
            functions: &[section!("Functions": api::base)],
            ..Header::default()
        },
        Header {
            path: "box2d/id.h",
            summary: "Ids, which are passed by value. A stale one is refused.",
            includes: &["\"base.h\""],
            structs: &[ids::STRUCTS],
            epilogue: include_str!("id.inc"),
            ..Header::default()
        },
        Header {
            path: "box2d/math_functions.h",
            summary: "Vectors, rotations, transforms and boxes.",
            includes: &["\"base.h\"", "<float.h>", "<math.h>", "<stdbool.h>"],
            structs: &[math::STRUCTS],
            functions: &[section!("Functions": api::math)],
            epilogue: include_str!("math_functions.inc"),
            ..Header::default()
        },
        Header {
            path: "box2d/collision.h",
            summary: "Geometry, and the functions that need no world.",
            includes: &["\"math_functions.h\""],
            prologue: "#define B2_MAX_POLYGON_VERTICES 8\n\nstruct b2TreeNode;\n",
            enums: &[types::collision::ENUMS],
            callbacks: &[types::collision::CALLBACKS],
            structs: &[geometry::STRUCTS, types::collision::STRUCTS],
            functions: &[
                section!("Shapes": api::collision::polygons, api::collision::shapes),
                section!("Distances and casts": api::collision::casts),
                section!("Contact points": api::collision::manifolds),
                section!("The tree": api::collision::tree),
                section!("Movers": api::collision::mover),
            ],
            epilogue: "static const b2SimplexCache b2_emptySimplexCache = B2_ZERO_INIT;\n",
        },
        Header {
            path: "box2d/types.h",
            summary: "Definitions with their defaults, events and callbacks.",
            includes: &["\"collision.h\"", "\"id.h\""],
            prologue: "#define B2_DEFAULT_CATEGORY_BITS 1\n\
                #define B2_DEFAULT_MASK_BITS UINT64_MAX\n",
            enums: &[definitions::ENUMS, types::joints::ENUMS, colors::ENUMS],
            callbacks: &[definitions::CALLBACKS, results::CALLBACKS, draw::CALLBACKS],
            structs: &[
                definitions::STRUCTS,
                types::joints::STRUCTS,
                results::STRUCTS,
                draw::STRUCTS,
            ],
            functions: &[section!("Defaults": api::defaults)],
            ..Header::default()
        },
        Header {
            path: "box2d/box2d.h",
            summary: "Worlds, bodies, shapes and joints.\n//\n\
                // A call with a stale id, a null pointer or a bad value changes nothing and returns \
                zeros. Its\n// cause goes to the function of b2SetAssertFcn, or to standard error.",
            includes: &["\"types.h\""],
            functions: &[
                section!("Worlds": api::world, api::world::properties, api::draw),
                section!("Queries": api::queries),
                section!("Bodies": api::body, api::body::properties),
                section!("Bodies' motion": api::body_motion::properties, api::body_motion),
                section!("Shapes": api::shape_geometry, api::shape, api::shape::properties),
                section!("Chains": api::chain),
                section!("Joints": api::joints, api::joints::properties),
                section!("Distance joints": api::joints::distance, api::joints::distance::properties, api::joints::distance::motor),
                section!("Motor joints": api::joints::motor),
                section!("Mouse joints": api::joints::mouse),
                section!("Prismatic joints": api::joints::prismatic, api::joints::prismatic::properties, api::joints::prismatic::motor),
                section!("Revolute joints": api::joints::revolute, api::joints::revolute::properties, api::joints::revolute::motor),
                section!("Weld joints": api::joints::weld, api::joints::weld::properties),
                section!("Wheel joints": api::joints::wheel, api::joints::wheel::properties, api::joints::wheel::motor),
            ],
            ..Header::default()
        },
        Header {
            path: "throng.h",
            summary: "What Throng has and Box2D does not, on the same ids.\n//\n\
                // A function that returns a bool, and asks no question, returns false if it was \
                refused.\n//\n\
                // No struct will change its size or move a field. Later releases put new fields in \
                `reserved`,\n// and zero will keep today's behaviour. So leave it as zeros, as the \
                defaults and C's\n// initialisers do. Anything else there is refused.",
            includes: &["<box2d/box2d.h>"],
            prologue: concat!(
                "/// The version of this header. `thGetVersion` gives the library's.\n",
                concat!("#define THRONG_VERSION_MAJOR ", env!("CARGO_PKG_VERSION_MAJOR"), "\n"),
                concat!("#define THRONG_VERSION_MINOR ", env!("CARGO_PKG_VERSION_MINOR"), "\n"),
                concat!("#define THRONG_VERSION_PATCH ", env!("CARGO_PKG_VERSION_PATCH"), "\n\n"),
                "/// A world's state in memory, to roll back to.\n",
                "typedef struct thCheckpoint thCheckpoint;\n",
            ),
            enums: &[push::ENUMS],
            callbacks: &[crate::error::CALLBACKS],
            structs: &[
                drives::STRUCTS,
                push::STRUCTS,
                queries::STRUCTS,
                bulk::STRUCTS,
                snapshots::STRUCTS,
            ],
            functions: &[
                section!("The version, logging and workers": extensions),
                section!("Drives and ground friction": drives),
                section!("Push rules": push),
                section!("Levels": levels),
                section!("Queries on some levels": queries),
                section!("Many bodies at once": bulk),
                section!("Snapshots, rollback and the hash": snapshots),
            ],
            ..Header::default()
        },
    ]
}

#[test]
fn the_headers_are_up_to_date() {
    let headers = headers();
    let callbacks = headers.iter().flat_map(|it| it.callbacks).flat_map(|it| *it);
    let callbacks: Vec<_> = callbacks.map(|it| it.name).collect();
    for header in &headers {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("include").join(header.path);
        let text = syntax::Writer { callbacks: &callbacks }.header(header);
        if std::env::var_os("THRONG_WRITE_HEADERS").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        let is_current = std::fs::read_to_string(&path).unwrap() == text;
        assert!(is_current, "{} is out of date: set THRONG_WRITE_HEADERS=1", header.path);
    }
}
