//! Lets a page load alone, without having others wait for the quiet period that shows that it is done.

use std::sync::{Mutex, OnceLock};

use crate::model::{Conditions, Vitals};

/// Holds a lock, which keeps the others back, until the first pause in the page's requests.
pub struct HeadStart<Guard> {
    guard: Mutex<Option<Guard>>,
    early: OnceLock<Option<Vitals>>,
}

impl<Guard> HeadStart<Guard> {
    pub fn new(guard: Guard) -> Self {
        Self { guard: Some(guard).into(), early: OnceLock::new() }
    }

    pub fn end(&self, timings: Option<Vitals>) {
        self.early.get_or_init(|| timings);
        self.guard.lock().unwrap().take();
    }

    /// Whether all of these timings were reached by then, and so without company.
    pub fn covered(&self, last: &Vitals) -> bool {
        let timings = |vitals: &Vitals| [vitals.ttfb, vitals.fcp, vitals.lcp, vitals.tti, vitals.tbt, vitals.cls];
        self.early.get().and_then(Option::as_ref).is_some_and(|early| timings(early) == timings(last))
    }
}

pub fn as_cold(vitals: Vitals) -> Vitals {
    Vitals { conditions: Conditions::ColdAlone, ..vitals }
}
