//! Parallel search for shortest solutions of sliding-block puzzles.
