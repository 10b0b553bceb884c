//! Accounts for bytes, so that a search stops at its limit before the system stops it.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use super::machine;
use crate::Limit;
use crate::error::Halting;

/// Any machine has this much to spare, so a small search never asks how much there is.
const ALWAYS_AVAILABLE: u64 = 8 << 20;

/// Clones share one account.
#[derive(Clone, Default)]
pub struct Budget(Arc<Account>);

#[derive(Default)]
struct Account {
    limit: OnceLock<u64>,
    used: AtomicU64,
    peak: AtomicU64,
}

impl Budget {
    /// With no limit given or set, the limit is a safe share of the machine's memory.
    pub fn new(limit: Option<u64>) -> Self {
        Self(Arc::new(Account { limit: limit.map(OnceLock::from).unwrap_or_default(), ..Account::default() }))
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
        self.0.peak.fetch_max(self.0.used.fetch_add(bytes, Relaxed) + bytes, Relaxed);
        Lease { budget: self.clone(), bytes }
    }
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
        let budget = &self.budget;
        let bytes = bytes as u64;
        if let Some(released) = self.bytes.checked_sub(bytes) {
            budget.0.used.fetch_sub(released, Relaxed);
        } else {
            let extra = bytes - self.bytes;
            let grown = |used: u64| used.checked_add(extra).filter(|&total| budget.is_within(total, 1));
            let before = budget.0.used.fetch_update(Relaxed, Relaxed, grown).map_err(|_| Limit::Memory)?;
            budget.0.peak.fetch_max(before + extra, Relaxed);
        }
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.budget.0.used.fetch_sub(self.bytes, Relaxed);
    }
}
