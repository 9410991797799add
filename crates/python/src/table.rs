//! A table that is solved once, and kept to be written out in any format.

use modnim_conjecture::Diagnostic;
use modnim_facade::files;
use modnim_report::sheet::{Request, Sheet, is_file};
use modnim_report::table::Export;
use modnim_report::verdict::hindrance;
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::refusal;
use crate::run::Settings;

/// The width of text, as in a cell of a notebook.
const WIDTH: usize = 100;

/// `None` if it is too large to hold.
type Held<'a> = Option<modnim_report::table::Table<'a>>;

self_cell::self_cell!(
    struct Filled {
        owner: Sheet,
        #[covariant]
        dependent: Held,
    }
);

/// A solved table.
#[pyclass(frozen, module = "modnim._native")]
pub struct Table(Filled);

#[pymethods]
impl Table {
    fn export(&self, py: Python, format: &str, renumber: bool) -> PyResult<String> {
        let export = match (format, renumber) {
            ("bfile", true) => Ok(Export::RenumberedBFile),
            (_, true) => Err(Diagnostic::new("only a b-file is renumbered")),
            ("text", _) => Ok(Export::Text { width: WIDTH }),
            ("markdown", _) => Ok(Export::Markdown),
            ("latex", _) => Ok(Export::Latex),
            ("bfile", _) => Ok(Export::BFile),
            ("svg", _) => Ok(Export::Svg),
            _ => Err(
                Diagnostic::new(format!("there is no format `{format}`")).with_hint(
                    "write text, markdown, latex, bfile or svg; `to_pandas()` leads to others",
                ),
            ),
        };
        let written = export.and_then(|export| match self.0.borrow_dependent() {
            Some(table) => py.detach(|| table.export(export)),
            None => Err(Diagnostic::new("the table is too large to lay out")
                .with_hint("narrow a range, or use `to_pandas()`")),
        });
        written.map_err(refusal)
    }
}

/// The table; its columns and why it is not whole, as an object; and its rows, as arrays.
#[pyfunction]
pub fn table(
    py: Python,
    expressions: Vec<String>,
    ranges: Vec<(String, String)>,
    hypothesis: Option<String>,
    grundy: bool,
    title: Option<String>,
    settings: Settings,
) -> PyResult<(Table, String, String)> {
    settings.run(py, move |run| {
        let located = |expression: String| match is_file(&expression) {
            true => files::locate(expression.as_ref()).display().to_string(),
            false => expression,
        };
        let mut request = Request::default();
        request.expressions = expressions.into_iter().map(located).collect();
        (request.ranges, request.hypothesis) = (ranges, hypothesis);
        (request.grundy, request.title, request.rules) = (grundy, title, run.rules.clone());

        let (mut about, mut rows) = (Value::Null, String::new());
        let filled = Filled::try_new(request.compile()?, |sheet| {
            let (table, report) = sheet.fill(&mut run.session, &run.budget, &mut |row| {
                rows.push(if rows.is_empty() { '[' } else { ',' });
                rows += &Value::Array(row).to_string();
            })?;
            let reason = (report.obstacle).map(|it| hindrance(sheet.conjecture(), &it));
            about = json!({ "columns": sheet.columns(), "reason": reason });
            Ok::<_, Diagnostic>(table)
        })?;
        rows += if rows.is_empty() { "[]" } else { "]" };
        Ok((Table(filled), about.to_string(), rows))
    })
}
