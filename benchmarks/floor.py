"""The floor: a FastAPI route that commits one Postgres UPDATE, and does nothing else."""

import os
from contextlib import asynccontextmanager

import asyncpg
from fastapi import FastAPI, Request, Response


@asynccontextmanager
async def lifespan(_app):
    async with asyncpg.create_pool(os.environ["FLOOR_DATABASE_URL"]) as pool:
        await pool.execute(
            "CREATE TABLE IF NOT EXISTS counters AS "
            "SELECT id, 0::bigint AS count FROM generate_series(0, 9999) id;"
            "CREATE UNIQUE INDEX IF NOT EXISTS counters_by_id ON counters (id)"
        )
        yield {"pool": pool}


app = FastAPI(lifespan=lifespan)


@app.post("/count/{id}")
async def count(id: int, request: Request) -> Response:
    await request.state.pool.execute("UPDATE counters SET count = count + 1 WHERE id = $1", id)
    return Response(b"{}", media_type="application/json")
