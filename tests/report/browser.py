"""Drives headless Chromium and Firefox through their own remote protocols. Neither may look up a host."""

import base64
import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

PROGRAMS = {
    name: next(filter(None, map(shutil.which, programs.split())), None)
    for name, programs in (("chromium", "chromium chromium-browser google-chrome"), ("firefox", "firefox-esr firefox"))
}
_PATIENCE = 300
_FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --hide-scrollbars
--disable-component-update --disable-sync --remote-debugging-pipe"""
_PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "widget.gtk.overlay-scrollbars.enabled": True,
}


class Chromium:
    def __init__(self, profile):
        self._line, theirs = socket.socketpair()
        self._line.settimeout(_PATIENCE)
        flags = [*_FLAGS.split(), "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={profile}"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&0 </dev/null', "sh", PROGRAMS["chromium"], *flags]
        with theirs:
            self.process = subprocess.Popen(command, stdin=theirs, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self._unread, self._count, self._session, self._events = b"", 0, {}, []

    def start(self):
        target = self._ask("Target.createTarget", url="about:blank")["targetId"]
        self._session = self._ask("Target.attachToTarget", targetId=target, flatten=True)
        self._ask("Page.enable")

    def _next(self):
        while b"\0" not in self._unread:
            more = self._line.recv(1 << 22)
            assert more, "Chromium has ended"
            self._unread += more
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)

    def _ask(self, method, **parameters):
        self._count += 1
        message = {"id": self._count, "method": method, "params": parameters} | self._session
        self._line.sendall(json.dumps(message).encode() + b"\0")
        while (answer := self._next()).get("id") != self._count:
            self._events.append(answer.get("method"))
        assert "error" not in answer, answer
        return answer["result"]

    def open(self, path):
        self._events.clear()
        self._ask("Page.navigate", url=path.resolve().as_uri())
        while "Page.loadEventFired" not in self._events:
            self._events.append(self._next().get("method"))

    def run(self, body):
        """The value of the body of an async function."""
        found = self._ask(
            "Runtime.evaluate", expression=f"(async () => {{{body}}})()", awaitPromise=True, returnByValue=True
        )
        assert "exceptionDetails" not in found, found
        return found["result"].get("value")

    def resize(self, width, height=900):
        self._ask("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def prefer(self, scheme):
        self._ask("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])

    def click_at(self, x, y):
        for kind in ("mousePressed", "mouseReleased"):
            self._ask("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def control(self, key):
        command = {"c": "copy", "v": "paste"}[key]
        self._ask("Input.dispatchKeyEvent", type="keyDown", key=key, modifiers=2, commands=[command])

    def pdf(self):
        return base64.b64decode(self._ask("Page.printToPDF", paperWidth=8.27, paperHeight=11.69)["data"])

    def screenshot(self):
        return base64.b64decode(self._ask("Page.captureScreenshot")["data"])

    def quit(self):
        self._line.close()


class Firefox:
    def __init__(self, profile):
        self._profile, self._line = profile, None
        settings = (f"user_pref({json.dumps(key)}, {json.dumps(value)});\n" for key, value in _PREFERENCES.items())
        (profile / "user.js").write_text("".join(settings))
        command = [PROGRAMS["firefox"], "--headless", "--marionette", "--remote-allow-system-access", "--no-remote"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(
            [*command, "--profile", profile], env=os.environ | {"HOME": str(profile)}, **quiet
        )

    def start(self):
        port, end = self._profile / "MarionetteActivePort", time.monotonic() + _PATIENCE
        while not (port.exists() and port.read_text().strip()):
            assert self.process.poll() is None and time.monotonic() < end, "Firefox did not start"
            time.sleep(0.1)
        self._line = socket.create_connection(("127.0.0.1", int(port.read_text())), _PATIENCE)
        self._answers = self._line.makefile("rb")
        self._next()
        self._ask("WebDriver:NewSession", timeouts={"script": _PATIENCE * 1000})

    def _next(self):
        length = b"".join(iter(lambda: self._answers.read(1) or b":", b":"))
        return json.loads(self._answers.read(int(length)))

    def _ask(self, method, **parameters):
        message = json.dumps([0, 1, method, parameters]).encode()
        self._line.sendall(b"%d:%s" % (len(message), message))
        _, _, error, result = self._next()
        assert error is None, error
        return result.get("value")

    def open(self, path):
        self._ask("WebDriver:Navigate", url=path.resolve().as_uri())

    def run(self, body):
        return self._ask("WebDriver:ExecuteScript", script=f"return (async () => {{{body}}})()", args=[])

    def _in_the_window(self, body):
        self._ask("Marionette:SetContext", value="chrome")
        self.run(body)
        self._ask("Marionette:SetContext", value="content")

    def resize(self, width, height=900):
        """A window cannot be as narrow as a phone, so the page's own frame is."""
        self._ask("WebDriver:SetWindowRect", width=max(width, 600) + 40, height=height + 200)
        size = f"min-width: {width}px; max-width: {width}px; min-height: {height}px; max-height: {height}px"
        self._in_the_window(f"gBrowser.selectedBrowser.style.cssText = '{size}'")
        self.run(f"while (innerWidth != {width}) await new Promise(requestAnimationFrame)")

    def prefer(self, scheme):
        self._in_the_window(f"gBrowser.selectedBrowser.browsingContext.prefersColorSchemeOverride = '{scheme}'")
        self.run(
            f"while (!matchMedia('(prefers-color-scheme: {scheme})').matches) await new Promise(requestAnimationFrame)"
        )

    def click_at(self, x, y):
        steps = [{"type": "pointerMove", "x": int(x), "y": int(y)}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._ask("WebDriver:PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    def control(self, key):
        steps = [{"type": kind, "value": value} for kind in ("keyDown", "keyUp") for value in ("\ue009", key)]
        self._ask("WebDriver:PerformActions", actions=[{"type": "key", "id": "keys", "actions": steps}])

    def pdf(self):
        return base64.b64decode(self._ask("WebDriver:Print", page={"width": 21, "height": 29.7}, shrinkToFit=False))

    def screenshot(self):
        return base64.b64decode(self._ask("WebDriver:TakeScreenshot", full=False))

    def quit(self):
        self.process.terminate()
        if self._line:
            self._answers.close()
            self._line.close()


@contextmanager
def started(name, profile):
    browser = {"chromium": Chromium, "firefox": Firefox}[name](profile)
    try:
        browser.start()
        yield browser
    finally:
        browser.quit()
        try:
            browser.process.wait(20)
        except subprocess.TimeoutExpired:
            browser.process.kill()
            browser.process.wait()
