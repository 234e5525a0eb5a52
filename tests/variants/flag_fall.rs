//! A fallen flag loses only if the other side could still win.

use std::time::Duration;

use tabiya::{Clock, Game};

use crate::common::position;

/// The result when the side to move runs out of time.
fn result(variant: &str, fen: &str) -> &'static str {
    let mut game = Game::from_position(position(variant, &format!("{fen} - -")));
    game.set_clock(Clock::new("0.001".parse().unwrap()));
    game.start_clock();
    std::thread::sleep(Duration::from_millis(2));
    game.check_flag();
    game.outcome().unwrap().result()
}

#[test]
fn a_small_horde_wins_only_if_the_king_s_own_men_can_hem_it_in() {
    for (horde, too_few, enough) in [
        ("Q7", "nq6", "r7"),
        ("1P6", "nq6", "nnq5"),
        ("R7", "rrq5", "rn6"),
        ("N7", "rrq5", "rbq5"),
        ("B7", "1b1b4", "b1b5"),
        ("NN6", "rq6", "n7"),
        ("BB6", "n7", "nq6"),
        ("B1B5", "nq6", "nn6"),
        ("BN6", "q7", "qq6"),
        ("BR6", "1b6", "b7"),
        ("BNB5", "8", "q7"),
    ] {
        let fen = |men| format!("{men}/7k/8/8/8/8/8/{horde} b");
        assert_eq!(result("horde", &fen(too_few)), "1/2-1/2", "{horde} {too_few}");
        assert_eq!(result("horde", &fen(enough)), "1-0", "{horde} {enough}");
    }
    assert_eq!(result("horde", "4k3/8/8/8/8/8/8/Q7 b"), "1/2-1/2");
    assert_eq!(result("horde", "4k3/8/8/8/8/8/8/Q7 w"), "0-1");
}

#[test]
fn nobody_wins_where_nothing_can_ever_be_taken() {
    for (variant, fen, expected) in [
        ("atomic", "4k3/8/8/3p4/3P4/8/8/4K3 w", "1/2-1/2"),
        ("atomic", "4k3/8/8/3p4/3P4/8/P7/4K3 w", "0-1"),
        ("atomic", "4k3/8/8/3pp3/3PP3/8/8/4K3 w", "0-1"),
        ("atomic", "4kb2/8/8/3p4/3P4/8/8/4K3 w", "0-1"),
        ("antichess", "8/8/6b1/3p4/3P4/8/5B2/8 w", "1/2-1/2"),
        ("antichess", "8/8/6b1/3p4/3P4/8/4B3/8 w", "0-1"),
        ("antichess", "8/8/8/3p4/3P4/8/5B2/8 w", "0-1"),
        ("kingofthehill", "4k3/8/8/p7/P7/8/8/4K3 w", "0-1"),
        ("chess", "4k3/8/8/3p4/3P4/8/8/4K3 w", "0-1"),
    ] {
        assert_eq!(result(variant, fen), expected, "{variant} {fen}");
    }
}
