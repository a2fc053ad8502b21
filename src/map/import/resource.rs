//! The files that an import takes its levels and its art from.

use crate::map::Problem;

/// One file, archive or folder in a stack of resources.
pub struct Resource {
    /// The name that the user gave it.
    pub name: String,
    pub contents: Contents,
}

pub enum Contents {
    File(Vec<u8>),
    /// The files of a folder or a zip archive, sorted by their paths, which have `/` between their parts.
    Tree(Vec<(String, Vec<u8>)>),
}

impl Resource {
    /// Makes a problem say that it is this base's, and not the level's own file's.
    pub fn blame(name: &str, mut problem: Box<Problem>) -> Box<Problem> {
        problem.message = format!("the base {name}: {}", problem.message);
        problem
    }
}
