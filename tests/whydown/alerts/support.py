"""A receiver on loopback, and alerting that a test steps through."""

import json
import threading
from dataclasses import dataclass
from datetime import timedelta
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import sqlalchemy as sa
import yaml

from store.alerts.tables import alert_candidates, alert_outbox
from whydown.alerts.courier import Courier
from whydown.alerts.loading import load_alerting
from whydown.alerts.planner import Planner
from whydown.settings import Settings

SECRET = "signing-key-of-the-tests"
ADDRESS = "https://whydown.example.com"
EXPIRED = "requests.exceptions.HTTPError: 401 Client Error: token has expired for url: https://features.example.com/v1"


@dataclass
class Request:
    path: str
    headers: Message
    body: bytes
    status: int

    @property
    def json(self):
        return json.loads(self.body)


class Inbox(ThreadingHTTPServer):
    """Answers with `status`, once `answering` is set, or with 400 if it `accepts` no such request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests, self.status, self.answer = [], 200, b"ok"
        self.accepts = lambda request: True
        self.answering = threading.Event()
        self.answering.set()
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self.webhook = {"webhook": f"{self.url}/hook", "secret": SECRET}
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def alerts(self):
        return [each.json["alert"] for each in self.requests if each.status == 200]

    @property
    def types(self):
        return [each.json["type"] for each in self.requests if each.status == 200]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        inbox = self.server
        body = self.rfile.read(int(self.headers["Content-Length"]))
        request = Request(self.path, self.headers, body, inbox.status)
        if not inbox.accepts(request):
            request.status = 400
        inbox.requests.append(request)
        inbox.answering.wait()
        self.send_response(request.status)
        self.send_header("Content-Length", str(len(inbox.answer)))
        self.end_headers()
        self.wfile.write(inbox.answer)

    def log_message(self, *_):
        pass


class Alerting:
    """Each step is a new process, as far as alerting can tell: all that it knows is in the database."""

    def __init__(self, site, path, config):
        path.write_text(yaml.safe_dump({"wait": "0s", **config}))
        self.site, self.settings = site, Settings(alerts_file=path, public_url=ADDRESS)
        self.config, self.receivers = load_alerting(self.settings)

    def plan(self):
        Planner(self.config, self.settings, self.site.engine).plan()

    def dispatch(self):
        return Courier(self.receivers, self.site.engine).dispatch()

    def deliver(self):
        for thread in self.dispatch():
            thread.join()

    def step(self):
        self.site.settle()
        self.plan()
        self.deliver()

    def let_pass(self, **span):
        """Makes the waits and the outbox that much older."""
        self.backdate(alert_candidates.c.due_at, **span)
        self.backdate(alert_outbox.c.due_at, alert_outbox.c.created_at, alert_outbox.c.done_at, **span)

    def backdate(self, *columns, **span):
        with self.site.engine.begin() as connection:
            connection.execute(sa.update(columns[0].table).values({each: each - timedelta(**span) for each in columns}))

    def rows(self, table):
        with self.site.engine.connect() as connection:
            return connection.execute(table.select()).all()
