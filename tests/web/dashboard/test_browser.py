"""The paths that a person takes, in Chromium."""

import re
from datetime import datetime, timedelta

from markdown_it import MarkdownIt
from playwright.sync_api import expect

from tests.support.outages import come_back, crash_loop
from tests.support.records import NOON, traceback
from tests.web.dashboard.support import PHONE, missing

TOKEN = "on-call-0123456789abcdef"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def open_menu(page, name):
    page.locator("summary", has_text=name).click()


def clipboard(page):
    expect(button(page, "Copied").last).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def test_a_new_user_loads_the_samples_and_on_a_phone_sees_what_broke_why_and_what_to_type(site, open_page):
    page = open_page(viewport=PHONE)
    page.locator("#fluent-bit").get_by_role("button").click()
    assert re.search(rf"Port +{page.evaluate('location.port')}\n", clipboard(page))
    button(page, "Load sample logs").click()
    expect(page.get_by_role("heading", name="Reading")).to_be_visible()
    site.settle()
    page.get_by_role("link", name="Python module 'onnxruntime' is not installed").click()

    command = page.locator(".fix .snippet").first
    first_screen = page.get_by_role("heading", level=1), page.locator(".evidence"), command.get_by_role("button")
    expect(command).to_be_in_viewport(ratio=0.5)
    for part in (*first_screen, button(page, "Resolve")):
        expect(part).to_be_in_viewport(ratio=1)
    command.get_by_role("button").click()
    assert clipboard(page).startswith("kubectl rollout undo -n samples deployment/speech --to-revision=")
    frame = page.locator(".stack").get_by_text("click/core.py").first
    expect(frame).to_be_hidden()
    page.get_by_text("16 library frames").click()
    expect(frame).to_be_visible()
    page.get_by_label("Note").fill("Rolled back.")
    button(page, "Add note and resolve").click()
    expect(page.locator("#history")).to_contain_text("Rolled back.")
    expect(page.locator("#head")).to_contain_text("Resolved")
    expect(page.get_by_label("Note")).to_be_empty()


def test_the_keys_move_resolve_and_search(site, samples, open_page):
    page = open_page()
    rows = page.locator(".row .title")
    for key in "jjjk":
        page.keyboard.press(key)
    expect(rows.nth(1)).to_be_focused()
    page.keyboard.press("e")
    expect(page.locator("#notice")).to_contain_text("Resolved 3 incidents.")
    assert {each["workload"] for each in site.incidents(status="resolved")} == {"ranker", "search", "recommender"}
    expect(rows).to_have_count(5)
    expect(rows.nth(1)).to_be_focused()
    page.keyboard.press("u")
    expect(rows).to_have_count(6)

    page.keyboard.press("/")
    page.keyboard.type("memory gpu\n")
    expect(rows).to_have_text(["The GPU ran out of memory allocating 3.00 GiB"])
    page.get_by_label("Time range").select_option("7d")
    expect(page).to_have_url(re.compile(r"/\?q=memory\+gpu&range=7d$"))
    assert not site.incidents(status="resolved")


def test_the_list_updates_without_losing_the_place_or_the_selection(site, open_page):
    site.send("".join(missing(f"module{n}") for n in range(30)))
    site.settle()
    page = open_page()
    chosen = page.get_by_role("listitem").filter(has_text="'module9'")
    chosen.get_by_role("checkbox").check()
    top = chosen.bounding_box()["y"]
    site.send(missing("newest"), start=None)
    site.settle()
    expect(page.locator(".row .title").first).to_contain_text("newest")
    expect(chosen.get_by_role("checkbox")).to_be_checked()
    expect(chosen.get_by_role("checkbox")).to_be_focused()
    assert abs(chosen.bounding_box()["y"] - top) <= 1

    page.get_by_label("Select all").check()
    open_menu(page, "Mute")
    button(page, "Until it gets worse").click()
    expect(page.get_by_role("heading", name="Nothing needs attention")).to_be_visible()
    assert len(site.incidents(status="muted")) == 31
    page.context.set_offline(True)
    expect(page.locator("#pulse")).to_have_text("Not updating")


def test_an_incident_is_corrected_merged_unmerged_and_muted_by_a_rule(site, open_page):
    site.send(traceback("OddError: one"))
    site.send(traceback("OtherError: two", "other"), life=1)
    first, _ = site.incidents()
    page = open_page(f"/incidents/{first['id']}")
    page.get_by_text("Correct the cause").click()
    page.get_by_label("Cause", exact=True).select_option("host.disk-full")
    button(page, "Set the cause").click()
    expect(page.locator("#verdict")).to_contain_text("corrected by hand")
    button(page, "Merge here").click()
    expect(page.locator("#head")).to_contain_text("2 failures")
    button(page, "Unmerge").click()
    expect(page.locator("#head")).to_contain_text("1 failure ")
    open_menu(page, "Mute")
    page.get_by_role("link", name="By a rule").click()
    button(page, "Add the rule").click()
    expect(button(page, "Delete")).to_be_visible()
    assert [each["id"] for each in site.incidents(status="muted")] == [first["id"]]


def test_signing_in_and_triage_work_without_javascript(site, open_page):
    site.send(missing("cv2") + missing("torch"))
    site.settle()
    page = open_page("/?q=cv2", {"tokens": f"{TOKEN} scopes=triage name=on-call"}, java_script_enabled=False)
    page.get_by_label("Access token").fill(TOKEN)
    button(page, "Sign in").click()
    page.get_by_label("Select Python module 'cv2'").check()
    button(page, "Acknowledge").click()
    expect(page.locator(".row")).to_contain_text("Acknowledged")
    page.get_by_role("searchbox").fill("torch")
    button(page, "Search").click()
    page.get_by_role("link", name="Python module 'torch'").click()
    open_menu(page, "More")
    button(page, "Not a failure").click()
    expect(page.locator("#history")).to_contain_text("on-call marked it as not a failure")
    button(page, "Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_times_are_local_with_utc_at_hand_and_the_theme_is_remembered(site, open_page):
    site.send("hello", start=NOON)
    page = open_page("/logs", timezone_id="Asia/Tokyo", color_scheme="dark")
    time = page.locator(".line time")
    expect(time).to_have_text("Mar 14, 21:00:00")
    expect(time).to_have_attribute("title", re.compile("2026-03-14 12:00:00 UTC"))
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 18, 24)")
    button(page, "Local time").click()
    button(page, "Switch between light and dark").click()
    page.reload()
    expect(time).to_have_text("Mar 14, 12:00:00")
    expect(page.locator("body")).to_have_css("background-color", "rgb(246, 246, 249)")


def test_a_dropped_log_is_diagnosed(open_page):
    page = open_page("/diagnose")
    files = page.evaluate_handle(
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'a.log')); return data }",
        missing("cv2"),
    )
    page.dispatch_event("textarea", "drop", {"dataTransfer": files})
    expect(page.get_by_role("heading", name="Python module 'cv2' is not installed")).to_be_visible()


def test_markup_in_logs_names_and_notes_stays_text_everywhere(site, open_page):
    markup = '"><i id=odd>x</i> <img src=/odd> ``` **odd** [odd](/odd) <!channel> </textarea> {{ 7 * 7 }}'
    log = traceback(f"OddError: {markup}", function="<i>odd</i>") + "```\n# odd\n"
    site.send(log, pod=markup, namespace=markup, host=markup, container_image=markup)
    (incident,) = site.incidents()
    site.patch(incident, note=markup)
    site.http.post("/api/v1/mute-rules", json={"workload": "<i id=odd>", "note": markup})
    page = open_page()

    def assert_only_text():
        expect(page.locator("main")).to_contain_text(markup)
        assert not page.locator("main :is(i, img, [href='/odd'], strong:text-is('odd'))").count()

    def assert_copies_as_text():
        button(page, "Copy as Markdown").last.click()
        report = clipboard(page)
        html = MarkdownIt("commonmark", {"html": True}).render(report)
        assert markup in report and not re.search(r'<(i|img|!channel|h1)\b|href="/odd"|<strong>odd', html)

    for path in ("/", "/logs", "/logs?q=<i id", "/workloads", "/mute-rules", f"/incidents/{incident['id']}"):
        page.goto(path)
        assert_only_text()
    open_menu(page, "More")
    assert_copies_as_text()
    page.goto("/diagnose")
    page.get_by_label("Log", exact=True).fill(traceback(f"OddError: {markup}"))
    button(page, "Diagnose").click()
    assert_only_text()
    assert_copies_as_text()


def test_axe_finds_nothing_serious_and_no_page_is_wider_than_a_phone(site, samples, open_page, axe):
    site.patch(samples["embedder"], status="acknowledged", note="Looking.")
    site.http.post("/api/v1/ingest/fluent-bit", content=b"{broken")
    page = open_page(settings={"tokens": f"{TOKEN} scopes=admin"})
    page.context.add_init_script(axe)
    faults = []

    def check(name):
        for scheme, size in (("light", {"width": 1280, "height": 800}), ("dark", PHONE)):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size(size)
            found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
            serious = (each for each in found if each["impact"] in ("serious", "critical"))
            faults.extend((name, scheme, each["id"], each["nodes"][0]["html"][:200]) for each in serious)
        if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
            faults.append((name, "too wide"))

    page.reload()
    check("/login")
    page.get_by_label("Access token").fill(TOKEN)
    button(page, "Sign in").click()
    page.locator(".row input").first.check()
    open_menu(page, "Filters")
    check("/")
    incidents = (f"/incidents/{samples[name]['id']}" for name in ("speech", "ranker"))
    others = ("/workloads", "/causes?q=token", "/causes/access.kubernetes-rbac", "/mute-rules", "/setup", "/docs")
    for path in (*incidents, "/logs?q=KeyError", *others, "/nowhere", "/diagnose"):
        page.goto(path)
        check(path)
    page.get_by_label("Log", exact=True).fill(missing("cv2") + missing("torch"))
    button(page, "Diagnose").click()
    expect(page.get_by_role("heading", name="2 incidents")).to_be_visible()
    check("a diagnosis")
    assert not faults


def test_open_pages_follow_a_recovery_and_give_its_time_in_the_readers_zone(site, open_page):
    crash_loop(site)
    (incident,) = site.incidents()
    pages = [open_page(path, timezone_id="Asia/Tokyo") for path in ("/", f"/incidents/{incident['id']}", "/workloads")]
    for page in pages:
        expect(page.locator(".condition")).to_contain_text("Down for 1")
    come_back(site)
    local = datetime.fromisoformat(site.incidents()[0]["recovered_at"]) + timedelta(hours=9)
    for page in pages:
        expect(page.locator(".condition")).to_have_text(re.compile(rf"Recovered at .*{local:%H:%M}$"))
