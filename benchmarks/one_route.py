"""The servers that Toolproof's is compared with. Each answers one SQLite point query.

python benchmarks/one_route.py fastapi|datasette FILE
"""

import socket
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import uvicorn

ROWS = 10_000
PATHS = {"fastapi": "/item?id={}", "datasette": "/items/item_by_id.json?_shape=array&id={}"}

_QUERY = "SELECT name FROM item WHERE id = :id"


def write_items(path: Path) -> None:
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE item (id INTEGER PRIMARY KEY, name TEXT)")
        database.executemany("INSERT INTO item VALUES (?, ?)", ((n, f"item {n}") for n in range(ROWS)))


def one_route_app(path: str):
    from fastapi import FastAPI

    app, database = FastAPI(), sqlite3.connect(path)

    # On the event loop, which is the cheapest way to serve it, and so the hardest baseline.
    @app.get("/item")
    async def item(id: int) -> dict[str, str]:
        return {"name": database.execute(_QUERY, {"id": id}).fetchone()[0]}

    return app


def datasette_app(path: str):
    from datasette.app import Datasette

    # A canned query is Datasette's nearest thing to an endpoint, and an immutable file its fastest way to serve one.
    metadata = {"databases": {"items": {"queries": {"item_by_id": _QUERY}}}}
    return Datasette(immutables=[path], metadata=metadata).app()


if __name__ == "__main__":
    served = (datasette_app if sys.argv[1] == "datasette" else one_route_app)(sys.argv[2])
    with socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.listen()
        print(f"Serving http://127.0.0.1:{listener.getsockname()[1]}/", flush=True)
        uvicorn.Server(uvicorn.Config(served, log_level="warning", ws="none", timeout_keep_alive=600)).run([listener])
