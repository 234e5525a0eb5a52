//! The linear algebra of the ratings. Each matrix is symmetric and positive definite.

pub(super) type Matrix = Vec<Vec<f64>>;

/// The vector that `times` turns into `target`, by conjugate gradients. With few pairings for each
/// player, that is far cheaper than elimination.
pub(super) fn solve(times: impl Fn(&[f64]) -> Vec<f64>, target: Vec<f64>) -> Vec<f64> {
    let (mut solution, mut direction) = (vec![0.0; target.len()], target.clone());
    let (mut error, mut residual) = (dot(&target, &target), target);
    let tolerance = (error * 1e-16).max(1e-30);
    // Without rounding, as many steps as there are unknowns would do.
    for _ in 0..4 * solution.len() {
        if error <= tolerance {
            break;
        }
        let image = times(&direction);
        let length = error / dot(&direction, &image);
        add_multiple(&mut solution, length, &direction);
        add_multiple(&mut residual, -length, &image);
        let earlier = std::mem::replace(&mut error, dot(&residual, &residual));
        direction.iter_mut().zip(&residual).for_each(|(it, new)| *it = new + *it * error / earlier);
    }
    solution
}

/// Sweeps each pivot in turn, which keeps the symmetry, so only the lower triangle is worked on.
pub(super) fn invert(mut matrix: Matrix) -> Matrix {
    let size = matrix.len();
    for index in 0..size {
        let column: Vec<_> = (0..size).map(|row| matrix[row.max(index)][row.min(index)]).collect();
        let pivot = column[index];
        for (row, cells) in matrix.iter_mut().enumerate() {
            add_multiple(&mut cells[..=row], -column[row] / pivot, &column);
        }
        for (row, cell) in column.iter().enumerate() {
            matrix[row.max(index)][row.min(index)] = cell / pivot;
        }
        matrix[index][index] = -1.0 / pivot;
    }
    let negated = |row: usize, column: usize| -matrix[row.max(column)][row.min(column)];
    (0..size).map(|row| (0..size).map(|column| negated(row, column)).collect()).collect()
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

fn add_multiple(sum: &mut [f64], factor: f64, term: &[f64]) {
    sum.iter_mut().zip(term).for_each(|(cell, term)| *cell += factor * term);
}
