//! Scenes written once for the demo, the tests and the benchmarks.
