"""Runs each script named on the command line, and writes what it did to SCRIPT.json."""
import contextlib
import io
import json
import runpy
import sys
import traceback
import warnings

for path in sys.argv[1:]:
    printed, result = io.StringIO(), {}
    with warnings.catch_warnings(record=True) as caught, contextlib.redirect_stdout(printed):
        try:
            errors = runpy.run_path(path).get("standard_errors")
            if errors is not None:
                result["standardErrors"] = list(errors)
        except Exception:
            result["failure"] = traceback.format_exc()
    result.update(printed=printed.getvalue(), warnings=[str(each.message) for each in caught])
    with open(path + ".json", "w") as file:
        json.dump(result, file)
