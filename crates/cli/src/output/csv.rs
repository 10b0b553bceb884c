//! Results as rows for a spreadsheet.

use serde_json::Value;

/// A cell of text. A spreadsheet would run one that starts like a formula, so that gets a `'` in front.
pub fn text(text: &str) -> String {
    let guard = if text.starts_with(['=', '+', '-', '@', '\'', '\t', '\r']) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}

/// The fields of a JSON result that `columns` name, as a line.
pub fn row(columns: &str, result: &Value) -> String {
    let cells = columns.split(',').map(|column| cell(&result[column]));
    cells.collect::<Vec<_>>().join(",") + "\n"
}

pub fn cell(field: &Value) -> String {
    let word =
        |played: &Value| ["piece", "path"].map(|part| played[part].as_str().unwrap_or_default()).join(":");
    match field {
        Value::Null => String::new(),
        Value::String(words) => text(words),
        Value::Array(moves) => text(&moves.iter().map(word).collect::<Vec<_>>().join(" ")),
        Value::Object(_) => text(&word(field)),
        other => other.to_string(),
    }
}
