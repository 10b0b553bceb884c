//! One request for solutions: what is asked, of which puzzle, and what it may use.

use slidebox_bfs::Paths;
use slidebox_bfs::runtime::Peers;
use slidebox_bfs::store::Resources;
use slidebox_core::engine::Space;

use crate::heuristic::PatternCache;
use crate::options::Strategy;
use crate::tuning::Tuning;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub space: &'a Space,
    pub paths: Paths,
    pub strategy: Strategy,
    pub tuning: &'a Tuning,
    pub cache: Option<&'a PatternCache>,
    pub resources: Resources<'a>,
    pub peers: &'a Peers<'a>,
}

impl Request<'_> {
    pub fn is_alone_and_unsaved(self) -> bool {
        !self.peers.is_cluster() && self.resources.disk.save_path.is_none()
    }
}
