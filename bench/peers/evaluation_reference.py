"""Prints services/trainer/evaluate/testdata/reference.json: scikit-learn's and SciPy's figures for made-up scores."""

import json

import numpy
from scipy import stats
from sklearn import metrics


def scored(shares: list[float], rows: int) -> dict[str, object]:
    """Probabilities are in sixteenths, so that many tie, within rows and between them."""
    random, classes = numpy.random.default_rng(rows), range(len(shares))
    y = random.choice(len(shares), rows, p=shares)
    truth = numpy.eye(len(shares))[y]
    p = numpy.array([random.multinomial(16, random.dirichlet(1 + row)) for row in truth]) / 16
    predicted, steps = p.argmax(axis=1), random.integers(1, 4, rows)
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(y, predicted)
    binary = len(shares) == 2
    average = "binary" if binary else "macro"
    wanted, score = (y, p[:, 1]) if binary else (truth, p)
    intervals = [
        stats.binomtest(int(((y == c) & (predicted == c)).sum()), int(((y == c) | (predicted == c)).sum())).proportion_ci(
            method="wilson"
        )
        for c in classes
    ]
    case = {
        "y": y.tolist(),
        "p": p.ravel().tolist(),
        "steps": steps.tolist(),
        "metrics": [
            metrics.precision_score(y, predicted, average=average),
            metrics.recall_score(y, predicted, average=average),
            metrics.f1_score(y, predicted, average="macro"),
            metrics.roc_auc_score(wanted, score),
            metrics.average_precision_score(wanted, score),
            metrics.accuracy_score(y, predicted),
        ],
        "classes": [[precision[c], recall[c], f1[c], *(2 * j / (1 + j) for j in intervals[c])] for c in classes],
        "confusion": metrics.confusion_matrix(y, predicted).tolist(),
        "stepF1": [metrics.f1_score(y[steps == s], predicted[steps == s], average=average) for s in (1, 2, 3)],
    }
    if binary:
        case["roc"] = [axis.tolist() for axis in metrics.roc_curve(y, score, drop_intermediate=False)[:2]]
        precisions, recalls, _ = metrics.precision_recall_curve(y, score)
        case["pr"] = [recalls[-2::-1].tolist(), precisions[-2::-1].tolist()]
    return case


def main() -> None:
    pairs = [(0, 1), (0, 6), (3, 3), (2, 9), (12, 5), (60, 40), (1000, 1400), (50000, 50500)]
    mcnemar = [{"a": a, "b": b, "p": stats.binomtest(a, a + b).pvalue} for a, b in pairs]
    print(json.dumps({"scores": [scored([0.85, 0.15], 200), scored([0.5, 0.3, 0.15, 0.05], 160)], "mcnemar": mcnemar}))


if __name__ == "__main__":
    main()
