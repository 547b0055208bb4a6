//! Any text is a map or an error, and the error points into the text.

#![no_main]

use throng_demo::map;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    match map::parse(&text) {
        Ok(map) => {
            let size = map.size();
            assert!(size.min_element() > 0 && size.max_element() as usize <= map::MAX_SIDE);
            assert!(size.element_product() as usize <= text.len());
        }
        Err(error) => assert!((1..=text.split(['\n', '\r']).count()).contains(&error.line)),
    }
});
