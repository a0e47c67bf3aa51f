//! The converter of `targetPort`, for which both `0` and `""` mean unset.

use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;

use crate::mapping::{Convert, OmitEmpty, Tidy};
use crate::object::NumberOrText;
use crate::schema::Attribute;
use crate::{Result, Value};

#[derive(Clone)]
pub(super) struct TargetPort;

impl Convert<Option<IntOrString>> for TargetPort {
    fn attribute(&self, name: &str) -> Attribute {
        OmitEmpty(NumberOrText).attribute(name)
    }

    fn to_value(&self, target: &Option<IntOrString>) -> Value {
        let value = OmitEmpty(NumberOrText).to_value(target);
        if value.as_str() == Some("0") { Value::Null } else { value }
    }

    fn to_rust(&self, value: &Value) -> Result<Option<IntOrString>> {
        let target = OmitEmpty(NumberOrText).to_rust(value)?;
        Ok(target.filter(|target| *target != IntOrString::Int(0)))
    }

    fn tidy(&self, target: &mut Option<IntOrString>, tidy: Tidy) {
        if tidy == Tidy::DropZeros {
            target.take_if(|target| *target == IntOrString::Int(0));
            OmitEmpty(NumberOrText).tidy(target, tidy);
        }
    }
}
