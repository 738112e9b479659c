"""A server that is stuck says nothing, so only the time can tell."""

import pytest

from tests.promises.paging.logs import CRASH, MISSING, NO_BLOCK, VLLM, VLLM_READY, request, shard, statistics
from tests.support.objects import event, pod
from tests.support.records import NOON, records

STALLED, HUNG = "server.start-stalled", "server.hung"


def start_serving(timeline, **options):
    timeline.log(VLLM + shard(1), **options)
    timeline.wait(2)
    timeline.log(VLLM_READY + request() + statistics(410, 24), **options)


def test_a_load_that_is_stuck_pages_with_its_last_step_and_how_long_it_usually_takes(timeline):
    start_serving(timeline)
    timeline.log(statistics(9, 0) + "\nINFO:     Shutting down")
    timeline.log(VLLM + shard(3), life=1)
    timeline.wait(9)
    assert timeline.incidents() == []
    timeline.wait(3)
    (incident,) = timeline.incidents()
    assert (incident["title"], incident["condition"]) == (
        "The start has stalled while loading weights, at 3 of 30",
        "down",
    )
    assert incident["facts"]["usual"].startswith("2 min")
    assert "1. **Slow or stuck storage" in incident["remedy"]
    timeline.log(VLLM + VLLM_READY, life=2)
    timeline.wait(11)
    assert timeline.state() == [(STALLED, "critical", "recovered", "resolved")]
    assert timeline.messages == [("new", STALLED), ("ended", STALLED)]


def test_a_start_that_repeats_that_it_waits_has_stalled_and_explains_its_probes(timeline):
    timeline.tell(pod(created=0))
    timeline.log(VLLM + shard(30))
    counts = iter(range(1, 99))

    def minute():
        timeline.log(NO_BLOCK)
        timeline.tell(event("Unhealthy", "Startup probe failed: connection refused", timeline.now, count=next(counts)))

    timeline.wait(25, each=minute)
    assert timeline.state() == [(STALLED, "critical", "down", "open")]
    assert "1. **Ranks that cannot reach each other" in timeline.incidents()[0]["remedy"]
    assert timeline.messages == [("new", STALLED)]


def test_a_slow_load_that_is_getting_on_is_no_stall_whatever_it_logs(timeline):
    timeline.log(VLLM)
    for line in (shard(3), shard(6), "copied another gigabyte", "copied one more"):
        timeline.log(line)
        timeline.wait(8, tick=120)
    assert timeline.incidents() == []


def test_a_stalled_start_that_gets_going_again_ends_its_alert(timeline):
    timeline.log(VLLM + shard(3))
    timeline.wait(12)
    timeline.log("copied another gigabyte")
    timeline.wait(1)
    assert timeline.incidents() == []
    assert timeline.messages == [("new", STALLED), ("ended", STALLED)]


@pytest.mark.parametrize("last_words", [VLLM + shard(3), VLLM + VLLM_READY + statistics(410, 24)])
def test_a_dead_collector_is_no_stall_until_it_is_back(timeline, last_words):
    timeline.log(last_words)
    timeline.collector_alive = False
    timeline.wait(300, tick=3000)
    assert timeline.incidents() == []
    timeline.collector_alive = True
    timeline.wait(12, tick=120)
    assert [condition for _, _, condition, _ in timeline.state()] == ["down"]


@pytest.mark.parametrize("last_words", [VLLM + shard(3), VLLM + VLLM_READY + statistics(410, 24)])
def test_a_collector_that_is_back_has_time_to_send_what_it_held(timeline, last_words):
    timeline.log(last_words)
    timeline.collector_alive = False
    timeline.wait(1)
    held = records(VLLM_READY + statistics(0, 0), start=NOON + timeline.now)
    timeline.wait(30, tick=600)
    timeline.collector_alive = True
    timeline.wait(2, tick=20)
    timeline.post(held)
    timeline.wait(5)
    assert timeline.incidents() == []
    assert timeline.messages == []


class Shipper:
    """Follows a file, as `whydown ship --follow` does."""

    def __init__(self, timeline):
        self.timeline, self.offset = timeline, 0
        timeline.collector_alive = False

    def send(self, text=""):
        self.timeline.jump(1)
        part = {"pod": "llm", "run": "file-1", "offset": self.offset}
        assert self.timeline.site.http.post("/api/v1/ingest/text", params=part, content=text).status_code == 200
        self.offset += len(text)

    def wait(self, minutes):
        self.timeline.wait(minutes, each=self.send)

    def state(self):
        return [(each["cause"]["id"], each["condition"]) for each in self.timeline.site.incidents()]


def test_a_followed_log_with_no_times_hangs_by_when_its_lines_arrived(timeline):
    taken, done = "slot launch_slot_: id  0 | task 7 | processing task\n", "srv  update_slots: all slots are idle\n"
    shipper = Shipper(timeline)
    shipper.send("main: loading model\nmain: model loaded\n" + taken + done)
    shipper.wait(30)
    for _ in range(2):
        shipper.send(taken)
        shipper.wait(9)
        assert shipper.state() == []
        shipper.wait(3)
        assert shipper.state() == [(HUNG, "down")]
        shipper.send(done)
        shipper.wait(12)
        assert shipper.state() == []
    assert [event for event, _ in timeline.messages] == ["new", "ended"] * 2


def test_a_followed_log_with_no_times_stalls_by_when_its_lines_arrived(timeline):
    shipper = Shipper(timeline)
    shipper.send("main: loading model\n")
    shipper.wait(8)
    shipper.send("load_tensors: loading model tensors, this can take a while...\n")
    shipper.wait(8)
    assert shipper.state() == []
    shipper.wait(4)
    assert shipper.state() == [(STALLED, "down")]
    shipper.send("main: model loaded\n")
    shipper.wait(12)
    assert timeline.messages == [("new", STALLED), ("ended", STALLED)]


def test_a_pod_that_is_deleted_while_it_loads_has_not_stalled(timeline):
    timeline.tell(pod())
    timeline.log(VLLM + shard(3))
    timeline.wait(2)
    timeline.tell(pod(deleted=int(timeline.now)))
    timeline.wait(20, tick=300)
    assert timeline.incidents() == []


def test_no_tokens_with_requests_running_is_a_hang_though_it_answers_200(timeline):
    timeline.tell(pod(ready=True))
    start_serving(timeline)
    timeline.wait(3, each=lambda: timeline.log(request() + statistics(0, 24)), tick=10)
    (incident,) = timeline.incidents()
    assert (incident["title"], incident["condition"]) == ("The server has hung with 24 requests running", "down")
    timeline.serve(12, statistics(380, 20))
    assert timeline.state() == [(HUNG, "critical", "recovered", "resolved")]
    assert timeline.messages == [("new", HUNG), ("ended", HUNG)]


def test_statistics_that_stop_while_requests_wait_are_a_hang_for_as_long_as_it_lasts(timeline):
    start_serving(timeline)
    timeline.serve(9, request(200, "GET /health"))
    assert timeline.incidents() == []
    timeline.serve(3, request(200, "GET /health"))
    assert timeline.state() == [(HUNG, "critical", "down", "open")]
    timeline.wait(600, each=lambda: timeline.log(request(200, "GET /health")), tick=3600)
    assert timeline.state() == [(HUNG, "critical", "down", "open")]
    timeline.log(VLLM + VLLM_READY, life=1)
    timeline.wait(11)
    assert timeline.state() == [(HUNG, "critical", "recovered", "resolved")]
    assert timeline.messages == [("new", HUNG), ("ended", HUNG)]


def test_an_idle_server_and_a_moment_without_tokens_are_no_hang(timeline):
    start_serving(timeline)
    for line in (statistics(0, 24), statistics(0, 24), statistics(300, 24), statistics(12, 0), statistics(0, 0)):
        timeline.log(line)
        timeline.wait(1 / 6)
    timeline.wait(60, tick=600)
    assert timeline.incidents() == []


def test_a_server_that_crashes_with_requests_in_hand_has_not_hung(timeline):
    start_serving(timeline)
    timeline.log(CRASH)
    timeline.wait(30, tick=300)
    assert timeline.state() == [(MISSING, "critical", "down", "open")]


@pytest.mark.parametrize("last_words", [VLLM + shard(3), VLLM + VLLM_READY + request() + statistics(410, 24)])
def test_a_server_that_is_killed_and_started_again_exited_silently(timeline, last_words):
    timeline.log(last_words)
    timeline.wait(0.5)
    timeline.log(VLLM, life=1)
    timeline.wait(1)
    assert timeline.state() == [("process.silent-exit", "critical", "down", "open")]
    timeline.log(VLLM_READY, life=1)
    timeline.wait(11)
    assert [event for event, _ in timeline.messages] == ["new", "ended"]


@pytest.mark.parametrize(("then", "left"), [("", [("unknown", "critical")]), (shard(3) + "\n" + VLLM_READY, [])])
def test_an_error_that_a_start_never_gets_past_is_what_keeps_it_down(timeline, then, left):
    timeline.log(VLLM + "ERROR 03-14 12:00:03 [loader.py:47] The adapter's manifest is not signed")
    timeline.wait(3)
    assert timeline.messages == []
    if then:
        timeline.log(then)
    timeline.wait(9)
    assert [(cause, severity) for cause, severity, _, _ in timeline.state()] == left
    assert timeline.messages == [("new", cause) for cause, _ in left]


def test_a_hang_does_not_resolve_for_being_quiet(timeline):
    start_serving(timeline)
    timeline.tell(pod(ready=True))
    timeline.serve(4, statistics(0, 24))
    timeline.wait(26 * 60, each=lambda: timeline.log(statistics(0, 24)), tick=7200)
    assert timeline.messages == [("new", HUNG)]


def test_a_batch_job_that_has_done_its_work_has_not_hung(timeline):
    timeline.log("INFO 03-14 12:00:00 [llm_engine.py:1] Initializing a V1 LLM engine\n" + statistics(400, 24))
    timeline.log("wrote results.jsonl")
    timeline.wait(30, tick=300)
    assert timeline.incidents() == []


def test_a_busy_pod_that_a_rolling_update_removes_without_a_word_has_not_hung(timeline):
    old, new = "vision-6486568f56-x7k2p", "vision-7d9c5b8f44-b4m9q"
    start_serving(timeline, pod=old)
    timeline.wait(1)
    timeline.log(VLLM + shard(1), pod=new)
    timeline.serve(3, statistics(400, 24), pod=old)
    timeline.log(VLLM_READY, pod=new)
    timeline.serve(15, statistics(400, 24), pod=new)
    assert timeline.incidents() == []
