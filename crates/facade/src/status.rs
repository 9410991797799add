/// What a command found, from the best to the worst: the greatest of several is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// All is as expected.
    Success,
    /// Something is out of reach.
    Undecided,
    /// A verdict, a snapshot or a certificate is not what it should be.
    Unexpected,
    /// The input is at fault.
    BadInput,
}
