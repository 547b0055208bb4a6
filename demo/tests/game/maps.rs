use throng_demo::SyntaxError;
use throng_demo::map::{BridgeError, Cell, Map, Terrain};

const PLAIN: &str = "type octile\nheight 2\nwidth 4\nmap\n.GSW\nT@O.\n";

fn parse(text: &str) -> Result<Map, SyntaxError> {
    Map::from_bytes(text.as_bytes())
}

#[test]
fn every_symbol_has_its_terrain() {
    use Terrain::{Ground, Rock, Swamp, Trees, Water};
    let map = parse(PLAIN).unwrap();
    assert_eq!(map.size(), Cell::new(4, 2));
    let terrain: Vec<_> = map.terrain().cells().map(|cell| map.terrain()[cell]).collect();
    assert_eq!(terrain, [Ground, Ground, Swamp, Water, Trees, Rock, Rock, Ground]);
}

#[test]
fn the_way_a_file_was_saved_makes_no_difference() {
    for text in [
        PLAIN.replace('\n', "\r\n"),
        PLAIN.replace('\n', "\r"),
        PLAIN.replace('\n', " \t\n"),
        PLAIN.replace('\n', "\n\n"),
        PLAIN.trim_end().into(),
        format!("\u{feff}{PLAIN}"),
        "WIDTH  4\nHeight\t2\nType Octile\nMAP\n.GSW\nT@O.\n".into(),
    ] {
        assert_eq!(parse(&text), parse(PLAIN), "{text:?}");
    }
}

#[test]
fn a_utf16_file_reads_the_same() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("utf16.map");
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<_> = format!("\u{feff}{PLAIN}").encode_utf16().flat_map(to_bytes).collect();
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(Map::load(&path).unwrap(), parse(PLAIN).unwrap());
    }
}

#[test]
fn an_error_names_its_cause_and_its_line() {
    for (from, to, line, cause) in [
        ("T@O.", "T@O", 6, "has 3 cells, but the width is 4"),
        (".GSW", ".GSW.", 5, "has 5 cells"),
        (".GSW", ".GxW", 5, "'x' in column 3"),
        ("T@O.\n", "", 5, "ends after 1 rows"),
        ("T@O.\n", "T@O.\n\n....\n", 8, "more rows than its height"),
        ("height 2", "height 4097", 2, "from 1 to 4096"),
        ("height 2", "height 0", 2, "from 1 to 4096"),
        ("width 4", "width -4", 3, "the width is \"-4\""),
        ("width 4", "height 2", 3, "given twice"),
        ("width 4\n", "", 3, "no `width`"),
        ("octile", "hex", 1, "found \"type hex\""),
        ("map\n", "", 4, "found \".GSW\""),
        (PLAIN, "", 1, "ends before the line `map`"),
    ] {
        let error = parse(&PLAIN.replace(from, to)).unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "{to:?} gave: {error}");
    }
}

#[test]
fn the_built_in_map_favours_neither_side() {
    let map = Map::builtin(10_000);
    let [north, south] = map.bridges() else { panic!("there are two bridges") };
    assert_eq!(north.bounds().min + south.bounds().max, map.size().as_vec2());
    let map = map.terrain();
    assert!(map.cells().all(|cell| map[cell] == map[map.size() - 1 - cell]));
}

#[test]
fn a_bridge_that_does_not_fit_is_refused_and_changes_nothing() {
    let mut map = crate::support::plain(40, 20);
    map.add_bridge(Cell::new(1, 1), Cell::new(38, 3)).unwrap();
    let before = map.clone();
    for (corner, size, error) in [
        ([1, 10], [14, 3], BridgeError::TooSmall),
        ([1, 10], [20, -3], BridgeError::TooSmall),
        ([0, 10], [20, 3], BridgeError::OffTheMap),
        ([1, 17], [20, 3], BridgeError::OffTheMap),
        ([i32::MAX, 10], [i32::MAX, 3], BridgeError::OffTheMap),
        ([1, 5], [20, 3], BridgeError::Overlap),
    ] {
        assert_eq!(map.add_bridge(corner.into(), size.into()), Err(error));
    }
    assert_eq!(map, before);
}
