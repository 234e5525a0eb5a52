//! What is tuned, in OpenBench's lines: `name, int|float, start, min, max, c_end, r_end`.

use std::fmt;
use std::io::{self, BufRead};
use std::str::FromStr;

use crate::support::text::{Line, Lines, excerpt, one_line};

const LINE_LIMIT: usize = 1 << 16;
const FORM: &str = "name, int|float, start, min, max, c_end, r_end";

/// One option to tune. It prints as the line that it is read from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Parameter {
    pub name: String,
    pub is_integer: bool,
    pub start: f64,
    pub min: f64,
    pub max: f64,
    /// How far each side's value lies from the current one, in the last iteration.
    pub c_end: f64,
    /// The learning rate of the last iteration.
    pub r_end: f64,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ParameterError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("line {line}: {problem}")]
    Line { line: usize, problem: String },
    #[error("it holds no line of the form '{FORM}'")]
    Empty,
}

/// Reads a line for each parameter. Blank lines, `#` comments and a heading are skipped.
pub(crate) fn read_parameters(source: impl BufRead) -> Result<Vec<Parameter>, ParameterError> {
    let mut parameters: Vec<Parameter> = Vec::new();
    for (text, line) in Lines::of_file(source, LINE_LIMIT).zip(1..) {
        let refuse = |problem| ParameterError::Line { line, problem };
        let Line::Text(text) = text? else {
            return Err(refuse("it is longer than the limit of 64 KiB".into()));
        };
        let text = text.split('#').next().unwrap_or_default();
        let is_heading = parameters.is_empty()
            && fields(text).last().is_some_and(|it| it.eq_ignore_ascii_case("r_end"));
        let is_markup = text.starts_with("sep=") || text.starts_with("```");
        if fields(text).is_empty() || is_heading || is_markup {
            continue;
        }
        let parameter: Parameter = text.parse().map_err(refuse)?;
        if parameters.iter().any(|earlier| earlier.name.eq_ignore_ascii_case(&parameter.name)) {
            return Err(refuse(format!("{} is there twice", excerpt(&parameter.name))));
        }
        parameters.push(parameter);
    }
    if parameters.is_empty() { Err(ParameterError::Empty) } else { Ok(parameters) }
}

/// A spreadsheet may have saved them with quotes, and with semicolons or tabs between them.
fn fields(text: &str) -> Vec<&str> {
    let separator = [';', '\t'].into_iter().find(|&it| text.matches(it).count() >= 6);
    let is_padding = |symbol: char| symbol.is_whitespace() || "\",;\u{1a}".contains(symbol);
    let text = text.trim_end_matches(is_padding);
    let fields = text.split(separator.unwrap_or(',')).map(|it| it.trim_matches(is_padding));
    fields.filter(|_| !text.is_empty()).collect()
}

impl Parameter {
    /// A value as it is shown and sent: whole for an integer, and else to about seven digits.
    pub fn rounded(&self, value: f64) -> f64 {
        let short =
            if self.is_integer { Ok(value.round()) } else { format!("{value:.6e}").parse() };
        // Adding zero turns -0 into 0.
        short.unwrap_or(value).clamp(self.min, self.max) + 0.0
    }

    fn check(&self) -> Result<(), &'static str> {
        let is_whole = [self.min, self.max].iter().all(|limit| limit.fract() == 0.0);
        match self {
            _ if self.name.is_empty() => Err("it has no name"),
            _ if self.name.contains(',') => Err("a name cannot hold a comma"),
            _ if self.min >= self.max => Err("min must be below max"),
            _ if !(self.min..=self.max).contains(&self.start) => {
                Err("start must lie from min to max")
            }
            _ if self.is_integer && !is_whole => Err("an int needs a whole min and max"),
            _ if self.c_end <= 0.0 || self.r_end <= 0.0 => Err("c_end and r_end must be above 0"),
            _ => Ok(()),
        }
    }
}

impl FromStr for Parameter {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let [name, kind, start, min, max, c_end, r_end] = fields(text)[..] else {
            return Err(format!("'{}' does not have the seven fields '{FORM}'", excerpt(text)));
        };
        let is_integer = match kind.to_ascii_lowercase().as_str() {
            "int" => true,
            "float" => false,
            _ => return Err(format!("the type is int or float, not '{}'", excerpt(kind))),
        };
        let [start, min, max, c_end, r_end] = [start, min, max, c_end, r_end].map(|text| {
            let number = text.parse().ok().filter(|number: &f64| number.abs() <= 1e15);
            number.ok_or_else(|| {
                format!("'{}' is not a number such as -1.5, within 1e15", excerpt(text))
            })
        });
        let (name, start, min, max) = (one_line(name), start?, min?, max?);
        let parameter = Self { name, is_integer, start, min, max, c_end: c_end?, r_end: r_end? };
        parameter.check()?;
        Ok(parameter)
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, start, min, max, c_end, r_end, .. } = self;
        let kind = if self.is_integer { "int" } else { "float" };
        write!(f, "{name}, {kind}, {start}, {min}, {max}, {c_end}, {r_end}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, String> {
        let parameters = read_parameters(text.as_bytes()).map_err(|error| error.to_string())?;
        Ok(parameters.iter().map(Parameter::to_string).collect())
    }

    #[test]
    fn a_line_is_read_however_it_was_saved() {
        let clean = "Razor Margin, int, -3, -10, 10, 0.5, 0.002";
        for text in [
            clean,
            "\u{feff}# mine\r\n\r\nRazor Margin,INT,-3.0,-10.0,10.0,.5,2e-3,, # why\r\n,,,\r\n",
            "sep=;\nname;type;start;min;max;c_end;r_end\n\"Razor Margin\";int;-3;-10;10;0.5;0.002",
            "Razor Margin\tint\t-3\t-10\t10\t0.5\t0.002\t",
        ] {
            assert_eq!(read(text).as_deref(), Ok(clean), "{text}");
        }
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        for (text, expected) in [
            ("", "it holds no line"),
            ("\nA, 5", "line 2: 'A, 5' does not have the seven fields"),
            ("A, bool, 1, 0, 2, 1, 1", "line 1: the type is int or float"),
            ("A;float;1,5;0;2;1;1", "line 1: '1,5' is not a number"),
            ("A, B;int;1;0;2;1;1", "line 1: a name cannot hold a comma"),
            ("A,B\tint\t1\t0\t2\t1\t1", "line 1: a name cannot hold a comma"),
            ("A, float, nan, 0, 2, 1, 1", "line 1: 'nan' is not a number"),
            ("A, int, 3, 0, 2, 1, 1", "line 1: start must lie"),
            ("A, int, 1, 2, 0, 1, 1", "line 1: min must be below"),
            ("A, int, 1, 0.5, 2, 1, 1", "line 1: an int needs"),
            ("A, int, 1, 0, 2, 0, 1", "line 1: c_end and r_end"),
            ("A, int, 1, 0, 2, 1, 1\na, int, 1, 0, 2, 1, 1", "line 2: a is there twice"),
        ] {
            let error = read(text).unwrap_err();
            assert!(error.starts_with(expected), "{error}");
        }
    }
}
