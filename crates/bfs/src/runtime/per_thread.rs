//! Buffers that each thread keeps from one task to the next.

use std::cell::{RefCell, RefMut};

use crossbeam::utils::CachePadded;
use thread_local::ThreadLocal;

pub struct PerThread<T: Send>(ThreadLocal<CachePadded<RefCell<T>>>);

impl<T: Send> PerThread<T> {
    /// This thread's own. It must start no parallel work while it holds it.
    pub fn get(&self, make: impl FnOnce() -> T) -> RefMut<'_, T> {
        self.0.get_or(|| RefCell::new(make()).into()).borrow_mut()
    }

    /// Those of all threads, in no fixed order.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().map(|own| own.get_mut())
    }
}

impl<T: Send> Default for PerThread<T> {
    fn default() -> Self {
        Self(ThreadLocal::new())
    }
}
