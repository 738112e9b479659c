"""A page that changes under its reader keeps their place, in Chromium."""

from playwright.sync_api import expect

from tests.support.records import NOON
from tests.web.dashboard.support import PHONE, missing


def fail_many(site, count):
    for number in range(count):
        site.send(missing(f"m{number}"), pod=f"svc{number}-0", start=NOON - number)
    site.settle()


def statuses(site):
    return {each["workload"]: each["status"] for each in site.incidents() if each["status"] != "open"}


def test_the_row_in_hand_stays_put_when_it_is_acknowledged(site, open_page):
    fail_many(site, 45)
    page = open_page()
    for key in "jja":
        page.keyboard.press(key)
    expect(page.locator(".row").nth(1)).to_contain_text("Acknowledged")
    for key in "je":
        page.keyboard.press(key)
    expect(page.locator(".row")).to_have_count(44)
    assert statuses(site) == {"svc1": "acknowledged", "svc2": "resolved"}
    expect(page.get_by_role("link", name="'m3'")).to_be_focused()


def test_keys_that_come_faster_than_the_server_answers_act_on_their_own_rows(site, open_page):
    fail_many(site, 5)
    page = open_page()
    press = "document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}))"
    page.evaluate(f"for (const key of 'jjaje') {press}")
    expect(page.locator(".row")).to_have_count(4)
    assert statuses(site) == {"svc1": "acknowledged", "svc2": "resolved"}


def test_a_bulk_action_and_a_filter_keep_the_focus(site, open_page):
    fail_many(site, 5)
    page = open_page()
    for number in (1, 2):
        page.locator("[name=ids]").nth(number).check()
    page.get_by_role("button", name="Resolve", exact=True).click()
    expect(page.get_by_role("link", name="'m3'")).to_be_focused()
    page.get_by_label("Sort").focus()
    page.get_by_label("Sort").select_option("count")
    page.wait_for_url("**/?sort=count")
    expect(page.get_by_label("Sort")).to_be_focused()


def test_a_list_that_waits_for_a_selection_says_so(site, open_page):
    fail_many(site, 1)
    page = open_page()
    page.locator(".row .title").select_text()
    site.send(missing("late"), pod="late-0")
    site.settle()
    expect(page.locator("#pulse")).to_have_text("Paused")
    page.evaluate("getSelection().removeAllRanges()")
    expect(page.locator(".row")).to_have_count(2)
    expect(page.locator("#pulse")).to_have_text("Live")


def test_an_open_incidents_failures_follow_its_count_and_its_log_stays(site, open_page):
    site.send(missing("cv2"))
    page = open_page(f"/incidents/{site.incidents()[0]['id']}")
    site.send(missing("cv2"), start=NOON + 60, life=1)
    site.settle()
    links = page.locator(".failures a")
    expect(links).to_have_count(2)
    expect(links.last).to_have_attribute("aria-current", "true")
    assert links.first.get_attribute("aria-current") is None


def test_on_a_phone_what_was_denied_is_on_the_first_screen(samples, open_page):
    page = open_page(f"/incidents/{samples['gpu-scheduler']['id']}", viewport=PHONE)
    expect(page.locator("#denied").get_by_text("list nodes")).to_be_in_viewport(ratio=1)


def test_a_double_click_saves_one_note_which_can_be_edited_deleted_and_brought_back(site, open_page):
    site.send(missing("cv2"))
    page = open_page(f"/incidents/{site.incidents()[0]['id']}")
    page.get_by_label("Note").fill("Roled back.")
    page.get_by_role("button", name="Add note", exact=True).dblclick()
    expect(page.locator("#history .note")).to_have_text(["Roled back."])
    page.locator("#history").get_by_text("Edit").click()
    page.get_by_label("New text").fill("Rolled back.")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#history .note")).to_have_text(["Rolled back."])
    page.locator("#history").get_by_text("Edit").click()
    page.get_by_role("button", name="Delete").click()
    expect(page.locator("#history .note")).to_have_count(0)
    page.keyboard.press("u")
    expect(page.locator("#history .note")).to_have_text(["Rolled back."])
