//! The time and memory that a check may take.

/// The time and memory that a check may take. The default is 2 GiB and no deadline.
#[derive(Clone, Copy)]
pub struct Limits<'a> {
    /// The most bytes that the check may allocate, besides the text itself.
    pub memory: usize,
    /// Called often; the check gives up as soon as it returns `true`.
    pub stop: &'a (dyn Fn() -> bool + Sync),
}

impl Default for Limits<'_> {
    fn default() -> Self {
        Self {
            memory: 2 << 30,
            stop: &|| false,
        }
    }
}
