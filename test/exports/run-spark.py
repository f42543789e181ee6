"""Runs each script named on the command line in one Spark session, and writes to SCRIPT.json."""

import contextlib
import io
import json
import sys
import traceback

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
for path in sys.argv[1:]:
    printed, remarks, result = io.StringIO(), io.StringIO(), {}
    with open(path, "rb") as script, contextlib.redirect_stdout(printed), contextlib.redirect_stderr(remarks):
        try:
            exec(compile(script.read(), path, "exec"), {"__name__": "__main__"})
        except Exception:
            result["failure"] = traceback.format_exc()[:3000]
    spark.catalog.clearCache()
    with open(path + ".json", "w") as file:
        json.dump({**result, "printed": printed.getvalue(), "remarks": remarks.getvalue()}, file)
