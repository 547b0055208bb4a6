//! Peak memory as the kernel counts it, so that C's allocations count like Rust's. Linux only.

/// The process's anonymous resident memory at one moment, in bytes. That excludes its code.
pub struct ResidentSize(u64);

impl ResidentSize {
    pub fn now() -> Option<Self> {
        status_bytes("RssAnon:").map(Self)
    }

    /// The bytes by which the process's peak exceeds this size. The peak never falls, and freed
    /// memory is reused, so the result is valid only for the first run in a process.
    pub fn peak_growth(&self) -> Option<u64> {
        Some(status_bytes("VmHWM:")?.saturating_sub(status_bytes("RssFile:")? + self.0))
    }
}

fn status_bytes(key: &str) -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(key))?;
    Some(1024 * value.trim().strip_suffix(" kB")?.parse::<u64>().ok()?)
}
