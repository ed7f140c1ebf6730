"""Time LightGBM or scikit-learn's forest on the rows and settings that bench/trees.go gives."""

import json
import sys
import time
from typing import Any

from lightgbm import LGBMClassifier
from safetensors.numpy import load_file
from sklearn.ensemble import RandomForestClassifier


def learner(kind: str, settings: dict[str, Any], threads: int) -> Any:
    if kind == "forest":
        return RandomForestClassifier(settings["trees"], min_samples_leaf=settings["min_rows"], n_jobs=threads, random_state=0)
    return LGBMClassifier(
        n_estimators=settings["trees"],
        num_leaves=settings["leaves"],
        learning_rate=settings["learning_rate"],
        min_child_samples=settings["min_rows"],
        reg_lambda=settings["l2"],
        max_bin=settings["bins"],
        n_jobs=threads,
        random_state=0,
        verbose=-1,
    )


def main(file: str, kind: str, settings: str, threads: str) -> None:
    rows = load_file(file)
    model = learner(kind, json.loads(settings), int(threads))
    start = time.perf_counter_ns()
    model.fit(rows["x"], rows["y"])
    fitted = time.perf_counter_ns()
    illicit = model.predict_proba(rows["held_out"])[:, 1]
    scored = time.perf_counter_ns()
    json.dump({"Train": fitted - start, "Predict": scored - fitted, "Illicit": illicit.tolist()}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
