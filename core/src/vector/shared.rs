//! What the back ends with real vectors have in common.

/// Implements `&`, `|` and `^` for a wrapper of a vector type.
macro_rules! bit_operators {
    ($type:ident $(<$flag:ident>)?: $and:ident, $or:ident, $xor:ident) => {
        bit_operators!($type $(<$flag>)?, BitAnd bitand $and);
        bit_operators!($type $(<$flag>)?, BitOr bitor $or);
        bit_operators!($type $(<$flag>)?, BitXor bitxor $xor);
    };
    ($type:ident $(<$flag:ident>)?, $trait:ident $method:ident $intrinsic:ident) => {
        impl<Word $(, const $flag: bool)?> std::ops::$trait for $type<Word $(, $flag)?> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: this type is only reachable on a CPU that has its instructions.
                Self::new(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    };
}
pub(super) use bit_operators;

/// Returns the shuffles that replace a compress instruction. A vector has `PARTS` parts. For each
/// mask, the shuffle lists the positions of the parts that belong to the mask's lanes, in order.
pub(super) const fn positions<const MASKS: usize, const PARTS: usize>() -> [[u8; PARTS]; MASKS] {
    let parts_of_a_lane = PARTS / MASKS.ilog2() as usize;
    let mut table = [[0; PARTS]; MASKS];
    let mut mask = 0;
    while mask < MASKS {
        let mut position = 0;
        let mut filled = 0;
        while position < PARTS {
            if mask >> (position / parts_of_a_lane) & 1 == 1 {
                table[mask][filled] = position as u8;
                filled += 1;
            }
            position += 1;
        }
        mask += 1;
    }
    table
}
