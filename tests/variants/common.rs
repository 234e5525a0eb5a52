use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use tabiya::{AnyPosition, Bitboard, Game, Position, Square, Variant, Variants, notation};

/// The built-in variants and those of the fixtures.
pub fn catalogue() -> Variants {
    let mut variants = Variants::default();
    for text in [include_str!("../fixtures/armies.ini"), include_str!("../fixtures/rules.ini")] {
        assert_eq!(variants.load_text(text).unwrap(), []);
    }
    variants
}

pub fn position(variant: &str, fen: &str) -> AnyPosition {
    static CATALOGUE: std::sync::LazyLock<Variants> = std::sync::LazyLock::new(catalogue);
    CATALOGUE.get(variant).unwrap().position(fen).unwrap()
}

/// The game after some moves in SAN.
pub fn game(variant: &str, fen: &str, line: &str) -> Game {
    let mut game = Game::from_position(position(variant, fen));
    for mv in line.split_whitespace() {
        game.play_san(mv).unwrap_or_else(|error| panic!("{variant} {fen}: {error}"));
    }
    game
}

pub fn squares(names: &str) -> Bitboard {
    names.split_whitespace().map(|name| name.parse::<Square>().unwrap()).collect()
}

/// The legal moves in coordinates, sorted.
pub fn moves(position: &AnyPosition) -> String {
    let names = position.legal_moves().into_iter().map(|mv| notation::coordinates(position, mv));
    let mut names: Vec<_> = names.collect();
    names.sort();
    names.join(" ")
}

/// Each of `expected` is legal, and each that starts with `!` is not.
pub fn assert_moves(position: &AnyPosition, expected: &str, why: &str) {
    let legal = moves(position);
    for name in expected.split(' ') {
        let wanted = !name.starts_with('!');
        assert_eq!(legal.contains(name.trim_start_matches('!')), wanted, "{why}: {name}");
    }
}

pub fn random_game(variant: &Variant, seed: u64, mut check: impl FnMut(&AnyPosition)) -> Game {
    let (mut game, mut rng) = (Game::from_position(variant.start()), StdRng::seed_from_u64(seed));
    while game.outcome().is_none() && game.moves().len() < 120 {
        check(game.position());
        let moves = game.legal_moves();
        game.play_move(moves[rng.random_range(0..moves.len())]).unwrap();
    }
    game
}
