//! Timing several operations against each other in one run.

use std::hint::black_box;
use std::time::{Duration, Instant};

pub(crate) type Operation<'a> = Box<dyn FnMut() + 'a>;

/// Dropping the result is part of what is timed.
pub(crate) fn operation<'a, T>(mut run: impl FnMut() -> T + 'a) -> Operation<'a> {
    Box::new(move || drop(black_box(run())))
}

/// The median seconds per call of each operation. They take turns, so that a slow spell of the
/// machine falls on all alike.
pub(crate) fn race(operations: &mut [Operation<'_>], rounds: usize) -> Vec<f64> {
    let time = |operation: &mut Operation<'_>, calls: u32| {
        let start = Instant::now();
        (0..calls).for_each(|_| operation());
        start.elapsed()
    };
    let batch = |operation: &mut Operation<'_>| {
        (0..24)
            .map(|power| 1 << power)
            .find(|calls| time(operation, *calls) > Duration::from_millis(2))
            .unwrap_or(1)
    };
    let batches: Vec<u32> = operations.iter_mut().map(batch).collect();
    let mut samples = vec![Vec::new(); operations.len()];
    for _ in 0..rounds {
        for ((operation, calls), samples) in operations.iter_mut().zip(&batches).zip(&mut samples) {
            samples.push(time(operation, *calls).as_secs_f64() / f64::from(*calls));
        }
    }
    let median = |mut samples: Vec<f64>| {
        samples.sort_by(f64::total_cmp);
        samples[samples.len() / 2]
    };
    samples.into_iter().map(median).collect()
}
