//! Other formats in; a document and its images out. All knowledge of those formats ends here.

pub mod doom;

use std::collections::HashMap;

use crate::assets::Image;
use crate::map::{Code, Document, KeyPath, Problem};

#[derive(Debug, Default)]
pub struct Imported {
    pub document: Document,
    /// By their paths in the document.
    pub images: HashMap<String, Image>,
    pub warnings: Vec<Problem>,
}

impl Imported {
    /// One warning for all the cases of one kind, if there are any.
    fn warn(&mut self, what: &str, cases: impl IntoIterator<Item = impl ToString>, help: &str) {
        const NAMED: usize = 6;
        let cases: Vec<String> = cases.into_iter().map(|case| case.to_string()).collect();
        if !cases.is_empty() {
            let more = if cases.len() > NAMED {
                format!(" and {} more", cases.len() - NAMED)
            } else {
                String::new()
            };
            let message = format!("{what}: {}{more}", cases[..cases.len().min(NAMED)].join(", "));
            self.warnings.push(Problem::new(Code::Imported, KeyPath::default(), message, help));
        }
    }
}

fn unreadable(message: impl Into<String>, help: impl Into<String>) -> Box<Problem> {
    Box::new(Problem::new(Code::Unreadable, KeyPath::default(), message, help))
}
