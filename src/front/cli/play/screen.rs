//! Lays the board and its panels side by side.

use console::Style;

use super::board::BoardView;
use super::panels::{Captures, Clocks, MoveList};
use crate::rules::board::Color;
use crate::rules::game::{Game, GameEvent, Observer};
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;
use crate::support::text::excerpt;

pub(super) struct Screen {
    pub board: BoardView,
    pub moves: MoveList,
    pub clocks: Clocks,
    captures: Captures,
    names: [String; 2],
}

impl Observer for Screen {
    fn notify(&mut self, game: &Game, event: &GameEvent) {
        let parts: [&mut dyn Observer; 4] =
            [&mut self.board, &mut self.moves, &mut self.captures, &mut self.clocks];
        parts.into_iter().for_each(|part| part.notify(game, event));
    }
}

impl Screen {
    pub fn new(start: &AnyPosition, viewer: Color, names: [String; 2]) -> Self {
        Self {
            board: BoardView::new(start.clone(), viewer),
            moves: MoveList::new(start),
            clocks: Clocks::new(start),
            captures: Captures::new(start),
            names,
        }
    }

    /// Each player stands at their own end of the board, with the latest moves between them.
    pub fn draw(&self, colours: bool) -> String {
        let viewer = self.board.viewer;
        let mut margin = vec![self.player(!viewer, colours), self.material(!viewer, colours)];
        margin.extend(self.moves.rows(4));
        margin.resize(6, String::new());
        margin.extend([
            self.material(viewer, colours),
            self.player(viewer, colours),
            String::new(),
        ]);
        let rows = self.board.rows(colours).into_iter().zip(margin);
        rows.map(|(rank, beside)| format!("\n{}", format!("{rank}   {beside}").trim_end()))
            .collect()
    }

    fn player(&self, side: Color, colours: bool) -> String {
        let name =
            Style::new().force_styling(colours).bold().apply_to(excerpt(&self.names[side.index()]));
        format!("{side}: {name}  {}", self.clocks.of(side).unwrap_or_default())
    }

    /// What a side has taken or holds in hand, and how many checks it needs.
    fn material(&self, side: Color, colours: bool) -> String {
        let position = &self.board.position;
        let taken = self.captures.by(side).into_iter().filter(|_| position.pocket(side).is_none());
        let symbols: String =
            taken.flat_map(|piece| [' ', self.board.symbol(piece, colours)]).collect();
        let taken = (!symbols.is_empty()).then(|| format!("took{symbols}"));
        position.holdings(side).into_iter().chain(taken).collect::<Vec<_>>().join(", ")
    }
}
