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

/// The same for a class that can be indexed and iterated over like the list in its field `found`.
macro_rules! sequence {
    ($class:ident { $($field:ident),* }) => {
        $crate::record::record!($class { $($field),* }, shows ["status", "reason"], {
            fn __len__(&self, py: Python) -> usize {
                self.found.bind(py).len()
            }

            fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, pyo3::types::PyIterator>> {
                self.found.bind(py).try_iter()
            }

            fn __getitem__<'py>(&self, index: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
                self.found.bind(index.py()).as_any().get_item(index)
            }
        });
    };
}

pub(crate) use {record, sequence};

/// A function that makes an object again, and what to call it with.
pub type Reduced<'py> = (pyo3::Bound<'py, pyo3::PyAny>, (pyo3::Bound<'py, pyo3::types::PyDict>,));
