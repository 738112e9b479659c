"""A cluster's week: steady traffic, the troubles that need nobody, and ten outages. Times are seconds after NOON."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tests.promises.paging.logs import CRASH, READY, START, request
from tests.promises.paging.outage_logs import EXPIRED_AWS, GPU_ERRORS, XID, redis_clients
from tests.support import objects
from tests.support.records import NOON, records, traceback

MINUTE, HOUR = 60, 3600
WEEK = 7 * 24 * HOUR
OUTAGE_LASTS = 16 * MINUTE
_NODES = 30
_TROUBLES_AN_HOUR = 3
_REDIS = "10.96.4.2"
SERVICES = {"services": [{"namespace": "cache", "name": "redis", "addresses": [_REDIS], "backends": ["redis"]}]}
_GAVE_UP = "ERROR:    Application startup failed. Exiting.\n"
_FAILED = "ERROR:    Exception in ASGI application\n"
_UNREACHABLE = "requests.exceptions.ConnectionError: HTTPConnectionPool(host='{}', port=80): {}"


class Step(NamedTuple):
    """Lines for the collector's route, or objects for the watcher's."""

    time: float
    lines: Sequence[Any] = ()
    objects: Sequence[Any] = ()
    tag: str = ""


@dataclass
class App:
    """A Deployment with one pod."""

    name: str
    namespace: str
    node: str
    generation: int = 0
    restarts: int = 0

    @property
    def pod(self) -> str:
        return f"{self.name}-6486568f56-" + "".join(random.Random(self.generation).choices("bcdfghjklmnpqrstvwxz", k=5))

    def log(self, time: float, text: str) -> Step:
        place = {"pod": self.pod, "namespace": self.namespace, "host": self.node, "life": self.restarts}
        return Step(time, records(text, start=NOON + time, **place))

    def state(self, time: float, **state: Any) -> Step:
        pod = objects.pod(self.pod, spec={"nodeName": self.node}, since=time, restarts=self.restarts, **state)
        pod["metadata"]["namespace"] = self.namespace
        return Step(time, objects=[pod])

    def event(self, time: float, reason: str, message: str, kind: str = "Warning") -> Step:
        event = objects.event(reason, message, time, about=self.pod, namespace=self.namespace, kind=kind)
        event["source"]["host"] = self.node
        event["metadata"]["uid"] += f"-{time}"
        return Step(time, objects=[event])

    def come_up(self, time: float, **state: Any) -> Iterator[Step]:
        yield self.log(time, START + READY)
        yield self.state(time + 1, ready=True, **state)


Story = Callable[[float], Iterator[Step]]


class Outage(NamedTuple):
    start: float
    cause: str
    """That of the incident to fix."""


def tell_week(workloads: int, seed: int) -> tuple[list[Step], list[Outage], int]:
    """Gives the steps, the outages, and how many troubles there are."""
    chance = random.Random(seed)
    apps = [App(f"app{n}", f"team-{n % 12}", f"node-{n % _NODES}") for n in range(workloads)]
    shared = {name: App(name, namespace, "node-0") for name, namespace in _SHARED.items()}
    steps = [step for app in (*apps, *shared.values()) for step in app.come_up(0)]
    planned = dict(zip(chance.sample(range(2, WEEK // HOUR - 2, 3), 10), _outages(apps, shared, chance), strict=True))
    troubles = 0
    for hour in range(WEEK // HOUR):
        time = hour * HOUR + 10 * MINUTE
        steps += [app.log(time, request() * 20) for app in apps[hour % 3 :: 3]]
        victims: Sequence[App] = ()
        if hour in planned:
            _, victims, story = planned[hour]
            steps += story(time + MINUTE)
        for app in chance.sample([each for each in apps if each not in victims], _TROUBLES_AN_HOUR):
            steps += chance.choice(_TROUBLES)(app, time + MINUTE)
            troubles += 1
    outages = [Outage(hour * HOUR + 11 * MINUTE, cause) for hour, (cause, _, _) in sorted(planned.items())]
    return steps, outages, troubles


def _redeploy(app: App, time: float) -> Iterator[Step]:
    old = App(**vars(app))
    app.generation, app.restarts = app.generation + 1, 0
    yield app.state(time, created=time)
    yield app.event(time, "Unhealthy", "Startup probe failed: dial tcp 10.0.0.7:8000: connect: connection refused")
    yield from app.come_up(time + MINUTE, created=time)
    yield old.log(time + MINUTE + 2, "INFO:     Shutting down\n" + traceback("asyncio.exceptions.CancelledError"))
    yield old.state(time + MINUTE + 2, deleted=time + MINUTE + 1)


def _callers_mistakes(app: App, time: float) -> Iterator[Step]:
    error = "ValueError: This model's maximum context length is 4096 tokens. However, you requested 9000 tokens"
    yield app.log(time, (traceback(error) + request(400) + request()) * 6)


def _stray_error(app: App, time: float) -> Iterator[Step]:
    yield app.log(time, request() * 150 + _FAILED + traceback("KeyError: 'user'") + request(500) + request() * 150)


def _retried_call(app: App, time: float) -> Iterator[Step]:
    retry = "WARNING:urllib3.connectionpool:Retrying (Retry(total=2)) after connection broken by 'ReadTimeoutError(\"HTTPSConnectionPool(host='api.example.com', port=443): Read timed out.\")': /v1\n"  # noqa: E501
    yield app.log(time, retry + request() * 5)


def _slow_probe(app: App, time: float) -> Iterator[Step]:
    yield app.event(time, "Unhealthy", 'Readiness probe failed: Get "http://10.0.0.7:8000/": context deadline exceeded')


_TROUBLES = (_redeploy, _callers_mistakes, _stray_error, _retried_call, _slow_probe)
_SHARED = {"redis": "cache", "postgres": "data", "coredns": "kube-system"}


def _crash_loop(app: App, start: float, text: str = "", code: int = 1, reason: str = "Error") -> Iterator[Step]:
    for offset in (0, 20, 60, 140, 300, 600):
        if text:
            yield app.log(start + offset, (START if offset else "") + text)
        app.restarts += 1
        yield app.state(start + offset + 1, last=objects.ended(code, start + offset + 1, reason))
    yield from app.come_up(start + OUTAGE_LASTS)


def _failing_calls(app: App, start: float, text: str) -> Iterator[Step]:
    """Half of its requests fail, and afterwards none."""
    for offset in range(0, OUTAGE_LASTS + 8 * MINUTE, 2 * MINUTE):
        yield app.log(start + offset, ((text + request(500)) * (offset < OUTAGE_LASTS) + request()) * 3)


def _evicted(app: App, start: float) -> Iterator[Step]:
    why = "The node was low on resource: ephemeral-storage."
    yield app.event(start, "Evicted", why)
    yield app.state(start, phase="Failed", reason="Evicted", message=why)
    app.generation, app.restarts, app.node = app.generation + 1, 0, "node-0"
    yield app.state(start + 1, created=start + 1)
    yield from app.come_up(start + OUTAGE_LASTS, created=start + 1)


def _outages(apps: list[App], shared: dict[str, App], chance: random.Random) -> list[tuple[str, list[App], Story]]:
    """Gives each one's cause, its victims and its story. The victims begin to fail within 20 seconds."""

    def calls(cause: str, errors: Sequence[str], lead: Story = lambda _: iter(())) -> tuple[str, list[App], Story]:
        victims = chance.sample(apps[1:], len(errors))

        def story(start: float) -> Iterator[Step]:
            yield from lead(start)
            for app, text in zip(victims, errors, strict=True):
                yield from _failing_calls(app, start + chance.choice([2, 10, 20]), text)

        return cause, [apps[0], *victims], story

    def on_node(cause: str, number: int, fail: Callable[[App, float, int], Iterator[Step]], *first: Story) -> Any:
        victims = apps[number::_NODES][:5]

        def story(start: float) -> Iterator[Step]:
            yield from (step for each in first for step in each(start))
            yield from (step for n, app in enumerate(victims) for step in fail(app, start + 4 * n, n))

        return cause, victims, story

    def xid(start: float) -> Iterator[Step]:
        yield Step(start, [{"date": NOON + start, "MESSAGE": XID}], tag="kernel.node-7")

    def gpu_crash(app: App, start: float, number: int) -> Iterator[Step]:
        return _crash_loop(app, start, traceback(list(GPU_ERRORS.values())[number]) + _GAVE_UP)

    def killed(name: str) -> Story:
        return lambda start: _crash_loop(shared[name], start, code=137, reason="OOMKilled")

    no_database = (
        'psycopg.OperationalError: connection to server at "postgres.data", port 5432 failed: Connection refused'
    )
    no_disk = 'PANIC:  could not write to file "pg_wal/xlogtemp.31": No space left on device\n'
    no_name = "Failed to establish a new connection: [Errno -3] Temporary failure in name resolution"
    refused = "Failed to establish a new connection: [Errno 111] Connection refused"
    old_certificate = (
        "requests.exceptions.SSLError: HTTPSConnectionPool(host='features.example.com', port=443): "
        "[SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: certificate has expired"
    )
    no_memory = traceback("torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB") + _GAVE_UP
    return [
        on_node("gpu.hardware-fault", 7, gpu_crash, xid),
        on_node("k8s.evicted", 11, lambda app, start, _: _evicted(app, start)),
        calls("host.out-of-memory", list(redis_clients(_REDIS).values()), killed("redis")),
        calls("host.disk-full", [traceback(no_database)] * 8, lambda at: _crash_loop(shared["postgres"], at, no_disk)),
        calls(
            "host.out-of-memory",
            [traceback(_UNREACHABLE.format(f"api{n}.example.com", no_name)) for n in range(15)],
            killed("coredns"),
        ),
        calls("access.token-expired", [traceback(EXPIRED_AWS[n % 3]) for n in range(30)]),
        calls("network.tls", [traceback(old_certificate)] * 6),
        calls("network.connection-failed", [traceback(_UNREACHABLE.format("payments.example.com", refused))] * 12),
        calls(
            "gpu.out-of-memory",
            [traceback(_UNREACHABLE.format("app0.team-0.svc", refused))] * 3,
            lambda at: _crash_loop(apps[0], at, no_memory),
        ),
        ("deps.module-missing", [apps[1]], lambda start: _crash_loop(apps[1], start, CRASH + _GAVE_UP)),
    ]
