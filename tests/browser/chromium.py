"""Drives headless Chromium through the DevTools protocol on a pair of pipes, with no other package."""

import fcntl
import json
import os
import select
import signal
import time

from browser import TIMEOUT, Browser

KEY_CODES = {"Enter": 13, "Escape": 27, "ArrowLeft": 37, "ArrowRight": 39}
FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--remote-debugging-pipe",
]


def high_pipe():
    """A pipe clear of descriptors 3 and 4, which are where Chromium wants its ends."""
    ends = os.pipe()
    moved = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 10) for end in ends]
    for end in ends:
        os.close(end)
    return moved


class Chromium(Browser):
    def __init__(self, program, directory):
        its_input, self._output = high_pipe()
        self._input, its_output = high_pipe()
        command = [program, *FLAGS, f"--user-data-dir={directory / 'profile'}"]
        if os.geteuid() == 0:
            command.append("--no-sandbox")  # it does not start as root otherwise
        self._log = directory / "chromium.log"
        self._pid = os.posix_spawn(program, command, os.environ, setpgroup=0, file_actions=[
            (os.POSIX_SPAWN_OPEN, 2, str(self._log), os.O_WRONLY | os.O_CREAT, 0o600),
            (os.POSIX_SPAWN_DUP2, 2, 1),
            (os.POSIX_SPAWN_DUP2, its_input, 3),
            (os.POSIX_SPAWN_DUP2, its_output, 4),
        ])
        os.close(its_input)
        os.close(its_output)
        self._unread = b""
        self._calls = 0
        self._events = []
        self._session = {}
        self.downloads = directory / "downloads"
        self.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.downloads))
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self):
        os.killpg(self._pid, signal.SIGKILL)
        os.waitpid(self._pid, 0)
        os.close(self._input)
        os.close(self._output)

    def _receive(self):
        deadline = time.monotonic() + TIMEOUT
        while b"\0" not in self._unread:
            ready = select.select([self._input], [], [], max(0, deadline - time.monotonic()))[0]
            data = os.read(self._input, 1 << 20) if ready else b""
            if not data:
                raise RuntimeError("Chromium does not answer:\n" + self._log.read_text(errors="replace"))
            self._unread += data
        text, self._unread = self._unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self._events.append(message)
        return message

    def call(self, method, **params):
        self._calls += 1
        request = {"id": self._calls, "method": method, "params": params, **self._session}
        os.write(self._output, json.dumps(request).encode() + b"\0")
        while (message := self._receive()).get("id") != self._calls:
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def _seen(self, method):
        return [event["params"] for event in self._events if event["method"] == method]

    @property
    def errors(self):
        logged = [seen for seen in self._seen("Log.entryAdded") if seen["entry"]["level"] == "error"]
        return self._seen("Runtime.exceptionThrown") + logged

    @property
    def requests(self):
        urls = [seen["request"]["url"] for seen in self._seen("Network.requestWillBeSent")]
        return [url for url in urls if not url.startswith("data:")]

    def open(self, path):
        self._load("Page.navigate", url=path.as_uri())

    def reload(self):
        self._load("Page.reload")

    def _load(self, method, **params):
        self._events.clear()
        self.call(method, **params)
        while not self._seen("Page.loadEventFired"):
            self._receive()

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{expression}: {answer['result'].get('description')}")
        return answer["result"].get("value")

    def resize(self, width, height):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1,
                  mobile=False)

    def prefer(self, scheme):
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.settle()

    def press(self, *keys, shift=False):
        for key in keys:
            more = {"windowsVirtualKeyCode": KEY_CODES[key]} if key in KEY_CODES else {}
            text = "\r" if key == "Enter" else key if len(key) == 1 else ""
            self.call("Input.dispatchKeyEvent", type="keyDown", key=key, text=text, modifiers=8 * shift, **more)
            self.call("Input.dispatchKeyEvent", type="keyUp", key=key, modifiers=8 * shift, **more)

    def click_at(self, x, y):
        for kind, buttons in (("mousePressed", 1), ("mouseReleased", 0)):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", buttons=buttons, clickCount=1, x=x, y=y)
