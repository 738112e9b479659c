id: server.pool-exhausted
summary: A connection pool has no free connection
depth: 72
meaning: >-
  Every connection of a client's pool was in use for as long as a request would wait. The other service may be well:
  connections are held too long or never given back, or there are more requests at once than the pool is for.
docs: https://docs.sqlalchemy.org/en/20/errors.html#error-3o7r
signatures:
  - match: 'QueuePool limit of size (?P<size>\d+) overflow (?P<overflow>-?\d+) reached'
  - match: '(?:httpx|httpcore|psycopg_pool)\.PoolTimeout\b|PoolError: connection pool exhausted'
  - match: 'Pool is empty and a new connection can.t be opened|Pool reached maximum size and no more connections are allowed'
  - match: 'redis\.exceptions\.(?:Max)?Connections?Error: (?:Too many connections|No connection available)'
remedy: |
  1. **Give connections back.** Open each session or streamed response in a `with` block, and do not hold one while the
     model runs.
  2. **Then size the pool** for the requests that one process handles at once: `pool_size` and `max_overflow` in SQLAlchemy
     ({% if size %}now {{ size }} and {{ overflow }}{% else %}5 and 10 by default{% endif %}), `httpx.Limits(max_connections=...)` (100 by default), or `max_connections` for
     Redis. Each worker of each replica has its own pool, and together they must stay under the other service's limit.
examples:
  - log: "sqlalchemy.exc.TimeoutError: QueuePool limit of size 5 overflow 10 reached, connection timed out, timeout 30.00"
    facts: {size: "5", overflow: "10"}
  - log: "httpx.PoolTimeout"
near_misses:
  - "WARNING:urllib3.connectionpool:Connection pool is full, discarding connection: store.example.com. Connection pool size: 10"
