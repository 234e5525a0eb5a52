//! Elo from pairs of games. The two games of an opening are not independent, since the opening
//! favours one colour in both, so the pair is the unit of measurement.

/// Turns a lead in standard deviations of a pair into normalised Elo: 800 / (ln 10 × √2).
pub(super) const NORMALISED_ELO: f64 = 800.0 / (std::f64::consts::LN_10 * std::f64::consts::SQRT_2);
/// The standard errors on each side of a 95% range.
pub(crate) const Z_95: f64 = 1.96;

/// How many pairs scored 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pentanomial(pub [u64; 5]);

/// A difference in strength. It is infinite where the score is 0% or 100%.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub elo: f64,
    /// The ends of the 95% range.
    pub low: f64,
    pub high: f64,
    pub normalised_elo: f64,
}

impl Estimate {
    /// Half the width of the 95% range.
    pub fn margin(&self) -> f64 {
        (self.high - self.low) / 2.0
    }
}

impl Pentanomial {
    pub fn pairs(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The difference in strength, once there is a pair to judge by.
    pub fn estimate(&self) -> Option<Estimate> {
        let (mean, variance) = self.moments()?;
        let spread = Z_95 * (variance / self.pairs() as f64).sqrt();
        Some(Estimate {
            elo: elo(mean),
            low: elo(mean - spread),
            high: elo(mean + spread),
            normalised_elo: NORMALISED_ELO * (mean - 0.5) / variance.sqrt(),
        })
    }

    /// The standard error of the normalised Elo.
    pub fn normalised_error(&self) -> f64 {
        NORMALISED_ELO / (self.pairs() as f64).sqrt()
    }

    /// The mean and variance of a pair's score, on a scale from 0 to 1.
    fn moments(&self) -> Option<(f64, f64)> {
        let pairs = Some(self.pairs()).filter(|&pairs| pairs > 0)? as f64;
        let scores = || (0..5).map(|points| f64::from(points) / 4.0).zip(self.0.map(|n| n as f64));
        let mean = scores().map(|(score, count)| score * count).sum::<f64>() / pairs;
        let variance =
            scores().map(|(score, count)| (score - mean).powi(2) * count).sum::<f64>() / pairs;
        // Pairs that all agree are no certainty: allow for the next one to differ by half a point.
        let one_dissent = 0.25_f64.powi(2) / (pairs + 1.0);
        Some((mean, if variance > 0.0 { variance } else { one_dissent }))
    }
}

fn elo(score: f64) -> f64 {
    let score = score.clamp(0.0, 1.0);
    400.0 * (score / (1.0 - score)).log10()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn elo_and_its_range_match_published_tests() {
        let cases = [
            ([13, 318, 728, 408, 29], 14.17, 6.79),
            ([438, 3724, 6748, 3649, 471], -0.10, 2.38),
            ([412, 1763, 3176, 1796, 461], 2.99, 3.76),
            ([372, 17511, 39320, 17934, 399], 1.10, 0.88),
        ];
        for (counts, elo, margin) in cases {
            let estimate = Pentanomial(counts).estimate().unwrap();
            assert!((estimate.elo - elo).abs() < 0.005, "{estimate:?} against {elo}");
            assert!((estimate.margin() - margin).abs() < 0.015, "{estimate:?} against {margin}");
        }
    }

    #[test]
    fn results_without_variance_are_not_certain() {
        assert_eq!(Pentanomial::default().estimate(), None);
        let draws = Pentanomial([0, 0, 10, 0, 0]).estimate().unwrap();
        assert!(draws.elo == 0.0 && draws.low < -10.0 && draws.high > 10.0);
        let wins = Pentanomial([0, 0, 0, 0, 10]).estimate().unwrap();
        assert!(wins.elo == f64::INFINITY && wins.low.is_finite() && wins.low > 0.0);
    }
}
