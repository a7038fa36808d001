//! Which addresses a job may reach, and the gate that holds it to that.

mod gate;
mod policy;

pub use gate::Gate;
pub use policy::{Allowed, Policy};
