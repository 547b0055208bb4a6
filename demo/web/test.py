"""Plays the page in the folder $SITE in headless Chromium, and compares it with the native $DEMO."""

import functools
import http.server
import math
import os
import re
import shutil
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

WIDTH, HEIGHT = 800, 600
TIMEOUT_SECONDS = 180
HEADER = "type octile\nheight {}\nwidth {}\nmap\n"
ZOOM_PER_NOTCH, PIXELS_PER_NOTCH = 1.18, 120

# The standard deviation in x of the pixels of a blue soldier's colour, in the middle half of a
# screenshot's height. It is proportional to the zoom while the same soldiers are in view.
BLUE_SPREAD = """
const [png, done] = arguments, image = new Image();
image.onload = () => {
  const { width, height } = image, context = new OffscreenCanvas(width, height).getContext("2d");
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, height / 4, width, height / 2), xs = [];
  for (let i = 0; i < data.length; i += 4) {
    if ([0x2f, 0x78, 0xe0].every((it, j) => Math.abs(data[i + j] - it) < 12)) xs.push(i / 4 % width);
  }
  const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length, middle = mean(xs);
  done(Math.sqrt(mean(xs.map((x) => (x - middle) ** 2))));
};
image.src = `data:image/png;base64,${png}`;
"""


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def fields(report):
    return dict(line.strip().split(": ", 1) for line in report.splitlines())


def native(*flags):
    command = [os.environ["DEMO"], "--headless", *map(str, flags)]
    return fields(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout)


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        handler = functools.partial(QuietHandler, directory=os.environ["SITE"])
        cls.server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=cls.server.serve_forever, daemon=True).start()
        cls.addClassCleanup(cls.server.server_close)
        cls.scratch = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.scratch)

        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        flags = "headless enable-unsafe-swiftshader disable-component-update disable-dev-shm-usage"
        for flag in flags.split() + ["no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(f"--{flag}")
        options.add_experimental_option("prefs", {"download.default_directory": str(cls.scratch)})
        options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
        service = Service(shutil.which("chromedriver"))
        cls.browser = webdriver.Chrome(service=service, options=options)
        cls.addClassCleanup(cls.browser.quit)
        size = {"width": WIDTH, "height": HEIGHT, "deviceScaleFactor": 1, "mobile": False}
        cls.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def tearDown(self):
        # The software renderer has warnings of its own about speed.
        log = [entry["message"] for entry in self.browser.get_log("browser")]
        self.assertEqual([line for line in log if "GL Driver Message" not in line], [])

    def open(self, query):
        self.browser.get(f"http://127.0.0.1:{self.server.server_port}/?{query}")
        self.wait(lambda: not self.notice("loading"))
        self.draw_frames()

    def draw_frames(self):
        script = "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
        self.browser.execute_async_script(script)

    def wait(self, condition):
        return WebDriverWait(self.browser, TIMEOUT_SECONDS, 0.2).until(lambda _: condition())

    def notice(self, name):
        """The text of a notice, which is empty while it is hidden."""
        return self.browser.find_element(By.ID, name).text

    def report(self):
        self.wait(lambda: self.notice("report") or self.notice("error"))
        self.assertEqual(self.notice("error"), "")
        return fields(self.notice("report"))

    def at(self, x, y):
        """Actions that start with the pointer at these fractions of the window."""
        actions = ActionChains(self.browser, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(int(WIDTH * x), int(HEIGHT * y))
        actions.w3c_actions.key_action.pause()
        return actions

    def press(self, keys):
        ActionChains(self.browser).send_keys(keys).perform()

    def drop(self, name, text):
        path = self.scratch / name
        path.write_text(text)
        data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for kind in ["dragEnter", "dragOver", "drop"]:
            event = {"type": kind, "x": WIDTH // 2, "y": HEIGHT - 20, "data": data}
            self.browser.execute_cdp_cmd("Input.dispatchDragEvent", event)
        return path

    def scroll(self, x, y, pixels, events=1, ctrl=False):
        """Scrolls up at these fractions of the window. No events merge, as each call waits."""
        event = {"type": "mouseWheel", "x": WIDTH * x, "y": HEIGHT * y, "modifiers": 2 * ctrl}
        event |= {"deltaX": 0, "deltaY": -pixels / events}
        for _ in range(events):
            self.browser.execute_cdp_cmd("Input.dispatchMouseEvent", event)

    def blue_spread(self):
        self.draw_frames()
        png = self.browser.get_screenshot_as_base64()
        return self.browser.execute_async_script(BLUE_SPREAD, png)

    def test_an_order_by_mouse_moves_boxes_and_replays_natively_to_the_same_hash(self):
        self.open("units=1000&idle&paused&record&ticks=480")
        self.at(0.03, 0.03).click_and_hold().perform()
        self.at(0.48, 0.97).release().perform()
        self.at(0.85, 0.4).context_click().perform()
        self.press("==" + Keys.SPACE)
        report = self.report()
        self.assertRegex(report["boxes moved"], "^[1-9]")
        self.assertRegex(report["simd"], re.compile("wasm|webassembly", re.IGNORECASE))

        self.browser.find_element(By.LINK_TEXT, "Save the replay").click()
        replay = self.scratch / "game.replay"
        self.wait(lambda: replay.exists() and replay.stat().st_size > 0)
        self.assertRegex(replay.read_text(), "\norder move .* units 0-499\n")
        self.assertEqual(native("--replay", replay)["hash"], report["hash"])
        # Without the order, nothing touches the boxes.
        self.assertRegex(native("--units", 1000, "--idle", "--ticks", 480)["boxes moved"], "^0 of")

    def test_the_query_picks_the_scene_units_and_seed(self):
        for query in [
            {"units": 300, "seed": 7, "ticks": 120},
            {"scene": "crowd_rts", "units": 500, "seed": 3, "ticks": 60},
            {"scene": "maze", "units": 30, "ticks": 60},
        ]:
            with self.subTest(query):
                self.open("&".join(f"{key}={value}" for key, value in query.items()) + "&from=link")
                flags = [f"--{key}={value}" for key, value in query.items()]
                self.assertEqual(self.report()["hash"], native(*flags)["hash"])

    def test_a_bad_query_gets_a_message(self):
        for query, message in [
            ("units=many", "invalid value 'many' for 'units"),
            ("scene=pyramids", "no scene has that name"),
        ]:
            self.open(query)
            self.assertIn(message, self.notice("error"))

    def test_a_bad_map_gets_its_message_and_a_good_one_is_played(self):
        self.open("units=90&seed=4&paused&ticks=90")
        for name, text, message in [
            ("café.map", HEADER.format(2, 3) + "...\n..\n", "café.map: line 6: the row has 2 cells"),
            ("tiny.map", HEADER.format(2, 3) + "...\n...\n", "room for 0 units, not 90"),
        ]:
            self.drop(name, text)
            self.wait(lambda: name in self.notice("error"))
            self.assertIn(message, self.notice("error"))

        field = self.drop("field.map", HEADER.format(40, 70) + ("." * 70 + "\n") * 40)
        self.wait(lambda: not self.notice("error") and self.browser.execute_script(
            "return document.activeElement === canvas && !outbox.has('file')"))
        self.draw_frames()
        self.press(Keys.SPACE)
        expected = native("--map", field, "--units", 90, "--seed", 4, "--ticks", 90)
        self.assertEqual(self.report()["hash"], expected["hash"])

    def test_the_panel_picks_a_tool_that_changes_the_scene(self):
        self.open("scene=door&units=10&paused&ticks=5")
        self.at(74 / WIDTH, 111 / HEIGHT).perform()
        self.draw_frames()
        ActionChains(self.browser).click().perform()
        self.draw_frames()
        self.at(0.85, 0.5).click().perform()
        self.press(Keys.SPACE)
        untouched = native("--scene", "door", "--units", 10, "--ticks", 5)
        self.assertGreater(int(self.report()["bodies"]), int(untouched["bodies"]))

    def test_a_wheel_and_a_trackpad_zoom_by_how_far_they_move_and_the_page_stays(self):
        def notches(pixels):
            return ZOOM_PER_NOTCH ** (pixels / PIXELS_PER_NOTCH)

        def scroll_lines(lines):
            # Chromium's own input has no lines.
            script = "canvas.dispatchEvent(new WheelEvent('wheel', arguments[0]))"
            self.browser.execute_script(script, {"deltaY": -lines, "deltaMode": 1})

        for query, x in [("units=60&idle&paused", 0.33), ("scene=heavy_box&paused", 0.56)]:
            self.open(query)
            self.at(x, 0.5).perform()
            scroll = functools.partial(self.scroll, x, 0.5)
            for name, gesture, zoom in [
                ("a notch", lambda: scroll(120), notches(120)),
                ("a touch", lambda: scroll(3), notches(3)),
                ("a swipe", lambda: scroll(120, events=40), notches(120)),
                ("a jump back", lambda: scroll(-1000), 1 / ZOOM_PER_NOTCH),
                ("a slow swipe", lambda: scroll(36, events=40), notches(36)),
                ("a pinch", lambda: scroll(100 * math.log(1.3), events=8, ctrl=True), 1.3),
                ("three lines back", lambda: scroll_lines(-3), 1 / ZOOM_PER_NOTCH),
            ]:
                with self.subTest(query=query, gesture=name):
                    before = self.blue_spread()
                    gesture()
                    self.assertAlmostEqual(self.blue_spread() / before, zoom, delta=0.025)

        self.open("units=60&ticks=1")
        self.report()
        for place, y in [("canvas", 0.1), ("report", 0.3)]:
            with self.subTest(pinch_on=place):
                gesture = {"x": WIDTH / 2, "y": HEIGHT * y, "scaleFactor": 1.5}
                gesture["gestureSourceType"] = "mouse"
                self.browser.execute_cdp_cmd("Input.synthesizePinchGesture", gesture)
                self.draw_frames()
                self.assertEqual(self.browser.execute_script("return visualViewport.scale"), 1)


if __name__ == "__main__":
    unittest.main(verbosity=2)
