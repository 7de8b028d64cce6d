//! Marks against a rubric: the same secret games for every submission, and what is handed back.

mod adjustments;
mod advice;
mod autograder;
mod dry_run;
mod evidence;
mod feedback;
mod folder;
mod gradebook;
mod late;
mod marking;
mod marks;
mod rubric;
mod secret_seed;
mod sheet;
mod students;
mod tables;
mod task;
mod usual;
mod version_1;

pub use autograder::write_unfinished_results;
pub use dry_run::DryRun;
pub use folder::GradesFolder;
pub use gradebook::Gradebook;
pub use marking::{Again, Marking};
pub use rubric::{GivenTerms, Rubric};
pub use secret_seed::SecretSeed;
pub use sheet::Sheet;
pub use usual::{StatedTerms, usual_rubric};
