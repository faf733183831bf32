"""Fits blend_weights.json: python fit_blends.py TRAIN_CSV

The file has the columns blend, first and second. It prints the share of exact first guesses under cross-validation.
"""

import csv
import json
import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from treadle_coiner.science.blends import every_blend, features

CREDIT = "Fitted to blends collected by Gangal, Jhamtani, Neubig, Hovy and Nyberg (2017) and Deri and Knight (2015)."
PENALTY = 1.0
FOLDS = 5

Case = tuple[np.ndarray, int]
"""The features of every cut of two words, and the index of the cut that people made, or -1 if it is none of them."""


def fit(cases: list[Case], penalty: float = PENALTY) -> np.ndarray:
    """Conditional logistic regression."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, gradient = penalty * weights @ weights / 2, penalty * weights
        for rows, right in cases:
            if right >= 0:
                chances = softmax(rows @ weights)
                total, gradient = total - np.log(chances[right]), gradient + chances @ rows - rows[right]
        return total, gradient

    return np.asarray(minimize(loss, np.zeros(cases[0][0].shape[1]), jac=True, method="L-BFGS-B", tol=1e-6).x)


def cross_validated(cases: list[Case], penalty: float = PENALTY) -> float:
    right = 0
    for fold in range(FOLDS):
        weights = fit([case for at, case in enumerate(cases) if at % FOLDS != fold], penalty)
        right += sum((rows @ weights).argmax() == made for rows, made in cases[fold::FOLDS])
    return right / len(cases)


def main(path: Path) -> None:
    cases: list[Case] = []
    for row in csv.DictReader(path.read_text().splitlines()):
        blends = every_blend(row["first"], row["second"])
        made = next((at for at, blend in enumerate(blends) if blend.word == row["blend"]), -1)
        rows = features(blends)
        cases.append((np.array([list(each.values()) for each in rows], float), made))
    weights = dict(zip(rows[0], fit(cases).round(3).tolist(), strict=True))
    saved = json.dumps({"credit": CREDIT, "weights": weights}, indent=1)
    Path(__file__).with_name("blend_weights.json").write_text(f"{saved}\n")
    print(f"{cross_validated(cases):.3f} of {len(cases)} blends")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
