//! Which input stands for which facts. The numbering is part of the network file's format.

/// One input for each combination of `N` small facts. The last fact varies fastest.
#[derive(Clone, Copy)]
pub(super) struct Group<const N: usize> {
    start: usize,
    /// How many values each fact can take.
    sizes: [usize; N],
}

impl<const N: usize> Group<N> {
    const fn end(self) -> usize {
        let (mut inputs, mut fact) = (1, 0);
        while fact < N {
            (inputs, fact) = (inputs * self.sizes[fact], fact + 1);
        }
        self.start + inputs
    }

    const fn then<const M: usize>(self, sizes: [usize; M]) -> Group<M> {
        Group { start: self.end(), sizes }
    }

    /// What one more of a fact adds to the input.
    #[cfg(feature = "cli")]
    #[inline(always)]
    pub fn stride(self, fact: usize) -> usize {
        self.sizes[fact + 1..].iter().product()
    }

    #[cfg(feature = "cli")]
    fn meanings(self, is_sided: bool) -> Vec<Meaning> {
        let meaning = |input: usize| {
            let value = |fact| (input - self.start) / self.stride(fact) % self.sizes[fact];
            let facts = (0..N).map(|fact| [self.start, fact, value(fact)]).collect();
            Meaning { input, twin: is_sided.then_some(input + PER_SIDE), facts }
        };
        (self.start..self.end()).map(meaning).collect()
    }

    #[inline(always)]
    pub fn input(self, facts: [usize; N]) -> usize {
        let mut offset = 0;
        for (fact, size) in facts.into_iter().zip(self.sizes) {
            debug_assert!(fact < size);
            offset = offset * size + fact;
        }
        self.start + offset
    }
}

// The inputs of the side to move. Those of the other side follow in the same order.
pub(super) const MOBILITY: Group<4> = Group { start: 0, sizes: [4, 16, 3, 2] };
pub(super) const THREAT: Group<3> = MOBILITY.then([6, 5, 3]);
pub(super) const LOOSE: Group<3> = THREAT.then([4, 3, 2]);
pub(super) const FORKS: Group<5> = LOOSE.then([2; 5]);
pub(super) const RETREATS: Group<4> = FORKS.then([4, 4, 2, 2]);
pub(super) const X_RAY: Group<5> = RETREATS.then([3, 2, 6, 2, 2]);
pub(super) const KING_RING: Group<2> = X_RAY.then([2, 9]);
pub(super) const KING_ESCAPES: Group<3> = KING_RING.then([2, 4, 4]);
pub(super) const SAFE_CHECKS: Group<2> = KING_ESCAPES.then([2, 16]);
pub(super) const OTHER_CHECKS: Group<1> = SAFE_CHECKS.then([16]);
pub(super) const SHELTER: Group<3> = OTHER_CHECKS.then([4, 4, 4]);
pub(super) const MATING: Group<6> = SHELTER.then([2, 2, 3, 3, 3, 3]);
pub(super) const SPACE: Group<1> = MATING.then([16]);
pub(super) const STRUCTURE: Group<3> = SPACE.then([4, 2, 6]);
pub(super) const BISHOPS: Group<2> = STRUCTURE.then([5, 6]);
pub(super) const PASSER_PATH: Group<3> = BISHOPS.then([8, 4, 2]);
pub(super) const PASSER_KINGS: Group<3> = PASSER_PATH.then([2, 8, 8]);
pub(super) const PASSER_SUPPORT: Group<6> = PASSER_KINGS.then([5, 3, 2, 4, 2, 2]);
pub(super) const PER_SIDE: usize = PASSER_SUPPORT.end();

// The inputs that compare the sides.
pub(super) const PIECES: Group<6> = Group { start: 2 * PER_SIDE, sizes: [2, 3, 5, 2, 3, 5] };
pub(super) const PAWNS: Group<2> = PIECES.then([9, 9]);

pub(crate) const ATTACK_INPUTS: usize = PAWNS.end();

/// What an input has in common with others.
#[cfg(feature = "cli")]
pub(crate) struct Meaning {
    pub input: usize,
    /// The same input for the side that is not to move.
    pub twin: Option<usize>,
    /// For each fact, a name that it shares with the inputs of its group that agree on it.
    pub facts: Vec<[usize; 3]>,
}

/// The meaning of each input that is trained, but for the twins.
#[cfg(feature = "cli")]
pub(crate) fn meanings() -> impl Iterator<Item = Meaning> {
    [
        MOBILITY.meanings(true),
        THREAT.meanings(true),
        FORKS.meanings(true),
        X_RAY.meanings(true),
        KING_ESCAPES.meanings(true),
        SAFE_CHECKS.meanings(true),
        OTHER_CHECKS.meanings(true),
        STRUCTURE.meanings(true),
        BISHOPS.meanings(true),
        PASSER_PATH.meanings(true),
        PASSER_KINGS.meanings(true),
        PASSER_SUPPORT.meanings(true),
        PIECES.meanings(false),
        PAWNS.meanings(false),
    ]
    .into_iter()
    .flatten()
}

/// Receives the inputs that are set. One that is set twice counts twice.
pub(crate) trait Inputs {
    fn set(&mut self, input: usize);
}
