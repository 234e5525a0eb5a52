//! Pieces in hand.

use crate::rules::board::Kind;

/// The pieces that one side holds in hand, as in crazyhouse.
///
/// ```
/// use tabiya::{Color, Kind, Position, Variants};
///
/// let position = Variants::default().get("crazyhouse")?.position("k7/8/8/8/8/8/8/K7[NNq] w - -")?;
/// let pocket = position.pocket(Color::White).unwrap();
/// assert_eq!((pocket.count(Kind::KNIGHT), pocket.count(Kind::QUEEN)), (2, 0));
/// assert!(pocket.iter().eq([(Kind::KNIGHT, 2)]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias("hand", "holdings", "reserve"))]
pub struct Pocket {
    counts: [u8; Kind::SLOTS],
    /// A bit for each kind whose count is not zero.
    kinds: u16,
}

impl Pocket {
    /// How many pieces of a kind it holds.
    #[inline(always)]
    pub fn count(&self, kind: Kind) -> u32 {
        u32::from(self.counts[kind.index()])
    }

    /// Whether it holds nothing.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.kinds == 0
    }

    /// Each kind that it holds, with its count, from the pawn up.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (Kind, u32)> + '_ {
        let mut rest = self.kinds;
        std::iter::from_fn(move || {
            let kind = (rest != 0).then(|| Kind::from_index(rest.trailing_zeros() as usize))?;
            rest &= rest - 1;
            Some((kind, self.count(kind)))
        })
    }

    #[inline(always)]
    pub(crate) fn total(&self) -> u32 {
        self.iter().map(|(_, count)| count).sum()
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, kind: Kind) {
        self.counts[kind.index()] += 1;
        self.kinds |= 1 << kind.index();
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, kind: Kind) {
        self.counts[kind.index()] -= 1;
        self.kinds ^= u16::from(self.counts[kind.index()] == 0) << kind.index();
    }
}
