//! The checks that Terraform makes on a provider's answers.

mod compatible;
mod valid;

use std::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::same_type;
use crate::schema::Block;
use crate::state::{Secrets, withhold_findings};
use crate::upgrade::write_only_values;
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
    /// The place in the state at which the rule is broken.
    pub path: Path,
    /// The rule that is broken.
    pub rule: &'static str,
    /// What the configuration or the plan has there.
    pub expected: Value,
    /// What the provider answered.
    pub found: Value,
}

impl Violation {
    /// No check compares states of different schemas. Each gives a single violation instead,
    /// with this as its [`rule`](Self::rule).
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
/// Assert that it is empty in your provider's tests. [`Plan::new`](super::Plan::new) makes plans
/// that pass.
///
/// ```
/// # use k8s_tfstate::schema::{Attribute, Block, Schema, Usage};
/// use k8s_tfstate::{State, Type, Value, plan::check_plan};
///
/// # let schema = Schema::new(0, Block::new([Attribute::new("tier", Type::String, Usage::Optional)]));
/// let prior = State::null(&schema);
/// let config = State::new(&schema, Value::object([("tier", "web")]))?;
/// assert_eq!(check_plan(&prior, &config, &config), []);
///
/// let planned = State::new(&schema, Value::object([("tier", "db")]))?;
/// assert_eq!(check_plan(&prior, &config, &planned)[0].path.to_string(), "tier");
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
pub fn check_plan(prior: &State, config: &State, planned: &State) -> Vec<Violation> {
    Checker::run(&[config, planned, prior], |checker| {
        let block = config.schema().block();
        checker.planned_object(block, prior.value(), config.value(), planned.value());
        checker.no_write_only(block, planned.value());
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
        checker.later_answer(planned, result);
        for path in result.unknown_paths() {
            let expected = planned.value().at(path.steps()).unwrap_or(&Value::UNKNOWN);
            checker.report_at(
                path,
                "a value is still unknown after apply",
                expected,
                &Value::UNKNOWN,
            );
        }
    })
}

/// What would make Terraform say "Provider produced inconsistent final plan", when it plans
/// again during apply. Unlike a result, `last` may still hold unknowns.
///
/// ```
/// # use k8s_tfstate::schema::{Attribute, Block, Schema, Usage};
/// use k8s_tfstate::{State, Type, Value, plan::check_final_plan};
///
/// # let schema = Schema::new(0, Block::new([Attribute::new("id", Type::String, Usage::Computed)]));
/// let unknown = State::new(&schema, Value::object([("id", Value::UNKNOWN)]))?;
/// let known = State::new(&schema, Value::object([("id", "a1")]))?;
/// assert_eq!(check_final_plan(&unknown, &known), []);
/// assert_eq!(check_final_plan(&known, &unknown)[0].rule, "a known value became unknown");
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
pub fn check_final_plan(first: &State, last: &State) -> Vec<Violation> {
    Checker::run(&[first, last], |checker| checker.later_answer(first, last))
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
        withhold_findings(&mut checker.found, states, Violation::withheld);
        checker.found
    }

    /// Checks an answer that follows a plan: a result, or another plan.
    fn later_answer(&mut self, planned: &State, later: &State) {
        // Terraform puts all text in Unicode's composed form as it reads an answer.
        self.compatible(&planned.value().composed(), &later.value().composed());
        self.no_write_only(later.schema().block(), later.value());
    }

    /// Terraform refuses a write-only value anywhere in a provider's answer.
    fn no_write_only(&mut self, block: &Block, answer: &Value) {
        for (path, value) in write_only_values(block, answer) {
            self.report_at(path, "a write-only attribute must be null", &Value::Null, value);
        }
    }

    /// Records a violation at the place where the walk is.
    fn report(&mut self, rule: &'static str, expected: &Value, found: &Value) {
        self.report_at(self.path.clone(), rule, expected, found);
    }

    fn report_at(&mut self, path: Path, rule: &'static str, expected: &Value, found: &Value) {
        self.found.push(Violation { path, rule, expected: expected.clone(), found: found.clone() });
    }

    /// Runs `check` one step further down.
    fn within(&mut self, step: impl Into<Step>, check: impl FnOnce(&mut Self)) {
        self.path.push(step);
        check(self);
        self.path.pop();
    }
}
