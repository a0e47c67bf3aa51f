//! The checks that Terraform makes on a provider's answers.

mod compatible;
mod valid;

use std::fmt;

use indexmap::IndexSet;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::same_type;
use crate::state::Secrets;
use crate::value::Reported;
use crate::{Path, State, Step, Value};

/// One reason for Terraform to refuse a plan or a result. Sensitive values are
/// [withheld](Value::is_withheld), as in a [`Difference`](super::Difference).
///
/// It serializes as `{"path", "rule", "expected", "found"}`, with each value in the
/// [form](super::Difference#serialized-form) of a difference's sides.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Violation {
    /// Where.
    pub path: Path,
    /// The rule that is broken.
    pub rule: &'static str,
    /// What the configuration or the plan has there.
    pub expected: Value,
    /// What the provider answered.
    pub found: Value,
}

impl Violation {
    /// The [`rule`](Self::rule) of the one violation that every check gives for states of
    /// different schemas, which it does not compare.
    pub const WRONG_SCHEMA: &str = "the states have different schemas";

    fn withheld(&self, secrets: &Secrets<'_>) -> Self {
        Self {
            path: secrets.withhold_path(self.path.clone()),
            rule: self.rule,
            expected: secrets.withhold(&self.path, &self.expected).into_owned(),
            found: secrets.withhold(&self.path, &self.found).into_owned(),
        }
    }
}

impl Serialize for Violation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Violation", 4)?;
        fields.serialize_field("path", &self.path)?;
        fields.serialize_field("rule", self.rule)?;
        fields.serialize_field("expected", &Reported(&self.expected))?;
        fields.serialize_field("found", &Reported(&self.found))?;
        fields.end()
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_root() {
            write!(f, "{}: ", self.path)?;
        }
        write!(f, "{}: expected {}, found {}", self.rule, self.expected, self.found)
    }
}

/// What would make Terraform say "Provider produced invalid plan".
///
/// Assert that it is empty in your provider's tests; see [`Plan::new`](super::Plan::new).
pub fn check_plan(prior: &State, config: &State, planned: &State) -> Vec<Violation> {
    Checker::run(&[config, planned, prior], |checker| {
        checker.planned_object(
            config.schema().block(),
            prior.value(),
            config.value(),
            planned.value(),
        );
        checker.no_write_only(config.schema().block(), planned.value());
    })
}

/// What would make Terraform say "Provider produced inconsistent result after apply".
///
/// ```
/// # use k8s_tfstate::schema::{Attribute, Block, Schema, Usage};
/// use k8s_tfstate::{State, Type, Value, plan::check_result};
///
/// # let schema = Schema::new(0, Block::new([Attribute::new("tier", Type::String, Usage::Optional)]));
/// let planned = State::new(&schema, Value::object([("tier", "web")]))?;
/// let result = State::new(&schema, Value::object([("tier", "db")]))?;
/// assert_eq!(
///     check_result(&planned, &result)[0].to_string(),
///     r#"tier: a known value changed: expected "web", found "db""#,
/// );
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
pub fn check_result(planned: &State, result: &State) -> Vec<Violation> {
    Checker::run(&[planned, result], |checker| {
        checker.compatible(&planned.value().composed(), &result.value().composed());
        checker.no_write_only(result.schema().block(), result.value());
        for path in result.unknown_paths() {
            let expected = planned.value().at(path.steps()).unwrap_or(&Value::UNKNOWN);
            checker.path = path;
            checker.report("a value is still unknown after apply", expected, &Value::UNKNOWN);
        }
    })
}

/// What would make Terraform say "Provider produced inconsistent final plan", when it plans
/// again during apply. Unlike a result, `last` may still hold unknowns.
pub fn check_final_plan(first: &State, last: &State) -> Vec<Violation> {
    Checker::run(&[first, last], |checker| {
        checker.compatible(&first.value().composed(), &last.value().composed());
        checker.no_write_only(last.schema().block(), last.value());
    })
}

/// Collects violations while it walks down the trees.
#[derive(Default)]
struct Checker {
    /// Where the walk is.
    path: Path,
    found: Vec<Violation>,
}

impl Checker {
    /// Runs `check`, and withholds from its findings whatever any of `states` holds sensitive.
    fn run(states: &[&State], check: impl FnOnce(&mut Self)) -> Vec<Violation> {
        let mut checker = Self::default();
        if states.iter().all(|state| same_type(states[0], state).is_ok()) {
            check(&mut checker);
        } else {
            checker.report(Violation::WRONG_SCHEMA, &Value::Null, &Value::Null);
        }
        let mut found = checker.found;
        for state in states {
            if !found.is_empty() && state.has_secrets() {
                let secrets = Secrets::in_any_item(state);
                // Several violations inside one sensitive value now read the same.
                let distinct: IndexSet<Violation> =
                    found.iter().map(|violation| violation.withheld(&secrets)).collect();
                found = distinct.into_iter().collect();
            }
        }
        found
    }

    fn report(&mut self, rule: &'static str, expected: &Value, found: &Value) {
        self.found.push(Violation {
            path: self.path.clone(),
            rule,
            expected: expected.clone(),
            found: found.clone(),
        });
    }

    fn within(&mut self, step: impl Into<Step>, check: impl FnOnce(&mut Self)) {
        self.path.push(step);
        check(self);
        self.path.pop();
    }
}
