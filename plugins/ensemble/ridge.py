"""Ridge regression, with alpha chosen by cross-validation."""

import numpy as np

from semshift.kit import Floats

ALPHAS = (0.001, 0.01, 0.1, 1.0, 10.0, 100.0)
FOLDS = 5


def fit_ridge(features: Floats, targets: Floats, alpha: float) -> tuple[Floats, float]:
    """Weights and intercept. Features are standardised for the penalty, since scorers have their own scales."""
    mean, deviation = features.mean(0), np.where(features.std(0) > 0, features.std(0), 1)
    scaled = (features - mean) / deviation
    weights = np.linalg.solve(scaled.T @ scaled + alpha * np.eye(len(mean)), scaled.T @ targets) / deviation
    return weights, float(targets.mean() - mean @ weights)


def choose_alpha(features: Floats, targets: Floats, seed: int) -> float:
    """The alpha with the least squared error on held-out folds."""
    folds = np.random.default_rng(seed).permutation(len(targets)) % FOLDS

    def error(alpha: float) -> float:
        total = 0.0
        for held_out in (folds == fold for fold in range(FOLDS)):
            weights, intercept = fit_ridge(features[~held_out], targets[~held_out], alpha)
            total += float(((features[held_out] @ weights + intercept - targets[held_out]) ** 2).sum())
        return total

    return min(ALPHAS, key=error)
