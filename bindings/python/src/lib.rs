//! The extension module `queens._core`. It passes requests on to the core, with the GIL released.

#[cfg(unix)]
#[path = "../../../src/out_of_memory.rs"]
mod out_of_memory;

#[pyo3::pymodule]
mod _core {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use pyo3::exceptions::PyOSError;
    use pyo3::prelude::*;
    use queens::front::native::{self, Next};
    use queens::host::Workers;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    pyo3::create_exception!(
        _core,
        Refused,
        pyo3::exceptions::PyException,
        "Holds a reply in JSON."
    );

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("Refused", module.py().get_type::<Refused>())
    }

    /// Describes how to start a worker process. `worker` is the Python interpreter and its
    /// arguments.
    fn workers(worker: Vec<OsString>) -> Workers {
        let mut words = worker.into_iter();
        Workers::command(words.next().unwrap_or_default(), words)
    }

    #[pyfunction]
    fn answer(py: Python<'_>, request: &str, worker: Vec<OsString>) -> PyResult<String> {
        let signals = || Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()));
        py.detach(|| native::answer(request, workers(worker), signals))
    }

    #[pyfunction]
    fn main(py: Python<'_>, words: Vec<OsString>, worker: Vec<OsString>) -> u8 {
        py.detach(|| native::main(words, workers(worker)))
    }

    #[pyfunction]
    fn write_file(py: Python<'_>, path: PathBuf, text: &str) -> PyResult<()> {
        py.detach(|| native::write_file(&path, text))
            .map_err(PyOSError::new_err)
    }

    #[pyclass(frozen)]
    struct Solutions(native::Solutions);

    #[pymethods]
    impl Solutions {
        #[new]
        fn new(request: &str) -> PyResult<Self> {
            native::Solutions::start(request)
                .map(Self)
                .map_err(Refused::new_err)
        }

        fn take(&self, py: Python<'_>) -> PyResult<Option<Vec<(u64, u64)>>> {
            loop {
                match py.detach(|| self.0.next()) {
                    Next::Solution(squares) => return Ok(Some(squares)),
                    Next::Pending => py.check_signals()?,
                    Next::End => return Ok(None),
                    Next::Error(reply) => return Err(Refused::new_err(reply)),
                }
            }
        }
    }
}
