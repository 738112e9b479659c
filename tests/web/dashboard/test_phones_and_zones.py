"""What a small screen or another time zone must not hide."""

from playwright.sync_api import expect

from tests.support.objects import at
from tests.support.records import NOON
from tests.web.dashboard.support import PHONE


def test_from_and_to_are_in_the_zone_that_lines_are_shown_in(site, open_page):
    site.send("early\nlate", start=NOON, step=3600)
    tab = open_page("/logs", timezone_id="Asia/Kolkata")
    assert at(0).endswith("12:00:00Z")
    expect(tab.locator(".stamp").last).to_contain_text("18:30:00")
    tab.get_by_text("Filters").click()
    tab.get_by_label("From (local time)").fill(f"{at(0)[:10]}T18:00")
    tab.get_by_role("button", name="Apply").click()
    expect(tab.locator(".line .text")).to_have_text(["late"])
    expect(tab.get_by_label("From (local time)")).to_have_value(f"{at(0)[:10]}T18:00")
    tab.get_by_role("button", name="Local time").click()
    expect(tab.get_by_label("From (UTC)")).to_have_value(f"{at(0)[:10]}T12:30")


def test_on_a_phone_every_hit_has_a_time_to_tap(site, open_page):
    site.send([f"hit {number}" for number in range(10)])
    assert open_page("/logs?q=hit", viewport=PHONE).locator(".stamp:visible").count() == 10


def test_on_a_phone_no_tab_or_date_is_cut_off(samples, open_page):
    for path in ("/", "/logs"):
        tab = open_page(path, viewport=PHONE)
        tab.get_by_text("Filters", exact=True).click()
        for element in tab.locator(".top nav a, .tabs a:visible, input[type=datetime-local]").all():
            box = element.bounding_box()
            assert 0 <= box["x"] <= box["x"] + box["width"] <= PHONE["width"], element.inner_text()
        assert all(field.bounding_box()["width"] > 250 for field in tab.locator("input[type=datetime-local]").all())
