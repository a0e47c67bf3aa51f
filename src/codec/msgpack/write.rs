//! Trees to MessagePack, in the forms that Terraform itself writes.

use rmp::Marker;
use rmp::encode::{self, ByteBuf};

use super::{REFINED, refinement};
use crate::value::{Number, Refinements};
use crate::{State, Value};

/// The longest prefix or bound that is sent, in bytes. Terraform refuses over 1 KiB of refinements,
/// and it is always right to promise less.
const MAX_REFINEMENT: usize = 256;

/// Writes a state, with sensitive values in the clear.
pub fn encode(state: &State) -> Vec<u8> {
    let mut out = ByteBuf::with_capacity(1000);
    write(&mut out, state.value());
    out.into_vec()
}

// Writing to a `ByteBuf` cannot fail, which is why results are dropped throughout.
#[inline]
fn write(out: &mut ByteBuf, value: &Value) {
    match value {
        Value::Null => out.as_mut_vec().push(Marker::Null.to_u8()),
        Value::String(text) => write_str(out, text),
        other => write_other(out, other),
    }
}

fn write_other(out: &mut ByteBuf, value: &Value) {
    match value {
        Value::Bool(flag) => _ = encode::write_bool(out, *flag),
        Value::Number(number) => write_number(out, number),
        Value::List(_) | Value::Set(_) | Value::Tuple(_) => {
            _ = encode::write_array_len(out, value.items().len() as u32);
            value.items().iter().for_each(|item| write(out, item));
        }
        Value::Map(map) => write_entries(out, map.iter()),
        Value::Object(object) => write_entries(out, object.iter()),
        Value::Dynamic(dynamic) => {
            _ = encode::write_array_len(out, 2);
            _ = encode::write_bin(out, &serde_json::to_vec(dynamic.ty()).unwrap_or_default());
            write(out, dynamic.value());
        }
        Value::Unknown(unknown) => match unknown.refinements() {
            Some(known) => write_extension(out, REFINED, &refinements(known)),
            None => write_extension(out, 0, &[0]),
        },
        Value::Null | Value::String(_) => write(out, value),
    }
}

fn write_entries<'v>(
    out: &mut ByteBuf,
    entries: impl ExactSizeIterator<Item = (&'v str, &'v Value)>,
) {
    _ = encode::write_map_len(out, entries.len() as u32);
    for (key, value) in entries {
        write_str(out, key);
        write(out, value);
    }
}

#[inline]
fn write_str(out: &mut ByteBuf, text: &str) {
    match text.len() {
        short @ ..32 => out.as_mut_vec().push(Marker::FixStr(short as u8).to_u8()),
        long => _ = encode::write_str_len(out, long as u32),
    }
    out.as_mut_vec().extend_from_slice(text.as_bytes());
}

fn write_number(out: &mut ByteBuf, number: &Number) {
    if let Some(int) = number.as_i64() {
        _ = encode::write_sint(out, int);
        return;
    }
    // Terraform writes a float only for a fraction that loses nothing by it.
    match number.to_exact_f64() {
        Some(float) if float.is_infinite() || float.fract() != 0.0 => {
            _ = encode::write_f64(out, float);
        }
        _ => write_str(out, &number.to_string()),
    }
}

pub(super) fn write_extension(out: &mut ByteBuf, code: i8, body: &[u8]) {
    _ = encode::write_ext_meta(out, body.len() as u32, code);
    out.as_mut_vec().extend_from_slice(body);
}

fn refinements(known: &Refinements) -> Vec<u8> {
    let bound = |bound: &Option<(Number, bool)>| {
        let (limit, inclusive) = bound.clone()?;
        let is_short = limit.to_string().len() <= MAX_REFINEMENT;
        is_short.then(|| Value::Tuple(vec![limit.into(), inclusive.into()]))
    };
    let prefix =
        |prefix: &String| Value::from(&prefix[..prefix.floor_char_boundary(MAX_REFINEMENT)]);
    let length = |length: Option<u64>| length.map(|length| Value::Number(length.into()));
    let entries = [
        (refinement::NULLNESS, known.not_null.then_some(false.into())),
        (refinement::PREFIX, known.prefix.as_ref().map(prefix)),
        (refinement::MIN, bound(&known.min)),
        (refinement::MAX, bound(&known.max)),
        (refinement::MIN_LEN, length(known.min_len)),
        (refinement::MAX_LEN, length(known.max_len)),
    ];
    let entries: Vec<_> =
        entries.into_iter().filter_map(|(key, value)| Some((key, value?))).collect();
    let mut out = ByteBuf::new();
    _ = encode::write_map_len(&mut out, entries.len() as u32);
    for (key, value) in entries {
        _ = encode::write_sint(&mut out, key);
        write(&mut out, &value);
    }
    out.into_vec()
}
