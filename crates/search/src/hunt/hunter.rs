//! An anytime search: some solution first, and then ever shorter ones.
//!
//! Scouts and planners with random settings look for solutions, mostly setting out from the furthest
//! *foothold* that an earlier one reached. The shortest solution so far is the *champion*, and half of the
//! time goes to polishing it. Polishing cannot change the broad plan of a path, so the other half goes to
//! new attempts, whose solutions are polished while they look like winning.

use std::time::{Duration, Instant};

use fastrand::Rng;
use slidebox_core::engine::{Finish, Key, Space};

use super::attempt::Sighting;
use super::planner::Planner;
use super::polish::Polish;
use super::scout::Scout;
use crate::context::Context;
use crate::error::Halting;

const MAX_BYTES: u64 = 1500 << 20;
/// The positions that the briefest scouts may visit.
const BASE_ALLOWANCE: usize = 1 << 18;
/// The positions that a planner may visit without getting nearer.
const PLANNER_ALLOWANCE: usize = 1 << 20;
/// Generous for a position of any but the widest keys, with its share of a scout's tables.
const BYTES_PER_POSITION: usize = 1024;

enum Rival<K> {
    None,
    Scout { scout: Box<Scout<K>>, allowance: usize },
    Planner(Box<Planner<K>>),
    Challenger(Box<Polish<K>>),
}

pub struct Hunter<K> {
    space: Space<K>,
    rng: Rng,
    /// A quarter is for the champion and the rest for its rival.
    max_bytes: usize,
    champion: Option<Polish<K>>,
    rival: Rival<K>,
    /// The time spent on each since there has been a champion.
    champion_time: Duration,
    rival_time: Duration,
    /// The least distance that an attempt has reached since the last solution, and the way there.
    foothold: (u32, Vec<K>),
    scouts_sent: usize,
    is_unsolvable: bool,
}

impl<K: Key> Hunter<K> {
    /// A hunter in a space that is not folded. Hunters with different seeds take different ways.
    pub fn new(context: &Context, space: &Space<K>, seed: u64) -> Self {
        let share = context.memory.limit() / (4 * context.workers.threads() as u64);
        let mut finished = Vec::new();
        space.select_finished(&[space.start()], &mut finished);
        Self {
            space: space.clone(),
            rng: Rng::with_seed(seed),
            max_bytes: share.min(MAX_BYTES) as usize,
            champion: (!finished.is_empty()).then(|| Polish::new(finished)),
            rival: Rival::None,
            champion_time: Duration::ZERO,
            rival_time: Duration::ZERO,
            foothold: (u32::MAX, vec![space.start()]),
            scouts_sent: 0,
            is_unsolvable: matches!(space.atlas().finish, Finish::Never),
        }
    }

    /// The shortest path so far.
    pub fn best(&self) -> Option<&[K]> {
        self.champion.as_ref().map(Polish::path)
    }

    /// Whether it has shown that there is no solution.
    pub fn is_unsolvable(&self) -> bool {
        self.is_unsolvable
    }

    /// Takes over `path` if it is shorter than the best.
    pub fn adopt(&mut self, path: &[K]) {
        if self.best().is_none_or(|best| path.len() < best.len()) {
            self.champion = Some(Polish::new(path.to_vec()));
        }
    }

    /// Hunts until `until`, or until there is nothing left to find. It never stops for lack of memory.
    pub fn work(&mut self, context: &Context, until: Instant) -> Halting<()> {
        let mut now = Instant::now();
        while now < until && !self.is_unsolvable && self.best().is_none_or(|best| best.len() > 1) {
            context.poll()?;
            let has_champion = self.champion.is_some();
            let spent = match &mut self.champion {
                Some(champion) if self.champion_time <= self.rival_time => {
                    champion.advance(context, &self.space, &mut self.rng, self.max_bytes / 4);
                    &mut self.champion_time
                }
                _ => {
                    self.advance_rival(context);
                    &mut self.rival_time
                }
            };
            let before = std::mem::replace(&mut now, Instant::now());
            if has_champion {
                *spent += now - before;
            }
        }
        Ok(())
    }

    fn advance_rival(&mut self, context: &Context) {
        self.rival = match std::mem::replace(&mut self.rival, Rival::None) {
            Rival::None => self.begin_attempt(context),
            Rival::Scout { mut scout, allowance } => {
                let known = scout.visited();
                let sighting = scout.advance(&self.space);
                context.monitor.add_visited((scout.visited() - known) as u64);
                match sighting {
                    Ok(Sighting::Nothing) if scout.visited_in_vain() < allowance => {
                        Rival::Scout { scout, allowance }
                    }
                    sighting => self.debrief(sighting, scout.foothold()),
                }
            }
            Rival::Planner(mut planner) => {
                let known = planner.visited();
                let sighting = planner.advance(context, &self.space);
                context.monitor.add_visited((planner.visited() - known) as u64);
                match sighting {
                    Ok(Sighting::Nothing) if planner.visited_in_vain() < PLANNER_ALLOWANCE => {
                        Rival::Planner(planner)
                    }
                    sighting => self.debrief(sighting, planner.foothold(&self.space)),
                }
            }
            Rival::Challenger(mut challenger) => {
                challenger.advance(context, &self.space, &mut self.rng, self.max_bytes / 4);
                self.weigh(challenger)
            }
        };
    }

    /// Learns what it can from an attempt that has ended.
    fn debrief(&mut self, sighting: Halting<Sighting<K>>, foothold: (u32, Vec<K>)) -> Rival<K> {
        match sighting {
            Ok(Sighting::Solution(path)) => {
                self.foothold = (u32::MAX, vec![self.space.start()]);
                return self.weigh(Box::new(Polish::new(path)));
            }
            Ok(Sighting::Unsolvable) => self.is_unsolvable = true,
            // An attempt fails only for lack of memory, which dropping it gives back.
            Ok(Sighting::Nothing | Sighting::DeadEnd) | Err(_) => {
                // At the same distance, a way that builds on the old one has cleared more.
                let builds_on = foothold.1.starts_with(&self.foothold.1);
                if foothold.0 < self.foothold.0 || (foothold.0 == self.foothold.0 && builds_on) {
                    self.foothold = foothold;
                }
            }
        }
        Rival::None
    }

    fn begin_attempt(&mut self, context: &Context) -> Rival<K> {
        let free = context.memory.limit().saturating_sub(context.memory.used());
        let max_bytes = free.min((self.max_bytes / 4 * 3) as u64) as usize;
        // A foothold may be a trap, so some attempts set out from further back.
        let way = &self.foothold.1;
        let length = match self.rng.u32(..6) {
            0 => 1,
            // Ways through footholds are long, and only worth it while there is no solution at all.
            2..=4 if self.champion.is_some() => 1,
            1 => self.rng.usize(1..=way.len()),
            _ => way.len(),
        };
        // Planners solve boards that scouts cannot, but scouts find shorter ways.
        let planners_in_eight = if self.champion.is_some() { 2 } else { 5 };
        if self.scouts_sent > 0 && self.rng.u32(..8) < planners_in_eight {
            return Planner::new(context, &self.space, &way[..length], &mut self.rng, max_bytes)
                .map_or(Rival::None, |planner| Rival::Planner(Box::new(planner)));
        }
        self.scouts_sent += 1;
        // Allowances go 1, 2, 1, 4, 1, 2, 1, 8, so that each size gets an equal share of the time.
        let allowance = BASE_ALLOWANCE << self.scouts_sent.trailing_zeros().min(10);
        let max_bytes = allowance.saturating_mul(BYTES_PER_POSITION).min(max_bytes);
        Scout::new(context, &self.space, &way[..length], &mut self.rng, max_bytes)
            .map_or(Rival::None, |scout| Rival::Scout { scout: Box::new(scout), allowance })
    }

    /// Crowns a challenger, keeps it or drops it.
    fn weigh(&mut self, challenger: Box<Polish<K>>) -> Rival<K> {
        let length = challenger.path().len();
        let Some(champion) = self.champion.as_ref().filter(|champion| champion.path().len() <= length) else {
            self.champion = Some(*challenger);
            return Rival::None;
        };
        // The more polish it has had, the nearer it must be.
        let (best, doublings) = (champion.path().len(), challenger.doublings());
        let is_promising = doublings == 0
            || (doublings <= champion.doublings() && (length - best) * doublings * doublings <= 2 * best);
        if is_promising { Rival::Challenger(challenger) } else { Rival::None }
    }
}
