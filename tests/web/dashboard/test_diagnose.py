"""The Diagnose page, in a browser."""

import pytest
from playwright.sync_api import expect

from ingest.limits import MAX_BODY_BYTES
from tests.web.dashboard.support import BROWSER, missing, words


def file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


@pytest.fixture
def tab(open_page):
    return open_page("/diagnose")


def test_a_file_that_was_chosen_before_going_back_is_not_diagnosed_again(tab):
    tab.get_by_label("Log files").set_input_files(file("old.log", missing("cv2")))
    expect(tab.get_by_text("Read from old.log.")).to_be_visible()
    tab.go_back()
    tab.get_by_label("Log", exact=True).fill(missing("librosa"))
    tab.get_by_role("button", name="Diagnose").click()
    expect(tab.get_by_text("Read from the pasted text.")).to_be_visible()
    assert "librosa" in tab.inner_text("main") and "cv2" not in tab.inner_text("main")


def test_several_files_give_a_result_that_back_returns_to(tab):
    tab.get_by_label("Log files").set_input_files([file("a.log", missing("cv2")), file("b.log", missing("librosa"))])
    expect(tab.locator("h1")).to_contain_text("2 incidents")
    tab.get_by_role("link", name="About this cause").first.click()
    expect(tab.get_by_text("What it means")).to_be_visible()
    tab.go_back()
    expect(tab.get_by_text("Read from a.log, b.log.")).to_be_visible()


def test_an_empty_file_is_called_empty(tab):
    tab.get_by_label("Log files").set_input_files(file("server.log", "\n"))
    expect(tab.get_by_text("The log server.log is empty")).to_be_visible()


def test_a_file_over_the_limit_is_not_sent(tab, tmp_path):
    with (tmp_path / "huge.log").open("wb") as huge:
        huge.truncate(MAX_BODY_BYTES + 1)
    tab.get_by_label("Log files").set_input_files(tmp_path / "huge.log")
    expect(tab.get_by_text("That is too large for this page.")).to_be_visible()


def test_with_no_script_the_limit_is_stated_and_scan_is_offered(site):
    headers = BROWSER | {"Content-Length": str(MAX_BODY_BYTES + 1), "Content-Type": "multipart/form-data; boundary=x"}
    reply = site.http.post("/diagnose", content=b"x", headers=headers)
    assert reply.status_code == 413 and "larger than 64 MiB" in reply.text and "whydown scan" in words(reply.text)
