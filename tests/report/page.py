#!/usr/bin/env python3
"""The HTML report in headless Chromium. With a folder as its argument, it leaves screenshots there."""

import shutil
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

from browser import Browser

SOURCE = Path(__file__).with_name("mixed.c")
NAME = "<i>a & \"b\".c"


def line_of(text: str) -> int:
    return next(number for number, line in enumerate(SOURCE.read_text().splitlines(), 1) if text in line)


def the_summary_has_a_map_coloured_by_verdict(browser: Browser) -> None:
    assert f"loop at line {line_of('out[i] = sum') - 4}" in " ".join(browser.texts(".map .parallel"))
    assert f"loop at line {line_of('sin(draw())') - 1}" in " ".join(browser.texts(".map .blocked"))
    assert f"loop at line {line_of('exp(in[i])') - 1}" in " ".join(browser.texts(".map .doubtful"))
    assert len(browser.texts(".chart circle.predicted")) == 6


def a_click_in_the_map_shows_the_patch(browser: Browser) -> None:
    browser.click(".map .parallel", f"loop at line {line_of('out[i] = sum') - 4}")
    assert "shade()" in browser.texts(".title")[0]
    assert any("#pragma omp parallel for" in line for line in browser.texts(".patch .added"))


def an_obstacle_leads_to_the_source_and_along_a_dependence(browser: Browser) -> None:
    browser.click("td a", "state")
    assert "reached through draw()" in browser.texts(".reason")[0]
    browser.click(".quotation a")
    assert "state = state" in browser.texts(".chosen")[0]
    browser.click(".panel a", f"line {line_of('return state')}")
    assert "return state" in browser.texts(".chosen")[0]
    browser.click(f'[data-line="{line_of("sum += sin")}"] .marks a')
    browser.click(".panel a", f"line {line_of('sin(draw())')}")
    assert "sin(draw())" in browser.texts(".chosen")[0]


def a_task_plan_shows_its_concurrency(browser: Browser) -> None:
    browser.click("td a", "sections")
    browser.click("button", "8 threads")
    assert "thread 8" in browser.texts(".timeline text")
    assert len(browser.texts(".timeline rect")) == 2


def every_graph_is_drawn(browser: Browser) -> None:
    browser.click("header a", "Graphs")
    kinds = set(browser.texts(".list a span"))
    assert len(kinds) == 7 and "Cut tree" in kinds, kinds
    for kind in kinds:
        browser.click(".list a", kind)
        assert browser.texts(".canvas .node"), kind


def the_keyboard_reaches_a_verdict_and_the_views(browser: Browser) -> None:
    for _ in range(40):
        browser.press("Tab")
        if "#item/" in (browser.value("document.activeElement.href") or ""):
            break
    browser.press("Enter")
    assert browser.texts("header [aria-current]") == ["Verdicts"]
    browser.press("3")
    assert browser.texts("header [aria-current]") == ["Source"]


def light_and_dark_follow_the_system_and_the_button(browser: Browser) -> None:
    background = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/))"
    assert browser.value(background) > 200
    browser.open(page, "dark")
    assert browser.value(background) < 50
    browser.click("header button")
    assert browser.value(background) > 200


def markup_stays_text(browser: Browser) -> None:
    browser.click("header a", "Source")
    assert browser.texts(".line code") == SOURCE.read_text().splitlines()
    assert browser.value("document.title") == f"{NAME}: cutask report"
    assert not browser.texts("img, b")
    browser.click("header a", "Graphs")
    browser.click(".list a", NAME)
    assert NAME in browser.texts("main h2")[0]


def a_narrow_window_needs_no_sideways_scrolling(browser: Browser) -> None:
    browser.open(page, width=420)
    for key in "1234":
        browser.press(key)
        assert browser.value("document.documentElement.scrollWidth") <= 420, key


def nothing_is_fetched_and_nothing_is_logged(browser: Browser) -> None:
    assert not browser.complaints, browser.complaints
    assert {address for address in browser.requests if not address.startswith("data:")} == {page.as_uri()}


TESTS = (the_summary_has_a_map_coloured_by_verdict, a_click_in_the_map_shows_the_patch,
         an_obstacle_leads_to_the_source_and_along_a_dependence, a_task_plan_shows_its_concurrency, every_graph_is_drawn,
         the_keyboard_reaches_a_verdict_and_the_views, light_and_dark_follow_the_system_and_the_button, markup_stays_text,
         a_narrow_window_needs_no_sideways_scrolling, nothing_is_fetched_and_nothing_is_logged)

with tempfile.TemporaryDirectory(prefix="cutask-test-") as scratch:
    folder = Path(scratch).resolve()
    page = folder / "report.html"
    shutil.copy(SOURCE, folder / NAME)
    for command in (["profile", "--volume", "--run", "{} 5000", NAME, "--", "-lm"],
                    ["report", "--threads", "2", "--format", "html", "-o", page.name]):
        subprocess.run(["parrewrite", *command], cwd=folder, check=True)
    failed = False
    with Browser(folder) as chromium:
        for test in TESTS:
            chromium.open(page)
            try:
                test(chromium)
                print("ok -", test.__name__.replace("_", " "))
            except (AssertionError, IndexError, RuntimeError):
                failed = True
                print("not ok -", test.__name__.replace("_", " "))
                print("".join(f"# {line}\n" for line in traceback.format_exc().splitlines()), end="")
            if sys.argv[1:]:
                chromium.screenshot(Path(sys.argv[1], f"{test.__name__}.png"))
sys.exit(failed)
