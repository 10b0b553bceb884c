//! Results that are only their fields.

/// Gives a class a `repr` with some of its fields, and lets it be pickled by all of them. Any other methods follow.
macro_rules! record {
    ($class:ident { $($field:ident),* }, shows [$($shown:literal),*] $(, { $($methods:tt)* })?) => {
        #[pyo3::pymethods]
        impl $class {
            fn __repr__(this: &pyo3::Bound<Self>) -> pyo3::PyResult<String> {
                $crate::wording::describe(this, &[$($shown),*])
            }

            fn __reduce__<'py>(this: &pyo3::Bound<'py, Self>) -> pyo3::PyResult<$crate::record::Reduced<'py>> {
                let state = pyo3::types::PyDict::new(this.py());
                $(state.set_item(stringify!($field), &this.get().$field)?;)*
                Ok((this.get_type().getattr("_restore")?, (state,)))
            }

            #[staticmethod]
            #[pyo3(name = "_restore")]
            fn restore(state: &pyo3::Bound<pyo3::PyAny>) -> pyo3::PyResult<Self> {
                Ok(Self { $($field: state.call_method1("get", (stringify!($field),))?.extract()?),* })
            }

            $($($methods)*)?
        }
    };
}

pub(crate) use record;

/// A function that makes an object again, and what to call it with.
pub type Reduced<'py> = (pyo3::Bound<'py, pyo3::PyAny>, (pyo3::Bound<'py, pyo3::types::PyDict>,));
