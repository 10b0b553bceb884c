//! What a search does next, as pure functions of the board, the work so far, the bounds and the budget.
//!
//! Nothing here searches, allocates a table or reads a clock, so a run repeats itself until a limit cuts it.
//!
//! | Decision | In |
//! |---|---|
//! | when tables are built, how large, and which are read | [`tables`] |
//! | which pieces each table keeps | [`patterns`] |
//! | how far the f-limit rises | [`increment`] |
//! | when beams run beside a proof | [`effort`] |
//! | which methods look for a solution next | [`portfolio`] |
//! | how wide their beams are | [`pace`] |
//! | which solution they improve | [`pool`] |

pub mod effort;
pub mod increment;
pub mod pace;
pub mod patterns;
pub mod pool;
pub mod portfolio;
pub mod tables;
pub mod tabulating;
