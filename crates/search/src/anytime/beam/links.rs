//! The tree of moves that lead to a beam's positions. Nearly all of its branches die within a few layers, and are
//! dropped.

use slidebox_bfs::Halting;
use slidebox_bfs::runtime::{Budget, Lease};
use slidebox_core::engine::{PlacementId, Shift};

use super::Node;

/// Dead branches are dropped when the tree has grown this many times, and is not tiny.
const GROWTH: usize = 4;
const LEAST_SIZE: usize = 1 << 12;

/// A move from an earlier link's position.
#[derive(Clone, Copy)]
pub struct Link {
    parent: u32,
    shift: Shift,
}

impl Link {
    /// It is the first link, and its own parent.
    pub const ROOT: Self = Self { parent: 0, shift: Shift { from: PlacementId(0), to: PlacementId(0) } };
}

pub struct Links {
    /// Parents come before their children, and the last layer comes last.
    tree: Vec<Link>,
    layer_size: usize,
    /// The size at which dead branches are next dropped.
    limit: usize,
    lease: Lease,
}

impl Links {
    pub fn new(memory: &Budget) -> Self {
        Self { tree: vec![Link::ROOT], layer_size: 1, limit: LEAST_SIZE, lease: memory.charge(0) }
    }

    /// For a child of the last layer.
    pub fn link_to(&self, child: &Node) -> Link {
        Link { parent: (self.tree.len() - self.layer_size) as u32 + child.parent, shift: child.shift }
    }

    /// Adds children of the last layer. The way to `held` is kept too.
    pub fn add_layer(&mut self, children: &[Node], held: &mut Link) -> Halting<()> {
        // The list has room to spare, and dropping branches takes a number for each link.
        self.lease.resize((self.tree.len() + children.len()) * (2 * size_of::<Link>() + size_of::<u32>()))?;
        let first = (self.tree.len() - self.layer_size) as u32;
        self.tree
            .extend(children.iter().map(|child| Link { parent: first + child.parent, shift: child.shift }));
        self.layer_size = children.len();
        if self.tree.len() > self.limit {
            self.drop_dead(held);
            self.limit = LEAST_SIZE.max(GROWTH * self.tree.len());
        }
        Ok(())
    }

    fn drop_dead(&mut self, held: &mut Link) {
        // A 1 for each live link, and then its new index.
        let mut numbers = vec![0_u32; self.tree.len()];
        numbers[self.tree.len() - self.layer_size..].fill(1);
        numbers[held.parent as usize] = 1;
        for (index, link) in self.tree.iter().enumerate().rev() {
            numbers[link.parent as usize] |= numbers[index];
        }
        let mut live = 0;
        for index in 0..self.tree.len() {
            let is_live = std::mem::replace(&mut numbers[index], live);
            let link = self.tree[index];
            self.tree[live as usize] = Link { parent: numbers[link.parent as usize], ..link };
            live += is_live;
        }
        self.tree.truncate(live as usize);
        held.parent = numbers[held.parent as usize];
    }

    /// The moves from the root up to and including `last`.
    pub fn path(&self, last: Link) -> Vec<Shift> {
        let earlier = |link: &Link| (link.parent > 0).then(|| self.tree[link.parent as usize]);
        let shifts = std::iter::successors(Some(last), earlier).map(|link| link.shift);
        let mut path: Vec<_> = shifts.filter(|shift| shift.from != shift.to).collect();
        path.reverse();
        path
    }
}
