//! How a command ends.

use std::io::ErrorKind;

pub enum Failure {
    /// With its cause, ready to print.
    Input(String),
    /// The command has given the cause itself.
    Reported,
    Usage(String),
    /// Whoever read the output has stopped, which is no fault.
    ClosedPipe,
}

pub type Outcome<T = ()> = Result<T, Failure>;

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Input(format!("error: {message}"))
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
