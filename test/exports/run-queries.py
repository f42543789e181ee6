"""Runs each query named on the command line on the CSV that QUERY.ask.json names, and writes to QUERY.json."""

import csv
import json
import sqlite3
import sys

import duckdb

duck = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
duck.execute("SET TimeZone = 'UTC'")


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def in_duckdb(ask, all_text):
    reader = """read_csv(?, header = true, delim = ',', quote = '"', escape = '"', all_varchar = ?)"""
    duck.execute(f"CREATE OR REPLACE TABLE {quoted(ask['table'])} AS FROM {reader}", [ask["path"], all_text])
    return duck


def in_sqlite(ask, affinity):
    with open(ask["path"], newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    database = sqlite3.connect(":memory:")
    database.execute(f"CREATE TABLE {quoted(ask['table'])} ({', '.join(f'{quoted(name)} {affinity}' for name in header)})")
    database.executemany(f"INSERT INTO {quoted(ask['table'])} VALUES ({', '.join('?' * len(header))})", rows)
    return database


databases = {
    "DuckDB, typed": lambda ask: in_duckdb(ask, False),
    "DuckDB, as text": lambda ask: in_duckdb(ask, True),
    "SQLite, as text": lambda ask: in_sqlite(ask, "TEXT"),
}

for path in sys.argv[1:]:
    with open(path, newline="", encoding="utf-8") as query, open(path + ".ask.json", "rb") as ask:
        query, ask = query.read(), json.load(ask)
    results = {}
    for name, load in databases.items():
        try:
            cursor = load(ask).execute(query)
            columns = zip(*cursor.fetchall())
            results[name] = {"columns": dict(zip((each[0] for each in cursor.description), columns))}
        except (duckdb.Error, sqlite3.Error) as error:
            results[name] = {"failure": str(error)}
    with open(path + ".json", "w") as file:
        json.dump(results, file, default=str)
