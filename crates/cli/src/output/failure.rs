//! Bad input, explained to a person and to a program.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::Serialize;
use slidebox_core::ParseError;
use slidebox_core::text::printable;

use super::status::Status;
use super::terminal::Row;
use super::{Page, Record, advice};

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
    pub fn pointing(origin: &str, error: &ParseError) -> Self {
        let hint = error
            .guessed_format()
            .map(|format| format!("it was read as `{format}`; if it is not, name its `--format`"));
        let [before, marked, after] = error.excerpt();
        let snippet = Snippet::source(format!("{before}{marked}{after}"))
            .path(origin)
            .line_start(error.line())
            .annotation(AnnotationKind::Primary.span(before.len()..before.len() + marked.len()));
        let with_flag = advice::with_flag(error);
        let report = Level::ERROR.primary_title(error.cause() + &with_flag).element(snippet);
        let report = report.elements(hint.iter().map(|hint| Level::NOTE.message(hint)));
        let aside = hint.as_ref().map(|hint| format!(" ({hint})")).unwrap_or_default();
        let plain = Self::about(origin, format!("{error}{with_flag}{aside}"));
        let has_excerpt = error.excerpt() != [""; 3];
        Self {
            place: Some(Place { line: error.line(), column: error.column() }),
            diagnostic: if has_excerpt { Renderer::styled().render(&[report]) } else { plain.diagnostic },
            ..plain
        }
    }
}

impl Record for Failure {
    fn text(&self, _: Page) -> String {
        format!("{}\n", self.diagnostic.trim_end())
    }

    fn row(&self) -> Option<Row<'_>> {
        Some(Row { status: self.status, result: String::new(), cost: None, name: &self.message })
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
