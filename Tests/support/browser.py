"""Headless Chromium, driven through its DevTools pipe so that no driver is needed."""

import json
import socket
import subprocess
from contextlib import contextmanager

from support.examples import running
from support.wait import PATIENCE, wait_for

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    # The sandbox refuses root, and needs namespaces that containers lack.
    "--no-sandbox",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def chromium(profile):
    ours, theirs = socket.socketpair()
    ours.settimeout(PATIENCE)
    # Chromium reads descriptor 3 and writes 4.
    command = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&0 </dev/null', "sh", f"--user-data-dir={profile}", *FLAGS]
    with ours, theirs, running(*command, stdin=theirs, stderr=subprocess.DEVNULL, env={"TMPDIR": str(profile)}):
        theirs.close()
        yield Page(ours)


class Page:
    def __init__(self, pipe):
        self._pipe, self._unread, self._id, self._session = pipe, b"", 0, {}
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)

    def call(self, method, **params):
        self._id += 1
        self._pipe.sendall(json.dumps({"id": self._id, "method": method, "params": params, **self._session}).encode())
        self._pipe.sendall(b"\0")
        while (message := self._receive()).get("id") != self._id:
            pass
        assert "error" not in message, message
        return message["result"]

    def open(self, url):
        self.call("Page.navigate", url=url)
        self.wait_until(f"location.href === {json.dumps(url)} && document.readyState === 'complete'")

    def resize(self, width, height):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def evaluate(self, script):
        reply = self.call("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def wait_until(self, script):
        wait_for(lambda: self.evaluate(script), script)

    def texts(self, selector):
        """The text of each match that is drawn."""
        matches = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{matches}.filter((node) => node.checkVisibility()).map((node) => node.textContent)")

    def wait_for_texts(self, selector, *texts):
        wait_for(lambda: self.texts(selector) == list(texts), f"{selector} to show {texts}")

    def click(self, selector):
        wait_for(lambda: self.texts(selector), f"{selector} to be drawn")
        self.evaluate(f"document.querySelector({json.dumps(selector)}).click()")

    def _receive(self):
        while b"\0" not in self._unread:
            data = self._pipe.recv(1 << 16)
            assert data, "Chromium has exited"
            self._unread += data
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)
