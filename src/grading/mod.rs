//! Marks against a rubric: the same secret games for every submission, and what is handed back.

mod autograder;
mod evidence;
mod feedback;
mod folder;
mod marking;
mod marks;
mod rubric;
mod secret_seed;
mod sheet;
mod tables;
mod task;
mod usual;
mod version_1;

pub use folder::GradesFolder;
pub use marking::{Again, Marking};
pub use rubric::{GivenTerms, Rubric};
pub use secret_seed::SecretSeed;
pub use sheet::Sheet;
pub use usual::{StatedTerms, usual_rubric};
