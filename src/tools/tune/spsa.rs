//! Simultaneous perturbation stochastic approximation (SPSA), with OpenBench's schedule. Every
//! parameter is pushed up or down at random, that engine plays its mirror image, and all the values
//! move towards the winner.

use rand::RngExt;

use super::parameter::Parameter;

/// How quickly the gain and the perturbation shrink.
const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
/// The stability constant A as a share of the iterations. It damps the first steps.
const STABILITY: f64 = 0.1;

/// One parameter's part in one iteration.
pub(super) struct Perturbation {
    /// The values that the two sides play with.
    pub sides: [f64; 2],
    /// How far the value moves for each game that the first side leads by.
    step: f64,
}

impl Perturbation {
    /// For iteration `number`, counted from 1, of `total`.
    pub fn draw(
        parameter: &Parameter,
        value: f64,
        number: u64,
        total: u64,
        rng: &mut impl RngExt,
    ) -> Self {
        let (k, last) = (number as f64, total as f64);
        let Parameter { is_integer, min, max, c_end, r_end, .. } = *parameter;
        let c = (c_end * (last / k).powf(GAMMA)).max(if is_integer { 0.5 } else { 0.0 });
        let a = r_end
            * c_end.powi(2)
            * ((STABILITY * last + last) / (STABILITY * last + k)).powf(ALPHA);
        let sign = if rng.random() { 1.0 } else { -1.0 };
        // Rounding at random keeps an integer's mean, and one number for both sides keeps their gap.
        let dither: f64 = rng.random();
        let sides = [sign, -sign].map(|sign| (value + sign * c).clamp(min, max));
        let sides =
            sides.map(|it| parameter.rounded(if is_integer { (it + dither).floor() } else { it }));
        Self { sides, step: sign * a / c }
    }

    /// The value after the first side has won `lead` games more than it lost.
    pub fn update(&self, parameter: &Parameter, value: f64, lead: f64) -> f64 {
        (value + self.step * lead).clamp(parameter.min, parameter.max)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn the_schedule_ends_at_c_end_and_r_end() {
        let parameter: Parameter = "x, float, 50, 0, 100, 4, 0.002".parse().unwrap();
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        // At the first of 1000: c = 4 × 1000^0.101, and a = 0.002 × 4² × (1100 / 101)^0.602.
        for (number, c, a) in [(1, 8.03637, 0.134_73), (1000, 4.0, 0.032)] {
            let drawn = Perturbation::draw(&parameter, 50.0, number, 1000, rng);
            let [first, second] = drawn.sides.map(|side| side - 50.0);
            assert!((first.abs() - c).abs() < 1e-4 && (first + second).abs() < 1e-4, "{first}");
            let moved = drawn.update(&parameter, 50.0, 3.0) - 50.0;
            assert!((moved - 3.0 * a / first).abs() < 1e-4, "{moved}");
        }
    }

    #[test]
    fn integers_stay_apart_within_their_limits_and_keep_their_mean() {
        let parameter: Parameter = "x, int, 2, 0, 4, 0.1, 0.002".parse().unwrap();
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        let mut draw = |value| Perturbation::draw(&parameter, value, 9, 9, rng).sides;
        let sides: Vec<_> = (0..2000).map(|_| draw(2.3)).collect();
        assert!(sides.iter().all(|[a, b]| a.fract() == 0.0 && (a - b).abs() == 1.0));
        assert!((sides.iter().flatten().sum::<f64>() / 4000.0 - 2.3).abs() < 0.03);
        assert!((0..100).flat_map(|_| draw(4.0)).all(|side| side == 3.0 || side == 4.0));
    }
}
