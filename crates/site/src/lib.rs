//! What a folder of conjecture files shows: as a site, and as one page of results.

pub mod accepted;
pub mod publish;
pub mod results;
pub mod site;
