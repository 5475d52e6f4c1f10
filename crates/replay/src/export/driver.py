"""A test that fails if the app crashes. The steps are at the end.

Needs Appium-Python-Client, and an Appium server with the UiAutomator2 driver at APPIUM_URL.
APPIUM_CAPABILITIES adds capabilities as JSON; REENACT_CLEAR_DATA=1 clears the app's data first.
"""

import base64
import contextlib
import json
import os
import re
import time
import unittest
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from appium import webdriver
from appium.options.android import UiAutomator2Options
from selenium.common.exceptions import WebDriverException

Point = tuple[int, int]
Edges = list[int]
WAYS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
NOT_RUNNING, IN_FRONT = 1, 4
BACK = 4


class Missing(Exception):
    """A step's widget is not on the screen, so nothing is known of the crash."""


@dataclass
class Widget:
    """The id and the label decide. The other fields choose among widgets that share both."""

    id: str = ""
    label: str = ""
    near: str = ""
    kind: str = ""
    within: str = ""
    index: int = 0
    across: int = 50
    down: int = 50
    pixels: str = ""
    scrolls: bool = False

    def find(self, source: str) -> Edges | None:
        if self.pixels:
            return numbers(self.pixels)
        fits: list[tuple[tuple[int, ...], Edges]] = []
        places: Counter[tuple[str, str, str]] = Counter()

        def visit(node: Element, above: list[Element]) -> None:
            kind, within = node.get("class", ""), next(filter(None, map(id_of, above)), "")
            off = abs(places[kind, id_of(node), within] - self.index)
            places[kind, id_of(node), within] += 1
            away = self.distance([node, *above]) if self.fits(node) else None
            if away is not None:
                inert = "true" not in (node.get("clickable"), node.get("scrollable"))
                moved = self.within not in ("", within)
                cost = (away, self.kind not in ("", kind), inert, moved, off, -len(above))
                fits.append((cost, numbers(node.get("bounds", ""))))
            for child in node:
                visit(child, [node, *above])

        visit(ElementTree.fromstring(source), [])
        return min(fits, key=lambda fit: fit[0])[1] if fits else None

    def fits(self, node: Element) -> bool:
        return (
            "bounds" in node.attrib
            and node.get("enabled") != "false"
            and (not self.scrolls or node.get("scrollable") == "true")
            and self.id in ("", id_of(node))
            and (not self.label or self.label in next(filter(any, map(labels, node.iter())), ()))
            and bool(self.id or self.label or self.kind in ("", node.get("class")))
        )

    def distance(self, chain: list[Element]) -> int | None:
        """How many levels up the text that it is near lies, without leaving its row."""
        for level, group in enumerate(chain):
            if level and group.get("scrollable") == "true":
                break
            if not self.near or any(self.near in labels(node) for node in group.iter()):
                return level
        return None

    def point(self, edges: Edges) -> Point:
        left, top, right, bottom = edges
        return left + (right - left) * self.across // 100, top + (bottom - top) * self.down // 100


def numbers(text: str) -> Edges:
    return [int(number) for number in re.findall(r"-?\d+", text)]


def id_of(node: Element) -> str:
    return node.get("resource-id", "").split(":id/")[-1]


def labels(node: Element) -> tuple[str, str]:
    is_field = node.get("class", "").endswith(("EditText", "AutoCompleteTextView"))
    return node.get("hint" if is_field else "text", "").strip(), node.get(
        "content-desc", ""
    ).strip()


class AppTest(unittest.TestCase):
    package = ""
    secrets: tuple[str, ...] = ()

    def setUp(self) -> None:
        for name in self.secrets:
            if name not in os.environ:
                raise LookupError(f"set {name}")
        options = UiAutomator2Options()
        options.load_capabilities({"appium:appPackage": self.package, "appium:noReset": True})
        options.load_capabilities({"appium:settings[waitForIdleTimeout]": 500})
        options.load_capabilities(json.loads(os.environ.get("APPIUM_CAPABILITIES", "{}")))
        url = os.environ.get("APPIUM_URL", "http://127.0.0.1:4723")
        self.driver = webdriver.Remote(url, options=options)
        self.addCleanup(self.driver.quit)
        self.log = ""
        self.driver.get_log("logcat")
        clear = os.environ.get("REENACT_CLEAR_DATA") == "1"
        self.launch(clear)
        try:
            self.prepare()
        except Missing:
            if clear:
                raise
            # With its data kept, the app may well be logged in already.
            self.launch(False)

    def prepare(self) -> None:
        """The set-up steps."""

    def mobile(self, command: str, /, **arguments: object) -> Any:
        return self.driver.execute_script(f"mobile: {command}", arguments)

    def launch(self, clear: bool) -> None:
        self.mobile("terminateApp", appId=self.package)
        if clear:
            self.mobile("clearApp", appId=self.package)
        # A stop leaves another app's picker on top of the task, and then the app does not start.
        for _ in range(4):
            self.mobile("activateApp", appId=self.package)
            for _ in range(8):
                if (state := self.mobile("queryAppState", appId=self.package)) == IN_FRONT:
                    return
                self.check_crash()
                time.sleep(0.25)
            if state != NOT_RUNNING:
                return
            self.mobile("pressKey", keycode=BACK)
        raise RuntimeError(f"{self.package} does not start")

    def check_crash(self) -> None:
        self.log += "".join(entry["message"] + "\n" for entry in self.driver.get_log("logcat"))
        if re.search(rf"(Process: |>>> |ANR in ){re.escape(self.package)}[,:\s]", self.log):
            trace = re.findall(
                r".* [EF] (?:AndroidRuntime|DEBUG|libc|ActivityManager) *:.*", self.log
            )
            self.fail("\n".join(["The app crashed", *trace]))

    def expect_no_crash(self) -> None:
        # The system reports an app that does not respond only once a key has waited five seconds.
        time.sleep(1)
        self.mobile("pressKey", keycode=0)
        for _ in range(8):
            with contextlib.suppress(WebDriverException):
                self.look()
            self.check_crash()
            time.sleep(1)
        self.look()

    def look(self) -> str:
        self.check_crash()
        source: str = self.driver.page_source
        self.check_crash()
        return source

    def locate(self, widget: Widget) -> Edges:
        """Looks a few times for a late widget, then scrolls to it."""
        for _ in range(4):
            if edges := widget.find(source := self.look()):
                return edges
            time.sleep(1)
        for way in ("up", "down"):
            for _ in range(30):
                if not (area := Widget(scrolls=True).find(source)):
                    break
                self.stroke(way, Widget().point(area), area)
                before, source = source, self.look()
                if edges := widget.find(source):
                    return edges
                if source == before:
                    break
        raise Missing(widget)

    def touch(self, milliseconds: int, *fingers: tuple[Point, Point]) -> None:
        sources = [
            {
                "type": "pointer",
                "id": f"finger{number}",
                "parameters": {"pointerType": "touch"},
                "actions": [
                    {"type": "pointerMove", "duration": 0, "x": start[0], "y": start[1]},
                    {"type": "pointerDown", "button": 0},
                    {"type": "pause", "duration": milliseconds}
                    if start == end
                    else {
                        "type": "pointerMove",
                        "duration": milliseconds,
                        "x": end[0],
                        "y": end[1],
                    },
                    {"type": "pointerUp", "button": 0},
                ],
            }
            for number, (start, end) in enumerate(fingers)
        ]
        self.driver.execute("actions", {"actions": sources})

    def stroke(self, way: str, middle: Point, edges: Edges) -> None:
        (x, y), (left, top, right, bottom) = middle, edges
        dx, dy = (
            WAYS[way][0] * (right - left) * 35 // 100,
            WAYS[way][1] * (bottom - top) * 35 // 100,
        )
        self.touch(500, ((x - dx, y - dy), (x + dx, y + dy)))

    def tap(self, widget: Widget, milliseconds: int = 60) -> None:
        point = widget.point(self.locate(widget))
        self.touch(milliseconds, (point, point))

    def long_press(self, widget: Widget) -> None:
        self.tap(widget, 1000)

    def swipe(self, way: str, widget: Widget) -> None:
        edges = self.locate(widget)
        self.stroke(way, widget.point(edges), edges)

    def double_tap(self, widget: Widget) -> None:
        x, y = widget.point(self.locate(widget))
        down, up = ({"type": it, "button": 0} for it in ("pointerDown", "pointerUp"))
        move = {"type": "pointerMove", "duration": 0, "x": x, "y": y}
        actions = [move, down, up, {"type": "pause", "duration": 100}, down, up]
        finger = {"type": "pointer", "id": "finger0", "parameters": {"pointerType": "touch"}}
        self.driver.execute("actions", {"actions": [{**finger, "actions": actions}]})

    def drag(self, edges: Edges, start: Point, end: Point) -> None:
        """Between two places, each as percent across and down."""
        left, top, right, bottom = edges
        first, last = (
            (left + (right - left - 1) * x // 100, top + (bottom - top - 1) * y // 100)
            for x, y in (start, end)
        )
        self.touch(500, (first, last))

    def slide(self, percent: int, widget: Widget) -> None:
        edges, start = self.locate(widget), 75 if percent < 50 else 25
        if edges[3] - edges[1] > edges[2] - edges[0]:
            self.drag(edges, (50, 100 - start), (50, 100 - percent))
        else:
            self.drag(edges, (start, 50), (percent, 50))

    def edge_swipe(self, way: str) -> None:
        window, (x, y) = ElementTree.fromstring(self.look())[0], WAYS[way]
        edges = numbers(window.get("bounds", ""))
        self.drag(edges, (50 - 50 * x, 50 - 50 * y), (50 + 17 * x, 50 + 17 * y))

    def pinch(self, widget: Widget, start: int, end: int) -> None:
        edges = self.locate(widget)
        (x, y), tenth = widget.point(edges), (edges[2] - edges[0]) // 10
        self.touch(500, *(((x + it * start, y), (x + it * end, y)) for it in (-tenth, tenth)))

    def zoom_in(self, widget: Widget) -> None:
        self.pinch(widget, 1, 3)

    def zoom_out(self, widget: Widget) -> None:
        self.pinch(widget, 3, 1)

    def type_text(self, text: str, widget: Widget) -> None:
        self.tap(widget)
        time.sleep(0.2)
        self.mobile(
            "replaceElementValue", elementId=self.driver.switch_to.active_element.id, text=text
        )
        if self.mobile("isKeyboardShown"):
            self.mobile("pressKey", keycode=BACK)

    def pick(self, value: str, widget: Widget) -> None:
        self.type_text(value, widget)
        self.press(61)

    def pause(self, milliseconds: int) -> None:
        time.sleep(milliseconds / 1000)

    def relaunch(self, clear: bool) -> None:
        self.look()
        self.launch(clear and os.environ.get("REENACT_CLEAR_DATA") == "1")

    def finish_activities(self, on: bool) -> None:
        """Only the Settings app can switch this option. Needs adb_shell, as process_death does."""
        query = ["get", "global", "always_finish_activities"]
        if (self.mobile("shell", command="settings", args=query).strip() == "1") != on:
            raise LookupError('switch "Don\'t keep activities" in the developer options')

    def put_file(self, source: str, target: str) -> None:
        # The driver puts the path into shell commands, and quotes only some of them.
        if not re.fullmatch(r"[\w/.-]+", path := f"/sdcard/{target}"):
            raise ValueError(f"name {target!r} plainly")
        try:
            self.mobile("pullFile", remotePath=path)
        except WebDriverException:
            payload = base64.b64encode(Path(source).read_bytes()).decode()
            self.addCleanup(self.mobile, "deleteFile", remotePath=path)
            self.mobile("pushFile", remotePath=path, payload=payload)
        else:
            raise FileExistsError(path)

    def press(self, key: int) -> None:
        self.look()
        self.mobile("pressKey", keycode=key)

    def landscape(self, on: bool) -> None:
        self.look()
        self.addCleanup(setattr, self.driver, "orientation", self.driver.orientation)
        self.driver.orientation = "LANDSCAPE" if on else "PORTRAIT"

    def dark_mode(self, on: bool) -> None:
        self.look()
        self.addCleanup(
            self.mobile, "setUiMode", mode="night", value=self.mobile("getUiMode", mode="night")
        )
        self.mobile("setUiMode", mode="night", value="yes" if on else "no")

    def offline(self, on: bool) -> None:
        self.look()
        old = self.mobile("getConnectivity")
        self.addCleanup(self.mobile, "setConnectivity", wifi=old["wifi"], data=old["data"])
        self.mobile("setConnectivity", wifi=not on, data=not on)

    def leave(self) -> None:
        self.press(3)
        time.sleep(1)

    def background(self) -> None:
        self.leave()
        self.mobile("activateApp", appId=self.package)

    def process_death(self) -> None:
        """Needs a server started with --allow-insecure=uiautomator2:adb_shell."""
        self.leave()
        self.mobile("shell", command="am", args=["kill", self.package])
        self.mobile("activateApp", appId=self.package)

    def deny_permissions(self) -> None:
        self.leave()
        for name in self.mobile("getPermissions", type="granted", appPackage=self.package):
            which = {"permissions": [name], "appPackage": self.package}
            try:
                self.mobile("changePermissions", action="revoke", **which)
            except WebDriverException:
                continue  # Only runtime permissions can be taken away.
            self.addCleanup(self.mobile, "changePermissions", action="grant", **which)
        self.mobile("activateApp", appId=self.package)

    def open_link(self, url: str) -> None:
        self.look()
        self.mobile("deepLink", url=url, package=self.package)
