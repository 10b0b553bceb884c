//! Accounts for bytes, so that a search stops at its limit before the system stops it.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use crossbeam::utils::CachePadded;

use super::{Cancel, machine};
use crate::Limit;
use crate::error::Halting;

/// Any machine has this much to spare, so a small search never asks how much there is.
const ALWAYS_AVAILABLE: u64 = 8 << 20;

/// A part of a budget tells the whole of its bytes in multiples of this, so that small searches never contend there.
const GRAIN: u64 = 256 << 10;

/// Clones share one account.
#[derive(Clone, Default)]
pub struct Budget(Arc<Account>);

#[derive(Default)]
struct Account {
    limit: OnceLock<u64>,
    used: CachePadded<AtomicU64>,
    peak: AtomicU64,
    /// The budget that this is a part of, and a flag that is raised when either refuses a request.
    whole: Option<(Budget, Cancel)>,
}

impl Budget {
    /// With no limit given or set, the limit is a safe share of the machine's memory.
    pub fn new(limit: Option<u64>) -> Self {
        Self(Arc::new(Account { limit: limit.map(OnceLock::from).unwrap_or_default(), ..Account::default() }))
    }

    /// An account of its own for one of several searches, any of which may take all that the others leave.
    pub fn part(&self, on_refusal: Cancel) -> Self {
        let whole = Some((self.clone(), on_refusal));
        Self(Arc::new(Account { limit: self.limit().into(), whole, ..Account::default() }))
    }

    pub fn is_part(&self) -> bool {
        self.0.whole.is_some()
    }

    pub fn set_limit(&self, bytes: u64) {
        self.0.limit.get_or_init(|| bytes);
    }

    pub fn limit(&self) -> u64 {
        *self.0.limit.get_or_init(machine::default_memory)
    }

    pub fn used(&self) -> u64 {
        self.0.used.load(Relaxed)
    }

    pub fn peak(&self) -> u64 {
        self.0.peak.load(Relaxed)
    }

    /// Whether `bytes` are within one part in `parts` of the limit.
    pub fn is_within(&self, bytes: u64, parts: u64) -> bool {
        let scaled = bytes.saturating_mul(parts);
        (self.0.limit.get().is_none() && scaled <= ALWAYS_AVAILABLE) || scaled <= self.limit()
    }

    /// Whether `extra` more bytes would leave at most this many hundredths of the limit in use.
    pub fn would_be_within(&self, extra: usize, hundredths: u64) -> bool {
        self.is_within((self.used() + extra as u64) * 100 / hundredths, 1)
    }

    /// Sets bytes aside before they are allocated.
    pub fn reserve(&self, bytes: usize) -> Halting<Lease> {
        let mut lease = self.charge(0);
        lease.resize(bytes)?;
        Ok(lease)
    }

    /// Records bytes that the search cannot start without. If they pass the limit, the next request fails.
    pub fn charge(&self, bytes: usize) -> Lease {
        let bytes = bytes as u64;
        if bytes > 0 {
            self.add(bytes);
        }
        Lease { budget: self.clone(), bytes }
    }

    fn add(&self, bytes: u64) {
        let before = self.0.used.fetch_add(bytes, Relaxed);
        self.note_growth(before, before + bytes);
    }

    fn try_add(&self, bytes: u64) -> Result<(), Limit> {
        let fits_whole = |used| {
            let grains = grains_between(used, used + bytes);
            self.0
                .whole
                .as_ref()
                .is_none_or(|(whole, _)| grains == 0 || whole.would_be_within(grains as usize, 100))
        };
        let grown =
            |used: u64| used.checked_add(bytes).filter(|&total| self.is_within(total, 1) && fits_whole(used));
        let Ok(before) = self.0.used.fetch_update(Relaxed, Relaxed, grown) else {
            if let Some((_, on_refusal)) = &self.0.whole {
                on_refusal.cancel();
            }
            return Err(Limit::Memory);
        };
        self.note_growth(before, before + bytes);
        Ok(())
    }

    fn note_growth(&self, before: u64, after: u64) {
        if after > self.peak() {
            self.0.peak.fetch_max(after, Relaxed);
        }
        if let (Some((whole, _)), grains @ 1..) = (&self.0.whole, grains_between(before, after)) {
            whole.add(grains);
        }
    }

    fn release(&self, bytes: u64) {
        if bytes == 0 {
            return;
        }
        let before = self.0.used.fetch_sub(bytes, Relaxed);
        if let Some((whole, _)) = &self.0.whole {
            whole.release(grains_between(before - bytes, before));
        }
    }
}

/// The bytes of the whole grains that one total has and a lesser one lacks.
fn grains_between(less: u64, more: u64) -> u64 {
    (more / GRAIN - less / GRAIN) * GRAIN
}

/// Bytes that go back to the budget when this is dropped.
pub struct Lease {
    budget: Budget,
    bytes: u64,
}

impl Lease {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn resize(&mut self, bytes: usize) -> Halting<()> {
        let bytes = bytes as u64;
        match self.bytes.checked_sub(bytes) {
            Some(released) => self.budget.release(released),
            None => self.budget.try_add(bytes - self.bytes)?,
        }
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.budget.release(self.bytes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_share_one_limit_and_each_hears_of_its_own_refusal() {
        let whole = Budget::new(Some(10 << 20));
        let refusals = [Cancel::new(), Cancel::new()];
        let [one, other] = refusals.clone().map(|flag| whole.part(flag));
        let lease = one.reserve(7 << 20).unwrap();
        assert!(other.reserve(4 << 20).is_err());
        assert_eq!(refusals.map(|flag| flag.is_cancelled()), [false, true]);
        drop(lease);
        assert!(other.reserve(9 << 20).is_ok());
        assert_eq!([whole.used(), one.peak(), whole.peak()], [0, 7 << 20, 9 << 20]);
    }
}
