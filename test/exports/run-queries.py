"""Runs each query named on the command line on the CSV that QUERY.ask.json names, and writes to QUERY.json."""

import csv
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from decimal import Decimal

import duckdb
import psycopg2

duck = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
duck.execute("SET TimeZone = 'Asia/Kolkata'")


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def in_duckdb(ask, all_text):
    reader = """read_csv(?, header = true, delim = ',', quote = '"', escape = '"', all_varchar = ?)"""
    duck.execute(f"CREATE OR REPLACE TABLE {quoted(ask['table'])} AS FROM {reader}", [ask["path"], all_text])
    for name, kind in ({} if all_text else ask.get("types", {})).items():
        duck.execute(f"ALTER TABLE {quoted(ask['table'])} ALTER {quoted(name)} TYPE {kind}")
    return duck


def in_sqlite(ask, affinity):
    with open(ask["path"], newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    database = sqlite3.connect(":memory:")
    database.execute(f"CREATE TABLE {quoted(ask['table'])} ({', '.join(f'{quoted(name)} {affinity}' for name in header)})")
    database.executemany(f"INSERT INTO {quoted(ask['table'])} VALUES ({', '.join('?' * len(header))})", rows)
    return database


@contextmanager
def postgres_server():
    """A server of its own, which listens only on a socket in a new folder."""
    # PostgreSQL refuses to run as root, so root runs it under another id, in a user namespace.
    start = ["unshare", "--user", "--map-user=1000"] if os.geteuid() == 0 else []
    run = lambda name, *given: subprocess.run(
        [*start, os.path.join(os.path.dirname(sys.executable), name), *given], check=True, stdout=subprocess.DEVNULL
    )
    with tempfile.TemporaryDirectory(prefix="fullrank-pg-") as folder:
        run("initdb", "-D", folder, "-U", "tester", "--auth=trust", "--no-sync", "--encoding=UTF8", "--no-locale")
        options = f"-k {folder} -c listen_addresses= -c fsync=off -c jit=off -c timezone=America/New_York"
        run("pg_ctl", "start", "-D", folder, "-o", options, "-l", os.path.join(folder, "log"))
        try:
            connection = psycopg2.connect(host=folder, user="tester", dbname="postgres")
            connection.autocommit = True
            yield connection.cursor()
        finally:
            run("pg_ctl", "stop", "-D", folder, "-m", "immediate")


def in_postgres(ask, all_text):
    """With the types and the values that DuckDB reads."""
    table = quoted(ask["table"])
    columns = in_duckdb(ask, all_text).execute(f"DESCRIBE {table}").fetchall()
    rows = duck.execute(f"SELECT COLUMNS(*)::VARCHAR FROM {table}").fetchall()
    types = ", ".join(f"{quoted(name)} {kind.replace('DOUBLE', 'DOUBLE PRECISION')}" for name, kind, *_ in columns)
    postgres.execute(f"DROP TABLE IF EXISTS {table}; CREATE TABLE {table} ({types})")
    values = b", ".join(postgres.mogrify("%s", [row]) for row in rows).decode()
    postgres.execute(f"INSERT INTO {table} VALUES {values}")
    return postgres


databases = {
    "DuckDB, typed": lambda ask: in_duckdb(ask, False),
    "DuckDB, as text": lambda ask: in_duckdb(ask, True),
    "SQLite, as text": lambda ask: in_sqlite(ask, "TEXT"),
    "PostgreSQL, typed": lambda ask: in_postgres(ask, False),
    "PostgreSQL, as text": lambda ask: in_postgres(ask, True),
}


def answer(load, ask, query):
    try:
        database = load(ask)
        cursor = database.execute(query) or database
        columns = zip(*cursor.fetchall())
        return {"columns": dict(zip((each[0] for each in cursor.description), columns))}
    except (duckdb.Error, sqlite3.Error, psycopg2.Error) as error:
        return {"failure": str(error)}


with postgres_server() as postgres:
    for path in sys.argv[1:]:
        with open(path, newline="", encoding="utf-8") as query, open(path + ".ask.json", "rb") as ask:
            query, ask = query.read(), json.load(ask)
        with open(path + ".json", "w") as file:
            results = {name: answer(load, ask, query) for name, load in databases.items()}
            json.dump(results, file, default=lambda value: float(value) if isinstance(value, Decimal) else str(value))
