//! Bad input, explained to a person and to a program.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::Serialize;
use slidebox_core::{BoardText, ParseError, printable};

use crate::status::Status;

#[derive(Serialize)]
pub struct Failure {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(flatten)]
    status: Status,
    message: String,
    #[serde(flatten)]
    place: Option<Place>,
    #[serde(skip)]
    diagnostic: String,
}

#[derive(Serialize)]
struct Place {
    line: usize,
    column: usize,
}

impl Failure {
    pub fn new(message: impl AsRef<str>) -> Self {
        let message = printable(message.as_ref());
        let diagnostic =
            Renderer::styled().render(&[Group::with_title(Level::ERROR.primary_title(&message))]);
        Self { name: None, status: Status::Error, message, place: None, diagnostic }
    }

    /// A failure that concerns the board or file called `name`.
    pub fn about(name: &str, cause: impl std::fmt::Display) -> Self {
        Self { name: Some(name.to_owned()), ..Self::new(format!("{name}: {cause}")) }
    }

    /// A failure that quotes the line at fault and underlines the place.
    pub fn pointing(origin: &str, board: &BoardText, error: &ParseError) -> Self {
        let (span, text) = (error.span(), board.as_str());
        let quote = |part: &str| printable(&part.replace(['\t', '\r'], " "));
        let before = quote(text[..span.bytes.start].rsplit('\n').next().unwrap_or_default());
        let marked = quote(&text[span.bytes.clone()]);
        let after = quote(text[span.bytes.end..].lines().next().unwrap_or_default());
        let snippet = Snippet::source(format!("{before}{marked}{after}"))
            .path(origin)
            .line_start(span.line)
            .annotation(AnnotationKind::Primary.span(before.len()..before.len() + marked.len()));
        let report = Level::ERROR.primary_title(error.kind().to_string()).element(snippet);
        Self {
            place: Some(Place { line: span.line, column: span.column }),
            diagnostic: Renderer::styled().render(&[report]),
            ..Self::about(origin, error)
        }
    }

    /// Explains the failure on standard error. If that is closed there is nobody left to tell.
    pub fn print(&self) {
        writeln!(anstream::stderr(), "{}", self.diagnostic).ok();
    }
}

impl From<clap::Error> for Failure {
    fn from(usage: clap::Error) -> Self {
        let text = usage.to_string();
        let cause = text.trim_start_matches("error: ").lines().take_while(|line| !line.is_empty());
        Self {
            diagnostic: usage.render().ansi().to_string(),
            ..Self::new(cause.map(str::trim).collect::<Vec<_>>().join(" "))
        }
    }
}
