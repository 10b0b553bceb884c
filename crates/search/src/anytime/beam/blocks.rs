//! The domain of any board: a position is the placements of its pieces, in order of class.
#![expect(clippy::inline_always, reason = "only inlined code is compiled for the CPU chosen at run time")]

use hashbrown::HashMap;
use slidebox_bfs::Halting;
use slidebox_bfs::runtime::Runtime;
use slidebox_core::engine::{LANES, Mover, PlacementId, Reach, Shift, Simd, Space};

use super::cohesion::Cohesion;
use super::{Beam, BeamResult, Domain, Evaluation, History, Node, Parents, wide_signature};

/// The evaluation function of a beam. It need not be admissible.
pub trait Evaluator: Send + Sync {
    /// What the evaluations of a position's children have in common.
    type Summary;

    fn summarise(&self, ids: &[PlacementId]) -> Self::Summary;

    /// Evaluates the position that `shift` makes of `ids`, or rules it out. The piece may stay where it is.
    fn after(&self, summary: &Self::Summary, ids: &[PlacementId], shift: Shift) -> Option<Evaluation>;

    /// The units of work for each position that is evaluated.
    fn work(&self) -> u64 {
        1
    }

    /// Learns which position of the layer at `depth` has the least cost, and says how much work that was.
    fn follow(&mut self, _depth: usize, _leader: &[PlacementId]) -> u64 {
        0
    }
}

/// What a beam does at a position that finishes the puzzle.
#[derive(Clone, Copy, PartialEq)]
pub enum Finishing {
    Ends,
    GoesOn,
}

struct Blocks<'a, E> {
    space: &'a Space,
    evaluator: &'a mut E,
    finishing: Finishing,
    /// The goals that end the beam.
    goals: Vec<Vec<PlacementId>>,
    /// By placement, whether one of those has it.
    is_target: Vec<bool>,
    /// By target, the indices of the goals that have it.
    goals_with: HashMap<PlacementId, Vec<usize>>,
    seeks_novelty: bool,
    /// With its weight, if that is not 0.
    cohesion: Option<(Cohesion, f32)>,
}

impl Beam {
    /// Searches from the position with the ascending placements `start`, in a space without symmetry.
    pub fn search(
        self,
        runtime: Runtime,
        space: &Space,
        start: &[PlacementId],
        evaluator: &mut impl Evaluator,
        finishing: Finishing,
    ) -> Halting<BeamResult> {
        let board = space.board();
        // To stand on the threshold of a doorway is not enough.
        let ends_at_goal = finishing == Finishing::Ends && board.doorways().is_empty();
        let goals = if ends_at_goal { board.goals() } else { Vec::new() };
        let mut is_target = vec![false; board.placements.len()];
        let mut goals_with = HashMap::<_, Vec<_>>::new();
        for (index, goal) in goals.iter().enumerate() {
            for &id in goal {
                is_target[id] = true;
                goals_with.entry(id).or_default().push(index);
            }
        }
        let seeks_novelty = self.novelty.weight > 0.0;
        let cohesion = (self.cohesion > 0.0).then(|| Cohesion::new(board)).flatten().zip(Some(self.cohesion));
        let mut blocks =
            Blocks { space, evaluator, finishing, goals, is_target, goals_with, seeks_novelty, cohesion };
        let result = self.run(runtime, &mut blocks, start)?;
        let mut end = start.to_vec();
        Shift::apply_all(&result.path, &mut end);
        Ok(BeamResult { is_finished: space.finishes(&end), ..result })
    }
}

#[inline]
fn feature(id: PlacementId, coarse: u32) -> u32 {
    coarse.wrapping_add(1 + id.0)
}

/// The two rarest features of a position, each with its visits in the high half. A move takes away at most one.
#[derive(Clone, Copy)]
struct Rarest([u64; 2]);

impl Rarest {
    #[inline]
    fn counted(feature: u32, history: &History) -> u64 {
        u64::from(history.visits(feature)) << 32 | u64::from(feature)
    }

    #[inline]
    fn among(ids: impl Iterator<Item = PlacementId>, coarse: u32, history: &History) -> Self {
        let counted = ids.map(|id| Self::counted(feature(id, coarse), history));
        Self(counted.fold([u64::MAX; 2], |[first, second], own| [first.min(own), second.min(first.max(own))]))
    }

    /// The rarest after a move within the coarsest niche.
    #[inline]
    fn after(self, shift: Shift, coarse: u32, history: &History) -> u32 {
        let Self([first, second]) = self;
        let staying = if first as u32 == feature(shift.from, coarse) { second } else { first };
        staying.min(Self::counted(feature(shift.to, coarse), history)) as u32
    }
}

impl<E: Evaluator> Blocks<'_, E> {
    #[inline(always)]
    fn make_children(
        &self,
        mover: &mut Mover,
        all: Parents<PlacementId>,
        history: &History,
        children: &mut Vec<Node>,
    ) {
        let moves_once = self.space.board().reach == Reach::Anywhere;
        let mut summaries = Vec::with_capacity(LANES);
        let mut rarest = Vec::new();
        let mut holes = Vec::new();
        for parents in (0..all.nodes.len().div_ceil(LANES)).map(|nth| all.chunk(LANES, nth)) {
            mover.load(parents.rows);
            if self.finishing == Finishing::Ends
                && let Some(index) = mover.first_leaving()
            {
                children.push(Node { parent: (parents.first + index) as u32, ..Node::default() });
            }
            summaries.clear();
            holes.clear();
            for (_, ids) in parents.iter() {
                summaries.push(self.evaluator.summarise(ids));
                if let Some((cohesion, _)) = &self.cohesion {
                    cohesion.push_holes(ids, &mut holes);
                }
            }
            if self.seeks_novelty {
                rarest.clear();
                let of = |(node, ids): (&Node, &[_])| {
                    Rarest::among(ids.iter().copied(), node.evaluation.coarse(), history)
                };
                rarest.extend(parents.iter().map(of));
            }
            for (index, shift) in mover.moves() {
                let parent = &parents.nodes[index];
                let change = wide_signature(shift.to.0, 0).wrapping_sub(wide_signature(shift.from.0, 0));
                let hash = parent.hash.wrapping_add(change);
                // Two moves of one piece could have been one.
                let is_same_piece = shift.from == parent.shift.to && parent.shift.from != parent.shift.to;
                if moves_once && is_same_piece || history.knows(hash) {
                    continue;
                }
                let ids = parents.row(index);
                let Some(mut evaluation) = self.evaluator.after(&summaries[index], ids, shift) else {
                    continue;
                };
                if let Some((cohesion, weight)) = &self.cohesion {
                    let holes = &holes[index * cohesion.words()..][..cohesion.words()];
                    evaluation.cost -= weight * cohesion.pairs_after(holes, shift) as f32;
                }
                if self.is_target[shift.to] && self.meets_goal(ids, shift) {
                    evaluation.to_go = 0;
                }
                let feature = match (rarest.get(index), evaluation.coarse()) {
                    (None, _) => 0,
                    (Some(rarest), coarse) if coarse == parent.evaluation.coarse() => {
                        rarest.after(shift, coarse, history)
                    }
                    (Some(_), coarse) => Rarest::among(shift.applied_to(ids), coarse, history).0[0] as u32,
                };
                children.push(Node {
                    hash,
                    evaluation,
                    feature,
                    parent: (parents.first + index) as u32,
                    shift,
                });
            }
        }
    }

    fn meets_goal(&self, ids: &[PlacementId], shift: Shift) -> bool {
        let is_met = |id: &PlacementId| *id == shift.to || *id != shift.from && ids.contains(id);
        self.goals_with[&shift.to].iter().any(|&goal| self.goals[goal].iter().all(is_met))
    }
}

impl<E: Evaluator> Domain for Blocks<'_, E> {
    type Item = PlacementId;
    type Scratch = Mover;

    fn scratch(&self) -> Mover {
        self.space.mover()
    }

    fn evaluate(&self, ids: &[PlacementId]) -> Evaluation {
        let stay = Shift { from: ids[0], to: ids[0] };
        let evaluation = self.evaluator.after(&self.evaluator.summarise(ids), ids, stay);
        evaluation.unwrap_or(Evaluation { to_go: u32::MAX, ..Evaluation::default() })
    }

    fn expand(
        &self,
        mover: &mut Mover,
        parents: Parents<PlacementId>,
        history: &History,
        children: &mut Vec<Node>,
    ) {
        Simd::best().run(
            #[inline(always)]
            || self.make_children(mover, parents, history, children),
        );
    }

    #[inline]
    fn apply(&self, ids: &mut [PlacementId], shift: Shift) {
        for id in ids {
            *id = if *id == shift.from { shift.to } else { *id };
        }
    }

    fn work(&self) -> [u64; 2] {
        let pieces = self.space.board().start.len() as u64;
        let novelty = u64::from(self.seeks_novelty);
        [4 + (2 + novelty) * pieces / 3, 5 + novelty + self.evaluator.work()]
    }

    fn follow(&mut self, depth: usize, kept: Parents<PlacementId>, history: &mut History) -> u64 {
        if self.seeks_novelty {
            for (node, ids) in kept.iter() {
                for &id in ids {
                    history.visit(feature(id, node.evaluation.coarse()));
                }
            }
        }
        let leader = kept.iter().min_by(|(a, _), (b, _)| a.evaluation.cost.total_cmp(&b.evaluation.cost));
        leader.map_or(0, |(_, ids)| self.evaluator.follow(depth, ids))
    }
}
