//! From a claim in the language to a claim that the checker reads.
