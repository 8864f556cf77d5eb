//! Sets of rows or columns, as bit masks.

/// The subsets of `set` that have `size` members, in ascending order.
#[inline(always)]
pub(super) fn subsets(set: u32, size: usize) -> impl Iterator<Item = u32> {
    let lowest =
        move |count: u32| set ^ (0..count).fold(set, |rest, _| rest & rest.wrapping_sub(1));
    std::iter::successors(Some(lowest(size as u32)), move |&subset| {
        // Adding the subset's lowest bit carries its lowest run of members up to the next member of
        // the set.
        let carried = (subset | !set).checked_add(subset & subset.wrapping_neg())? & set;
        (subset != 0).then(|| carried | lowest(size as u32 - carried.count_ones()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn subsets_are_all_there_in_ascending_order() {
        for set in [0_u32, 1, 0b1011_0110, 0b111_1111] {
            for size in 0..=set.count_ones() {
                let expected: Vec<_> = (0..=set)
                    .filter(|s| s & !set == 0 && s.count_ones() == size)
                    .collect();
                assert_eq!(subsets(set, size as usize).collect::<Vec<_>>(), expected);
            }
        }
    }
}
