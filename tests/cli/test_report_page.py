"""The page in real Chromium, with no network."""

import os
import random
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

NAMES = ["</script><script>window.ran = 1</script>", "<!--<script>", "<img src=x onerror=ran=1>"]
NAMES += ["__proto__", "W" * 90, "50% & #1 + $x"]
RULE = "add 1 to the Wound roll of that unit's attacks"
POINTS = "#scatter .role-mark.mark-symbol >> nth=1 >> path"
LINKS = "#unit-table tbody a"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, audit, tmp_path):
    """Write a report and open it. The test fails if the page complains or asks for anything."""
    context = browser.new_context(offline=True)
    context.set_default_timeout(20_000)
    file, trouble = tmp_path / "report.html", []
    context.on("console", lambda message: trouble.append(message.text))
    context.on("weberror", lambda error: trouble.append(error.error))
    context.on(
        "request", lambda asked: asked.url.startswith(file.as_uri()) or trouble.append(asked)
    )

    def open_page(*arguments, fragment=""):
        audit("report", *arguments, "--out", file)
        page = context.new_page()
        page.goto(file.as_uri() + fragment)
        return page

    yield open_page
    context.close()
    assert trouble == []


def two_versions_of_warhammer(audit, folder):
    for label, rise in (("spring", 0), ("autumn", 25)):
        dice = random.Random(0)
        rows = [
            "unit,faction,points,models,M,T,Sv,W,Ld,OC,weapon,range,A,skill,S,AP,D,keywords,abilities"
        ]
        for number in range(60):
            toughness, wounds, attacks = (dice.randint(3, 9) for _ in range(3))
            points = 5 * (toughness + 2 * wounds + attacks + dice.randint(0, 6)) + rise * (
                number < 9
            )
            rows.append(
                f"Engine {number},Host {number % 3},{points},1,6,{toughness},3+,{wounds},6+,1,"
                f"Gun,24,{attacks},3+,5,-1,1,Vehicle,Stoke: Each turn {RULE} ({label})"
            )
        (sheet := folder / "hosts.csv").write_text("\n".join(rows), "utf-8")
        audit("import", "wh40k", sheet, "--label", label)


def fits(page):
    return page.evaluate("""[document.documentElement, document.querySelector("dialog")]
        .every((each) => each.scrollWidth <= each.clientWidth)""")


@pytest.mark.parametrize(
    "arguments",
    [["epic", "--version", "gold"], ["heroscape"], ["wh40k", "--formula", "hedonic"]],
    ids=lambda arguments: arguments[0],
)
def test_a_reader_filters_sorts_and_opens_a_unit(audit, visit, tmp_path, arguments):
    if arguments[0] == "wh40k":
        two_versions_of_warhammer(audit, tmp_path)
    findings, page = audit.json("run", *arguments), visit(*arguments)
    plotted = [row for row in findings if row["delta"] is not None]
    expect(page.locator(POINTS)).to_have_count(len(plotted), timeout=20_000)
    assert page.locator("#change-list li").count()
    assert RULE not in page.content()

    faction = plotted[0]["faction"]
    own = [row for row in findings if row["faction"] == faction]
    page.get_by_label("Faction", exact=True).select_option(faction)
    expect(page.locator(POINTS)).to_have_count(sum(row in plotted for row in own))
    fair = sum(row["verdict"] == "fair" for row in own)
    expect(page.locator(".tile.fair .figure")).to_have_text(str(fair))

    page.locator("#unit-table").get_by_role("button", name="Published").click()
    shown = page.locator("#unit-table tbody td:nth-child(3)").all_inner_texts()
    dearest = sorted((row["published"] for row in own), reverse=True)
    assert shown == [f"{points:,}" for points in dearest[:25]]

    page.get_by_label("Search units").fill(plotted[0]["unit"].upper())
    page.locator("#unit-table").get_by_role("link", name=plotted[0]["unit"], exact=True).click()
    expect(page.get_by_role("dialog", name=plotted[0]["unit"])).to_be_visible()
    terms = audit.json("explain", arguments[0], plotted[0]["unit_id"], *arguments[1:])
    expect(page.locator(".waterfall tbody tr:not(.total)")).to_have_count(len(terms))
    expect(page.locator("dialog .role-mark.mark-symbol path")).to_have_count(2)

    page.set_viewport_size({"width": 320, "height": 640})
    assert fits(page)


def test_the_price_list_can_include_prices_that_could_be_nothing(audit, visit):
    prices = [row for row in audit.json("fit", "heroscape")["prices"] if row["price"] is not None]
    page = visit("heroscape", "--formula", "hedonic")
    dots = page.locator("#price-chart .role-mark.mark-symbol path")
    expect(dots).to_have_count(sum(row["significant"] for row in prices), timeout=20_000)
    page.get_by_label("Include prices that could be nothing").check()
    expect(dots).to_have_count(len(prices))
    expect(page.locator("#armies")).to_contain_text("Jandar")


def test_any_name_stays_text_and_can_be_linked_to(skirmish, visit):
    for label, points in (("<i>", 25), ("</title>", 90)):
        skirmish.add(label, *(f"{name},{name},{points},5,2,{name},{name}" for name in NAMES))
    page = visit("skirmish")
    assert page.title() == "SKIRMISH </title> · Points Audit"
    assert sorted(page.locator(LINKS).all_inner_texts()) == sorted(NAMES)
    page.set_viewport_size({"width": 320, "height": 640})
    for name in NAMES:
        page.get_by_label("Faction", exact=True).select_option(name)
        page.locator(LINKS).click()
        expect(page.locator("#unit-name")).to_have_text(name)
        expect(page.locator(LINKS)).to_have_text([name])
        assert fits(page)
        page.keyboard.press("Escape")
    assert page.evaluate("window.ran") is None
    page.go_back()
    page.reload()
    expect(page.locator("#unit-name")).to_have_text(NAMES[-1])


def test_a_point_has_a_tooltip_and_opens_its_unit_and_back_closes_it(skirmish, visit):
    skirmish.add("v1", "Red,<b>Pike,40,5,2")
    page = visit("skirmish")
    page.locator(POINTS).scroll_into_view_if_needed()
    page.locator(POINTS).hover()
    expect(page.get_by_role("tooltip")).to_contain_text("<b>Pike")
    page.locator(POINTS).click()
    expect(page.get_by_role("dialog", name="<b>Pike")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_a_link_opens_a_unit_by_name_with_its_accepted_reason(audit, skirmish, visit):
    skirmish.add("v1", "Red,Long Pike,40,5,2")
    audit("accept", "skirmish", "Long Pike", "--reason", "It is rare")
    page = visit("skirmish", fragment="#unit=long pike")
    expect(page.get_by_role("dialog")).to_contain_text("Accepted: It is rare")
    page.evaluate("location.hash = 'unit=Sling'")
    expect(page.get_by_role("dialog")).to_contain_text("This report has no such unit")


def test_the_keyboard_is_enough(skirmish, visit):
    for label in ("v1", "v2", "v3"):
        mended = 25 if label == "v2" else 10
        skirmish.add(label, "Red,Pike,15,5,2", f"Red,Axe,{mended},5,2", "Red,Bow,35,5,3")
    page = visit("skirmish")

    def tab_to(text):
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent") == text:
                return page.keyboard.press("Enter")
        pytest.fail(f"Tab never reaches {text}")

    tab_to("Units")
    tab_to("▼ Underpriced 2")
    tab_to("Flagged for")
    expect(page.locator(LINKS)).to_have_text(["Pike", "Axe"])
    tab_to("Pike")
    expect(page.get_by_role("dialog")).to_contain_text("for 3 versions in a row")
    page.keyboard.press("Escape")
    expect(page.locator(LINKS).first).to_be_focused()
    page.wait_for_url(lambda url: "unit=" not in url)


def test_many_factions_are_two_tables_and_choosing_one_filters_the_page(skirmish, visit):
    skirmish.add("v1", *(f"Clan {n},Pike {n},25,5,2" for n in range(20)))
    page = visit("skirmish")
    expect(page.locator("#factions th", has_text="Under")).to_have_count(2)
    page.get_by_role("button", name="Clan 7").click()
    expect(page.locator(LINKS)).to_have_text(["Pike 7"])
    expect(page.get_by_role("button", name="Clan 7")).to_be_focused()


def test_the_page_follows_the_reader_s_theme_until_it_is_switched(skirmish, visit):
    skirmish.add("v1", "Red,Pike,40,5,2")
    page = visit("skirmish")
    light, dark = "rgb(176, 76, 0)", "rgb(255, 165, 82)"
    expect(page.locator(POINTS)).to_have_css("fill", light, timeout=20_000)
    page.emulate_media(color_scheme="dark")
    expect(page.locator(POINTS)).to_have_css("fill", dark)
    page.get_by_role("button", name="Light or dark").click()
    expect(page.locator(POINTS)).to_have_css("fill", light)


@pytest.mark.parametrize(
    ("formula", "said"),
    [("plain", ["Unpublished", "Fair", "It is a titan"]), ("hedonic", ["No cost"] * 3)],
)
def test_a_list_with_little_to_judge_still_has_a_page(skirmish, visit, formula, said):
    rows = ["Red,Axe,,5,2", "Red,Bow,0,0,0", "Red,Giant,25,5,2,titan"]
    skirmish.add("v1", *rows, "Red,Gone,5,5,0")
    skirmish.add("v2", *rows)
    page = visit("skirmish", "--formula", formula)
    for name, words in zip(("Axe", "Bow", "Giant"), said, strict=True):
        page.locator("#unit-table tr", has_text=name).locator("td").last.click()
        expect(page.get_by_role("dialog", name=name)).to_contain_text(words)
        plottable = (name, formula) != ("Axe", "hedonic")
        expect(page.locator("dialog .chart svg")).to_have_count(int(plottable))
        page.get_by_role("button", name="Close").click()
