"""Headless browsers that can reach no host.

Chromium is driven over a pipe with its DevTools protocol, and Firefox over a local socket with
Marionette. Keys go through the browser's own input, so that focus moves as it does for a person.
"""
import contextlib
import json
import os
import shutil
import socket
import subprocess
import time

import pytest

CHROMIUM_FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--remote-debugging-pipe",
]
FIREFOX_SETTINGS = {
    "marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0,
    "network.trr.mode": 5, "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False, "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
}
# Each key's code in Chromium, and its character in WebDriver.
KEYS = {"Tab": (9, "\ue004"), "Enter": (13, "\ue006"), "ArrowLeft": (37, "\ue012"),
        "ArrowRight": (39, "\ue014"), "ArrowDown": (40, "\ue015")}


def wait_for(condition):
    for _ in range(2400):
        if answer := condition():
            return answer
        time.sleep(0.05)
    raise TimeoutError


class Page:
    """What the browsers share. Each adds `navigate`, `run`, `press` and `resize`."""

    def open(self, path, address=""):
        self.navigate("about:blank")
        self.navigate(path.as_uri() + address)

    def evaluate(self, expression):
        """Lets the page handle pending events first."""
        settled = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
        return self.run(f"{settled}.then(() => {expression})")

    def texts(self, selector):
        """The text of each element that is on display."""
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})]"
                             ".filter(e => e.checkVisibility()).map(e => e.textContent)")

    def click(self, selector):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).click()")

    def choose(self, selector, value):
        self.evaluate(f"Object.assign(document.querySelector({json.dumps(selector)}), "
                      f"{{value: {json.dumps(value)}}}).dispatchEvent(new Event('input'))")

    def type(self, selector, text):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).focus()")
        self.press(*text)

    def download(self, selector, name):
        """The text of the file that a click saves."""
        path = self.downloads / name
        self.click(selector)
        wait_for(lambda: path.exists() and path.stat().st_size)
        text = path.read_text()
        path.unlink()
        return text


class ChromiumPage(Page):
    def __init__(self, process, downloads):
        self.process, self.downloads = process, downloads
        self.events = []
        self.unread = b""
        self.last_id = 0
        self.session = {}
        self.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(downloads))
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network"):
            self.call(f"{domain}.enable")

    def receive(self):
        while b"\0" not in self.unread:
            more = self.process.stdout.read1()
            assert more, "Chromium has ended"
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        assert self.events[-1].get("method") != "Runtime.exceptionThrown", self.events[-1]
        return self.events[-1]

    def call(self, method, **parameters):
        self.last_id += 1
        request = {"id": self.last_id, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while (answer := self.receive()).get("id") != self.last_id:
            pass
        assert "result" in answer, answer
        return answer["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def navigate(self, url):
        self.events.clear()
        self.call("Page.navigate", url=url)
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def run(self, expression):
        result = self.call("Runtime.evaluate", expression=expression, awaitPromise=True,
                           returnByValue=True)
        assert "exceptionDetails" not in result, result
        return result["result"].get("value")

    def press(self, *keys):
        for key in keys:
            details = {"windowsVirtualKeyCode": KEYS[key][0]} if key in KEYS else {"text": key}
            self.call("Input.dispatchKeyEvent", type="keyDown", key=key, **details)

    def resize(self, width, height):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)


class FirefoxPage(Page):
    def __init__(self, stream, downloads):
        self.stream, self.downloads = stream, downloads
        self.receive()
        self.call("NewSession")

    def receive(self):
        length = b""
        while (byte := self.stream.read(1)) != b":":
            assert byte, "Firefox has ended"
            length += byte
        return json.loads(self.stream.read(int(length)))

    def call(self, command, **parameters):
        request = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(request), request))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error, error
        return result

    def navigate(self, url):
        self.call("Navigate", url=url)

    def run(self, expression):
        return self.call("ExecuteScript", script=f"return {expression}", args=[])["value"]

    def press(self, *keys):
        actions = [{"type": way, "value": KEYS[key][1] if key in KEYS else key}
                   for key in keys for way in ("keyDown", "keyUp")]
        self.call("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def resize(self, width, height):
        frame = self.run("outerHeight - innerHeight")
        self.call("SetWindowRect", width=width, height=height + frame)


@contextlib.contextmanager
def started(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def chromium(profile):
    program = shutil.which("chromium") or pytest.skip("chromium is not installed")
    flags = CHROMIUM_FLAGS + [f"--user-data-dir={profile}"] + ["--no-sandbox"] * (os.geteuid() == 0)
    # Chromium wants the pipe on descriptors 3 and 4.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program, *flags]
    with started(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield ChromiumPage(process, profile)


@contextlib.contextmanager
def firefox(profile):
    program = (shutil.which("firefox-esr") or shutil.which("firefox")
               or pytest.skip("firefox is not installed"))
    settings = {**FIREFOX_SETTINGS, "browser.download.dir": str(profile)}
    (profile / "user.js").write_text("".join(
        f'user_pref("{name}", {json.dumps(value)});\n' for name, value in settings.items()))
    port_file = profile / "MarionetteActivePort"
    with started([program, "--headless", "--marionette", "--no-remote", "--profile", profile],
                 env={**os.environ, "HOME": str(profile)}, stdout=subprocess.DEVNULL,
                 stderr=subprocess.DEVNULL):
        port = int(wait_for(lambda: port_file.exists() and port_file.read_text()))
        with socket.create_connection(("127.0.0.1", port)) as connection:
            yield FirefoxPage(connection.makefile("rwb"), profile)
