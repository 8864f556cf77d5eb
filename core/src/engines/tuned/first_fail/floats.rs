//! Approximate arithmetic that the compiler can vectorize.

/// Arrays are passed by value, which tells the compiler that they do not overlap.
#[inline(always)]
pub(super) fn times<const W: usize>(mut a: [f32; W], b: [f32; W]) -> [f32; W] {
    for i in 0..W {
        a[i] *= b[i];
    }
    a
}

#[inline(always)]
pub(super) fn plus<const W: usize>(mut a: [f32; W], b: [f32; W]) -> [f32; W] {
    for i in 0..W {
        a[i] += b[i];
    }
    a
}

/// Sums the values by adding one half onto the other repeatedly, because that order vectorizes.
#[inline(always)]
pub(super) fn total<const W: usize>(values: [f32; W]) -> f32 {
    let mut sixteen = [0.0; 16];
    for chunk in values.as_chunks::<16>().0 {
        for (sum, value) in sixteen.iter_mut().zip(chunk) {
            *sum += value;
        }
    }
    let eight: [f32; 8] = std::array::from_fn(|i| sixteen[i] + sixteen[i + 8]);
    let four: [f32; 4] = std::array::from_fn(|i| eight[i] + eight[i + 4]);
    (four[0] + four[2]) + (four[1] + four[3])
}

/// Like `f32::min`, but without the extra instructions that handle NaN.
#[inline(always)]
pub(super) fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(super) fn most(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub(super) fn within(value: f32, low: f32, high: f32) -> f32 {
    least(most(value, low), high)
}

/// Rounds a value below 2^22. Adding 1.5 * 2^23 leaves the nearest integer in the low bits.
#[inline(always)]
pub(super) fn rounded(value: f32) -> i32 {
    const SHIFT: f32 = 12_582_912.0;
    (value + SHIFT)
        .to_bits()
        .wrapping_sub(SHIFT.to_bits())
        .cast_signed()
}

/// 2^x to about three digits, and 0 for an x so low that products of it would be denormal.
#[inline(always)]
pub(super) fn rough_exp2(x: f32) -> f32 {
    let whole = rounded(within(x, -40.0, 40.0));
    let part = x - whole as f32;
    let power = 1.0 + part * (0.693_282_9 + part * (0.242_211 + part * 0.055_008_9));
    if x > -40.0 {
        f32::from_bits(power.to_bits().wrapping_add_signed(whole << 23))
    } else {
        0.0
    }
}

/// log2 x to about four digits, and exactly 0 at 1.
#[inline(always)]
pub(super) fn rough_log2(x: f32) -> f32 {
    let whole = x
        .to_bits()
        .wrapping_sub(std::f32::consts::FRAC_1_SQRT_2.to_bits())
        .cast_signed()
        >> 23;
    let near_one = f32::from_bits(x.to_bits().wrapping_add_signed(-(whole << 23)));
    let ratio = (near_one - 1.0) / (near_one + 1.0);
    whole as f32 + ratio * (2.885_39 + ratio * ratio * 0.98)
}
