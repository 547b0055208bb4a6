//! Any bytes are a map or an error, and the error points into the text.

#![no_main]

use throng_demo::map::Map;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Map::from_bytes(bytes) {
        Ok(map) => {
            let size = map.size();
            assert!(size.min_element() > 0 && size.max_element() as u32 <= Map::MAX_SIDE);
            assert!(size.element_product() as usize <= bytes.len());
        }
        Err(error) => assert!((1..=bytes.len() + 1).contains(&error.line)),
    }
});
