//! The amount that a quantity stands for.

/// A quantity in billionths, the finest that the server keeps. `None` if it is finer or too large.
pub(crate) fn nanos(quantity: &str) -> Option<i128> {
    let suffix_start = quantity.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(quantity.len());
    let (number, suffix) = quantity.split_at(suffix_start);
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;

    let (factor, exponent) = multiplier(suffix)?;
    let amount = digits.checked_mul(factor)?;
    let shift = i64::from(exponent) + 9 - i64::try_from(fraction.len()).ok()?;
    let scale = 10_i128.checked_pow(shift.unsigned_abs().try_into().ok()?)?;
    if shift >= 0 {
        amount.checked_mul(scale)
    } else {
        (amount % scale == 0).then(|| amount / scale)
    }
}

/// What a suffix multiplies by: a factor, and a power of ten.
fn multiplier(suffix: &str) -> Option<(i128, i32)> {
    let binary = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].into_iter().zip(1..);
    let decimal = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"].into_iter().zip(-3..);
    let binary = binary.map(|(name, power)| (name, (1024_i128.pow(power), 0)));
    let decimal = decimal.map(|(name, power)| (name, (1, 3 * power)));
    match binary.chain(decimal).find(|(name, _)| *name == suffix) {
        Some((_, multiplier)) => Some(multiplier),
        None => Some((1, suffix.strip_prefix(['e', 'E'])?.parse().ok()?)),
    }
}
