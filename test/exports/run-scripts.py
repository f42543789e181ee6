"""Runs each script named on the command line, does what SCRIPT.ask.json asks of its fit, and writes to SCRIPT.json."""
import contextlib
import io
import json
import sys
import traceback
import warnings

import numpy as np
import pandas as pd


def numbers(values):
    return [float(value) if np.isfinite(value) else None for value in np.ravel(values)]


def go_on(scope, ask):
    fit, clean = scope["fit"], scope.get("clean")
    given = scope["cells"] if clean else pd.read_csv(ask["path"], sep=ask["delimiter"], compression=ask["compression"])

    def predict(rows, prepare=lambda frame: frame):
        if not rows:
            return []
        frame = given.iloc[rows].drop(columns=ask["withheld"], errors="ignore")
        frame = prepare(frame)
        if "classes" in ask:
            is_pipeline = hasattr(fit, "predict_proba")
            order = list(fit.classes_) if is_pipeline else [ask["reference"], *scope["classes"]]
            chances = np.asarray(fit.predict_proba(frame) if is_pipeline else fit.predict(frame))
            return numbers(chances[:, [order.index(name) for name in ask["classes"]]])
        return numbers(fit.predict_proba(frame)[:, 1] if hasattr(fit, "predict_proba") else fit.predict(frame))

    answers = {"predictions": predict(ask["rows"]), "firstPrediction": predict(ask["rows"][:1])}
    if clean:
        try:
            answers["cleanPredictions"] = predict(ask["rows"], clean)
        except AssertionError as error:
            answers["cleanFailure"] = str(error)
    if hasattr(fit, "rsquared"):
        answers["rSquared"] = numbers(fit.rsquared)[0]
    if "evaluate" in ask:
        answers["evaluated"] = numbers(eval(ask["evaluate"], scope))
    return answers


for path in sys.argv[1:]:
    printed, result, scope = io.StringIO(), {}, {"__name__": "__main__"}
    with warnings.catch_warnings(record=True) as caught, contextlib.redirect_stdout(printed):
        try:
            with open(path, "rb") as script, open(path + ".ask.json", "rb") as ask:
                exec(compile(script.read(), path, "exec"), scope)
                result = go_on(scope, json.load(ask))
            if "standard_errors" in scope:
                result["standardErrors"] = list(scope["standard_errors"])
        except Exception:
            result["failure"] = traceback.format_exc()
    result.update(printed=printed.getvalue(), warnings=[str(each.message) for each in caught])
    with open(path + ".json", "w") as file:
        json.dump(result, file)
