use super::numbering::*;
use super::*;
use crate::rules::chess::Chess;
use crate::rules::position::Position;

impl Inputs for Vec<usize> {
    fn set(&mut self, input: usize) {
        self.push(input);
    }
}

/// The inputs of the side to move and those of both, in order.
fn ours(fen: &str) -> Vec<usize> {
    let (position, mut found): (Chess, _) = (fen.parse().unwrap(), Vec::new());
    find(position.board(), position.side_to_move(), true, &mut found);
    assert!(found.iter().all(|&input| input < ATTACK_INPUTS));
    found.retain(|input| !(PER_SIDE..2 * PER_SIDE).contains(input));
    found.sort_unstable();
    found
}

#[test]
fn every_input_of_a_position_is_as_defined_in_all_four_views() {
    let expected = [
        // A rook with eleven moves, on an open file.
        MOBILITY.input([2, 11, 0, 1]),
        // A pawn attacks an undefended knight.
        THREAT.input([0, 1, 0]),
        LOOSE.input([0, 0, 0]),
        FORKS.input([0; 5]),
        RETREATS.input([0, 3, 1, 0]),
        KING_RING.input([0, 0]),
        KING_ESCAPES.input([0, 0, 2]),
        SAFE_CHECKS.input([0, 0b100]),
        OTHER_CHECKS.input([0]),
        SHELTER.input([3, 0, 3]),
        // The rook could mate on the back rank.
        MATING.input([0, 1, 0, 0, 0, 0]),
        SPACE.input([2]),
        STRUCTURE.input([1, 0, 0]),
        BISHOPS.input([0, 0]),
        PASSER_PATH.input([4, 3, 1]),
        PASSER_KINGS.input([0, 4, 5]),
        PASSER_KINGS.input([1, 4, 3]),
        PASSER_SUPPORT.input([2, 0, 0, 1, 0, 0]),
        PIECES.input([0, 1, 0, 0, 0, 1]),
        PAWNS.input([1, 3]),
    ];
    for fen in [
        "6k1/5ppp/2n5/3P4/8/8/8/4R1K1 w - -",
        "1k6/ppp5/5n2/4P3/8/8/8/1K1R4 w - -",
        "4r1k1/8/8/8/3p4/2N5/5PPP/6K1 b - -",
        "1k1r4/8/8/8/4p3/5N2/PPP5/1K6 b - -",
    ] {
        assert_eq!(ours(fen), expected, "{fen}");
    }
}

#[test]
fn each_pattern_is_seen() {
    for (fen, input) in [
        ("4k3/8/2n5/1B6/8/8/8/4K3 w - -", X_RAY.input([0, 0, 1, 1, 0])),
        ("k3q3/8/8/8/4N3/8/8/1K2R3 w - -", X_RAY.input([1, 1, 1, 0, 0])),
        ("r3k3/8/8/3N4/8/8/8/4K3 w - -", FORKS.input([1, 0, 0, 0, 0])),
        ("4k3/8/2r1r3/8/3P4/8/8/K2R4 w - -", FORKS.input([0, 1, 0, 0, 0])),
        ("r5k1/6pp/8/8/8/8/8/1K1Q4 w - -", FORKS.input([0, 0, 1, 0, 0])),
        ("n3k3/8/3P4/P7/8/8/8/R3K2B w - -", RETREATS.input([0, 0, 0, 0])),
        ("6k1/5ppp/8/6NQ/8/8/8/4K3 w - -", MATING.input([1, 0, 0, 0, 2, 0])),
        ("2b1k3/8/8/8/8/8/1P6/2B1K3 w - -", BISHOPS.input([3, 1])),
        ("4kb2/8/8/8/8/8/P7/2B1K3 w - -", BISHOPS.input([1, 0])),
        ("4k3/8/8/P7/8/8/8/R3K3 w - -", PASSER_SUPPORT.input([2, 2, 1, 0, 0, 1])),
        ("3k4/8/8/P7/8/8/r7/4K3 w - -", PASSER_SUPPORT.input([2, 1, 0, 1, 0, 0])),
        ("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - -", KING_RING.input([1, 3])),
    ] {
        assert!(ours(fen).contains(&input), "{fen}");
    }
}

#[test]
fn promoted_pieces_have_inputs_too() {
    let found = ours("6k1/8/8/8/8/8/NNN5/1K1Q1Q2 w - -");
    let of_kind = |kind| found.iter().filter(|&&input| input / MOBILITY.stride(0) == kind).count();
    assert_eq!([0, 1, 2, 3].map(of_kind), [3, 0, 0, 2]);
}
