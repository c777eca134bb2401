"""One whole study in Firefox and in WebKit, driven by Selenium. Each is skipped unless its programs are on the path."""

import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from hopscope.study import drafts, exports, studies
from hopscope.study.drafts import Draft

pytestmark = pytest.mark.slow


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"Put {names[0]} on the path.")


def firefox(_):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit(stack):
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"))
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"]
    screen = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    stack.callback(screen.terminate)
    service.env = {**service.env, "DISPLAY": f":{screen.stdout.readline().strip()}"}
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


@pytest.fixture(params=[firefox, webkit])
def driver(request):
    with ExitStack() as stack:
        made = stack.enter_context(request.param(stack))
        made.set_window_size(1366, 900)
        yield made


def test_a_whole_study(driver, served, draft, fields, every_widget, stored):
    def until(condition):
        return WebDriverWait(driver, 60, 0.1, [StaleElementReferenceException]).until(lambda _: condition())

    def find(selector):
        return until(lambda: driver.find_elements(By.CSS_SELECTOR, selector))

    def submit(position):
        find(".actions .primary:enabled")[0].click()
        find(f'main[data-position="{position + 1}"]')

    every_widget[0] |= {"id": "widgets", "practice": False}
    fields["parts"] += every_widget
    fields["parts"][0]["tasks"][1]["stimulus"] = {"file": "view.html"}
    plain = draft(parts=fields["parts"], language="de")
    files = {"view.html": (Path(drafts.__file__).with_name("bundled") / "view.html").read_bytes()}
    study = studies.move(Draft.of(plain.fields, plain.files | files).save(), "live")
    driver.get(study.link(served.url, PROLIFIC_PID="p1"))
    submit(0)
    for box, value in zip(find(".range input"), "12", strict=True):
        box.send_keys(value)
    find(".plot .bin")[0].click()
    driver.switch_to.active_element.send_keys("12" + webdriver.Keys.RIGHT + "8")
    driver.refresh()
    submit(1)
    find(".actions .primary:enabled")
    driver.switch_to.frame(find("iframe")[0])
    assert len(find("circle")) == 6
    driver.switch_to.default_content()
    find('.question input[type="number"]')[0].send_keys("37")
    submit(2)
    find(".options input")[1].click()
    submit(3)
    find("textarea")[0].send_keys("Schön")
    submit(4)
    find(".slider input")[0].send_keys(webdriver.Keys.END)
    find('[data-question="several"] input')[1].click()
    for place in (2, 0, 1):
        find(".ranking button")[place].click()
    for place in (0, 5):
        find(".grid label")[place].click()
    Select(find(".picking select")[0]).select_by_visible_text("d")
    find('[data-question="decision"] input')[1].click()
    driver.refresh()
    submit(5)
    assert find(".code")[0].text == study.code(study.frozen, "completed")
    assert [row.answer for row in stored(study)][1:] == [
        {"isolates": {"lowest": 1, "counts": [12, 8]}},
        {"edge 007 No": 37},
        {"likelier": "Es gibt eine Verbindung zwischen Knoten e und Knoten f."},
        {"comment": "Schön"},
        {"slider": 10, "several": ["Green"], "ranking": ["Blue", "Red", "Green"], "grid": ["No", "Yes"]}
        | {"nodes": ["d"], "decision": "Pass"},
    ]
    tasks = exports.answers(study).dropna(subset="task")
    assert (tasks.frames_seen > 0).all() and not tasks.picture_problems.any()
