//! The ways in which a command can fail.

use std::io::ErrorKind;

pub enum Failure {
    /// A file or a value is wrong. The message is ready to print.
    Input(String),
    /// The command has already printed its own error messages.
    Reported,
    /// The command line is wrong.
    Usage(String),
    /// The reader of the output has closed the pipe, as `head` does. This is not an error.
    ClosedPipe,
}

pub type Outcome<T = ()> = Result<T, Failure>;

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Input(format!("error: {}", crate::map::escaped(&message)))
    }
}

impl From<crate::BrokenMap> for Failure {
    fn from(broken: crate::BrokenMap) -> Self {
        Self::Input(broken.to_string())
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        if error.kind() == ErrorKind::BrokenPipe {
            Self::ClosedPipe
        } else {
            format!("cannot write the output: {error}").into()
        }
    }
}
