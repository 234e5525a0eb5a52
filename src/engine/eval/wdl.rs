//! What a score says about the result of the game.

/// The chance of winning is a logistic curve in the score, and of losing in its negative.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WdlModel {
    /// The score that wins half of the games with 32 pieces on the board.
    pub even_when_full: f32,
    /// The same with none. Between the two it is interpolated.
    pub even_when_empty: f32,
    /// The width of the curve, as a share of that score.
    pub spread: f32,
    pub scale: Scale,
}

/// What users see as a score of 100.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scale {
    /// The score that wins half of the games.
    HalfWon,
    /// About 59% of the points. A variant may have no draws, and then a score of 0 wins half.
    Points,
}

impl Scale {
    const POINTS_UNIT: f32 = 150.0;
}

impl WdlModel {
    /// For evaluations that count a pawn as 100, whose scores are shown as they are.
    pub const HAND_SET: Self =
        Self { even_when_full: 100.0, even_when_empty: 100.0, spread: 0.9, scale: Scale::HalfWon };

    pub fn is_usable(self) -> bool {
        let scores = [self.even_when_full, self.even_when_empty];
        scores.iter().all(|score| (10.0..=4000.0).contains(score))
            && (0.01..=100.0).contains(&self.spread)
    }

    /// The score on the scale shown to users.
    pub fn centipawns(self, score: i32, pieces: u32) -> i32 {
        let units = match self.scale {
            Scale::HalfWon => self.normalised(score, pieces),
            Scale::Points => score as f32 / Scale::POINTS_UNIT,
        };
        (100.0 * units).round() as i32
    }

    pub fn win_chance(self, score: i32, pieces: u32) -> f32 {
        1.0 / (1.0 + ((1.0 - self.normalised(score, pieces)) / self.spread).exp())
    }

    /// The chances of a win, a draw and a loss, adding up to 1000.
    pub fn per_mille(self, score: i32, pieces: u32) -> [u32; 3] {
        let [win, loss] =
            [score, -score].map(|score| (1000.0 * self.win_chance(score, pieces)).round() as u32);
        let loss = loss.min(1000 - win);
        [win, 1000 - win - loss, loss]
    }

    fn normalised(self, score: i32, pieces: u32) -> f32 {
        score as f32 / self.even_score(pieces)
    }

    /// The score that wins half of the games with this many pieces.
    pub fn even_score(self, pieces: u32) -> f32 {
        let fullness = pieces.min(32) as f32 / 32.0;
        self.even_when_empty + fullness * (self.even_when_full - self.even_when_empty)
    }
}
