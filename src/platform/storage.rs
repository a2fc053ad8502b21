//! The place where a player's own files, the settings and the saved games, are kept.

use web_time::SystemTime;

use crate::Problem;

/// Holds text files by name. A name may have slashes in it.
pub trait Storage {
    /// Returns what a message should call a file.
    fn describe(&self, name: &str) -> String;
    /// Returns when a file was last written, or `None` if there is no such file.
    fn modified(&self, name: &str) -> Option<SystemTime>;
    fn read(&self, name: &str, max_size: usize) -> Result<String, Box<Problem>>;
    /// Replaces a file as a whole, or leaves it as it was. The error is a clause for the user.
    fn write(&self, name: &str, text: &str) -> Result<(), String>;
}
