//! Errors, statuses and `repr`s, as Python users read them.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use slidebox_search::Limit;

pub fn invalid(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// The `status` and the `reason` of a search that either ends or reaches a limit.
pub fn ending(limit: Option<Limit>) -> (&'static str, Option<String>) {
    (if limit.is_some() { "limit" } else { "complete" }, limit.map(|limit| limit.to_string()))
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
