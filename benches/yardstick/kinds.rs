//! What is measured on the other kinds.

use k8s_openapi::Resource;
use k8s_tfstate::hashicorp;
use serde::{Serialize, de::DeserializeOwned};

use crate::{Tally, prepare, row, samples};

pub(crate) fn tables<T>(files: &[String], tally: &mut Tally)
where
    T: Resource + Serialize + DeserializeOwned + 'static,
{
    for sample in samples::of_kind(T::KIND, files) {
        let objects: &[T] = sample.objects().leak();
        let states = prepare(objects, |object| hashicorp::flatten(object).unwrap().state);
        let rows = vec![
            row("flatten", 1.5, objects, |object| hashicorp::flatten(object).unwrap()),
            // A volume whose source the provider lacks is an error, after most of the work.
            row("expand", 1.5, states, hashicorp::expand::<T>),
        ];
        tally.table::<T>(&sample, rows);
    }
}
