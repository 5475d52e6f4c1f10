//! Explore a build to learn an oracle, or to check it against one.
//!
//! A [`Patrol`] makes the runs. An [`Inspection`] judges them, and has a [`Finding`] for each
//! invariant that they break, and a [`Crashed`] for each crash.
//!
//! ```
//! use reenact::oracle::Learner;
//! use reenact::patrol::Patrol;
//! use reenact::replay::Session;
//! use reenact::sim::demo::Demo;
//!
//! let (mut patrol, mut session) = (Patrol::new().with_steps(15), Session::new(Demo::sound()));
//! let mut learner = Learner::new();
//! for _ in 0..5 {
//!     learner.add("a walk", &patrol.walk(&mut session, &())?);
//! }
//! let oracle = learner.oracle()?;
//! assert!(oracle.states().any(|state| state == "MainActivity"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use reenact_check::{Crashed, Finding, Inspection};
pub use reenact_explore::Patrol;
