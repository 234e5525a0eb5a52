//! A player of your own against the engine: `cargo run --release --example custom_player`.

use tabiya::pgn::Record;
use tabiya::{
    Action, Cancel, Game, Limits, MinimaxPlayer, Player, PlayerError, Position, play_game,
};

/// Takes the biggest piece that it can.
struct Greedy;

impl Player for Greedy {
    fn name(&self) -> String {
        "Greedy".into()
    }

    fn act(&mut self, game: &Game, _: &Cancel) -> Result<Action, PlayerError> {
        let board = game.position().board();
        let best = game.legal_moves().into_iter().max_by_key(|&mv| board.victim(mv));
        Ok(best.map_or(Action::Resign, Action::Move))
    }
}

fn main() {
    let (mut game, mut engine) = (Game::new(), MinimaxPlayer::new(Limits::depth(6)));
    play_game(&mut game, [&mut Greedy, &mut engine], &Cancel::new(), |_, _| {});

    let mut record = Record::from_game(&game);
    record.set_tag("White", Greedy.name());
    record.set_tag("Black", engine.name());
    print!("{record}");
}
