//! Errors, advice, statuses and `repr`s, as Python users read them.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use slidebox_core::ReadOption;
use slidebox_search::Limit;

pub fn invalid(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// How `Puzzle.parse` is given an option.
pub fn keyword(option: ReadOption) -> String {
    match option {
        ReadOption::Format(format) => format!("format=\"{format}\""),
        ReadOption::AnyFormat => "format=".to_owned(),
        ReadOption::BlankFirst => "blank_first=True".to_owned(),
        ReadOption::Snail => "snail=True".to_owned(),
        ReadOption::GoalText => "goal=".to_owned(),
        ReadOption::Goal => "a `goal:` grid in its text".to_owned(),
        ReadOption::Red => "red=".to_owned(),
        ReadOption::Floor => "floor=".to_owned(),
        ReadOption::Pair => "pair=True".to_owned(),
        _ => option.to_string(),
    }
}

/// The `status` and the `reason` of a search that either ends or reaches a limit.
pub fn ending(limit: Option<Limit>) -> (String, Option<String>) {
    (if limit.is_some() { "limit" } else { "complete" }.to_owned(), limit.map(|limit| limit.to_string()))
}

/// The `repr` of a result: its class, and those of these attributes that it has.
pub fn describe(result: &Bound<PyAny>, names: &[&str]) -> PyResult<String> {
    let mut fields = Vec::new();
    for name in names {
        let value = result.getattr(*name)?;
        fields.extend((!value.is_none()).then(|| format!("{name}={value:?}")));
    }
    Ok(format!("<{} {}>", result.get_type().name()?, fields.join(" ")))
}
