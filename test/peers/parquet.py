"""Writes one table into a folder as CSV, and as Parquet in the ways that pandas and DuckDB do."""
import decimal
import os
import sys

import duckdb
import numpy as np
import pandas as pd

os.chdir(sys.argv[1])
random = np.random.default_rng(1)
size = 300
frame = pd.DataFrame({
    "y": random.normal(size=size),
    "count": pd.array([None if row % 11 == 0 else row % 7 for row in range(size)], dtype="Int64"),
    "price": [decimal.Decimal(int(cents)) / 100 for cents in random.integers(100, 9999, size)],
    "city": pd.Categorical(random.choice(["Lyon", "Oslo", "Zürich"], size)),
    "flag": random.random(size) < 0.5,
    "day": pd.date_range("2024-01-01", periods=size).date,
    "plain": pd.date_range("2024-03-01 05:30", periods=size, freq="7h"),
    "zoned": pd.date_range("2024-03-01 05:30", periods=size, freq="7h", tz="America/New_York"),
    "eastern": pd.date_range("2024-03-01 05:30", periods=size, freq="5h", tz="Asia/Kolkata"),
    "offset": pd.date_range("2024-03-01 05:30", periods=size, freq="11h", tz="-05:00"),
    "delay": pd.to_timedelta(random.integers(-9000, 90000, size), unit="s"),
    "clock": pd.to_datetime(random.integers(0, 86400, size), unit="s").time,
})
frame.to_csv("table.csv", index=False)
for compression in ["snappy", "gzip", "zstd", "brotli", "lz4", None]:
    frame.to_parquet(f"pandas-{compression}.parquet", compression=compression, row_group_size=128)
frame.to_parquet("pandas-pages.parquet", data_page_version="2.0", use_dictionary=False)
frame.sample(frac=1, random_state=1).assign(nested=[[1, 2]] * size).to_parquet("pandas-index.parquet")
without_zone = frame.drop(columns=["zoned", "eastern", "offset", "delay"])
without_zone.to_parquet("int96.parquet", use_deprecated_int96_timestamps=True)
duckdb.sql("COPY without_zone TO 'duckdb.parquet'")
duckdb.sql("COPY without_zone TO 'duckdb-parts' (FORMAT parquet, PARTITION_BY city)")

os.mkdir("spelled")
frequencies = ["Y", "Y-JUN", "Q", "Q-MAR", "M", "2M", "W", "W-WED", "D", "h", "min", "s"]
periods = pd.DataFrame({name: pd.period_range("1969-12-31 22:00", periods=40, freq=name) for name in frequencies})
periods.iloc[5] = pd.NaT
periods["y"] = 1.5
periods.to_csv("spelled/periods.csv", index=False)
periods.to_parquet("spelled/periods.parquet")
ids = """SELECT (9007199254740990 + range)::DECIMAL(18, 0) AS short, (9007199254740990 + range)::DECIMAL(38, 0) AS long,
    (range * 0.25 - 3)::DECIMAL(9, 2) AS price FROM range(40)"""
duckdb.sql(f"COPY ({ids}) TO 'spelled/ids.csv'")
duckdb.sql(f"COPY ({ids}) TO 'spelled/ids.parquet'")
