//! Sliding-block puzzles: rules, board formats and move generation.
