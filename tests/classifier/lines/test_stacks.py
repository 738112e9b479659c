import pytest

from tests.classifier.support import causes, evidence, prefixed, scan, traceback

RICH = """\
╭───────────────── Traceback (most recent call last) ─────────────────╮
│ /app/main.py:12 in handle                                           │
│                                                                     │
│ ❱ 12 │   result = run(batch)                                        │
╰─────────────────────────────────────────────────────────────────────╯
LookupError: no such label
"""
STACKS = {
    "python": (traceback("LookupError: no such label"), "predict"),
    "carets": (traceback("           ~~~~~~~~^^^^^^^\nLookupError: no such label"), "predict"),
    "header lost": (traceback("LookupError: no such label").partition("\n")[2], "predict"),
    "indentation lost": (traceback("labels.Missing: no such label").replace("    ", "").replace("  ", ""), "predict"),
    "all indented": (prefixed("        ", traceback("labels.Missing: no such label")), "predict"),
    "double spaced": (traceback("labels.Missing: no such label").replace("\n", "\n\n"), "predict"),
    "rich": (RICH, "handle"),
    "triton": ("LookupError: no such label\n\nAt:\n  /models/m/1/model.py(9): execute\n", "execute"),
    "java": ("java.lang.IllegalStateException: no such label\n\tat com.shop.Labels.find(Labels.java:31)\n", "find"),
    "go": ("panic: no such label\n\ngoroutine 1 [running]:\nmain.find()\n\t/src/labels.go:31 +0x1d\n", ""),
    "rust": ("thread 'main' panicked at src/labels.rs:31:5:\nno such label\n", None),
    "c++": ("terminate called after throwing an instance of 'std::out_of_range'\n  what():  no such label\n", None),
    "libc++": ("libc++abi: terminating due to uncaught exception of type std::out_of_range: no such label\n", None),
}


@pytest.mark.parametrize(("text", "function"), STACKS.values(), ids=STACKS)
def test_a_stack_is_one_failure_that_shows_its_message(text, function):
    (incident,) = scan("starting\n" + text)
    aborts = "std::out_of_range" in text
    assert (incident.cause.id, incident.count) == ("process.native-crash" if aborts else "unknown", 1)
    assert "no such label" in evidence(incident)
    if function is not None:
        assert incident.exceptions[0].frames[-1].function.endswith(function)


def test_faulthandlers_dump_is_a_native_crash():
    (incident,) = scan("""
        Fatal Python error: Segmentation fault

        Current thread 0x00007f2c (most recent call first):
          File "/app/decode.py", line 7 in read_frame
          File "/app/main.py", line 30 in <module>
    """)
    assert (incident.cause.id, incident.severity) == ("process.native-crash", "critical")


def test_the_first_link_of_a_chain_is_the_cause_unless_a_later_one_tells_more():
    during = "\nDuring handling of the above exception, another exception occurred:\n\n"
    full = traceback("OSError: [Errno 28] No space left on device")
    assert causes(full + during + traceback("RuntimeError: saving failed")) == ["host.disk-full"]
    assert causes(traceback("KeyError: 'cached'") + during + full) == ["host.disk-full"]


def test_javas_last_cause_is_the_root():
    (incident,) = scan("""
        java.lang.RuntimeException: registration failed
        \tat com.shop.Models.add(Models.java:10)
        Caused by: java.net.UnknownHostException: registry.internal
        \tat java.base/java.net.InetAddress.getByName(InetAddress.java:1250)
    """)
    assert (incident.cause.id, incident.count) == ("network.dns", 1)


def test_each_distinct_leaf_of_an_exception_group_is_a_failure():
    leaves = [traceback("KeyError: 'a'", "first"), traceback("ZeroDivisionError: division by zero", "second")]
    text = (
        "  + Exception Group Traceback (most recent call last):\n"
        '  |   File "/app/main.py", line 3, in gather\n'
        "  | ExceptionGroup: unhandled errors in a TaskGroup (2 sub-exceptions)\n"
        f"  +-+---------------- 1 ----------------\n{prefixed('    | ', leaves[0])}"
        f"    +---------------- 2 ----------------\n{prefixed('    | ', leaves[1])}"
        "    +------------------------------------\n"
    )
    assert sorted(each.title for each in scan(text)) == ["KeyError: 'a'", "ZeroDivisionError: division by zero"]


def test_a_traceback_that_is_cut_short_is_still_shown():
    assert causes(traceback("")) == ["unknown"]


def test_a_bare_assertion_error_shows_the_statement_that_failed():
    (incident,) = scan(traceback("AssertionError").replace("return self.net(batch)", "assert batch.labels"))
    assert "assert batch.labels" in evidence(incident)


def test_a_message_in_source_code_is_not_a_failure():
    text = traceback("KeyError: 'a'").replace("return self.net(batch)", 'hint = hints["CUDA out of memory"]')
    assert causes(text) == ["unknown"]


def test_another_writers_line_inside_a_traceback_is_read():
    lines = traceback("EOFError: EOF when reading a line").splitlines(keepends=True)
    lines.insert(4, "The repository for acme/net contains custom code which must be executed to load the model.\n")
    assert causes("".join(lines)) == ["model.code-untrusted"]


@pytest.mark.parametrize("path", [r"C:\new models\tiny\net.py", r"D:\\tools\\numpy\\take.py"])
def test_a_windows_path_holds_no_escapes(path):
    (incident,) = scan(f'Traceback (most recent call last):\n  File "{path}", line 3, in run\nKeyError: 7\n')
    assert incident.exceptions[0].frames[-1].file == path
