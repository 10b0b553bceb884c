//! Turns paths through the graph of solutions into labelled moves, one path after another.
//!
//! Neighbours in a list share nearly all their moves. So only those after the last branch are told again, and the
//! route of each edge is worked out once.

use std::num::NonZeroU32;

use hashbrown::HashMap;
use slidebox_core::engine::{Board, PlacementId, Shift};
use slidebox_core::{Direction, Move};

use super::{Solution, Solutions};

/// A route's place among the distinct ones, from 1.
type Route = NonZeroU32;

#[derive(Clone)]
pub struct Narrator {
    /// The path that was told last, and for each of its moves the piece and where that stood.
    choices: Vec<usize>,
    moved: Vec<(usize, PlacementId)>,
    /// Where each piece stands after it.
    standing: Vec<PlacementId>,
    /// Its moves, as indices into `vocabulary`.
    pub numbers: Vec<usize>,
    /// Each distinct move that has been told.
    pub vocabulary: Vec<Move>,
    number_of: HashMap<(usize, Route), usize>,
    /// By layer and edge, where it is known.
    route_of: Vec<Vec<Option<Route>>>,
    routes: Vec<Vec<Direction>>,
}

impl Narrator {
    pub fn new(solutions: &Solutions) -> Self {
        Self {
            choices: Vec::new(),
            moved: Vec::new(),
            standing: solutions.start().to_vec(),
            numbers: Vec::new(),
            vocabulary: Vec::new(),
            number_of: HashMap::new(),
            route_of: solutions.edge_counts().map(|edges| vec![None; edges]).collect(),
            routes: Vec::new(),
        }
    }

    /// Tells the path that makes these `choices`, and says how many of the last one's moves it begins with.
    pub fn tell(&mut self, solutions: &Solutions, choices: &[usize]) -> usize {
        let board = solutions.board();
        let kept = self.choices.iter().zip(choices).take_while(|(told, choice)| told == choice).count();
        for (piece, from) in self.moved.drain(kept..).rev() {
            self.standing[piece] = from;
        }
        self.numbers.truncate(kept);
        choices.clone_into(&mut self.choices);
        for (depth, &choice) in choices.iter().enumerate().skip(kept) {
            let shift = solutions.shift(depth, choice);
            let piece = self.standing.iter().position(|&id| id == shift.from).expect("a piece stands there");
            let route = self.route_of[depth][choice].unwrap_or_else(|| self.find_route(board, Some(shift)));
            self.route_of[depth][choice] = Some(route);
            self.add_move(solutions, piece, route);
            self.moved.push((piece, shift.from));
            self.standing[piece] = shift.to;
        }
        if let Some(last) = self.standing.iter().position(|&id| board.must_leave(id)) {
            let route = self.find_route(board, None);
            self.add_move(solutions, last, route);
        }
        kept
    }

    /// The path that was told last.
    pub fn solution(&self) -> Solution {
        Solution::of(self.numbers.iter().map(|&number| self.vocabulary[number].clone()).collect())
    }

    /// That of `shift`, or without one of the move that takes the last piece out.
    fn find_route(&mut self, board: &Board, shift: Option<Shift>) -> Route {
        let route = board.routes(self.standing.clone(), shift).next().flatten();
        let (_, path) = route.expect("a search makes only legal moves");
        let index = self.routes.iter().position(|route| *route == path).unwrap_or_else(|| {
            self.routes.push(path);
            self.routes.len() - 1
        });
        Route::MIN.saturating_add(index as u32)
    }

    fn add_move(&mut self, solutions: &Solutions, piece: usize, route: Route) {
        let number = self.number_of.entry((piece, route)).or_insert_with(|| {
            self.vocabulary.push(solutions.labelled(piece, self.routes[route.get() as usize - 1].clone()));
            self.vocabulary.len() - 1
        });
        self.numbers.push(*number);
    }
}
