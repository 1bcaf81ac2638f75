"""Drives headless Firefox through its Marionette protocol on the loopback address, with no other package."""

import json
import os
import signal
import socket
import subprocess

from browser import TIMEOUT, Browser, wait_for

KEYS = {"Enter": "\ue007", "Escape": "\ue00c", "End": "\ue010", "Home": "\ue011", "ArrowLeft": "\ue012",
        "ArrowRight": "\ue014"}
SHIFT = "\ue008"
PREFERENCES = {
    "marionette.port": 0,  # any that is free; the profile then has its number
    "network.dns.disabled": True,  # so that it calls nobody
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
    "browser.download.viewableInternally.enabledTypes": "",
}
ERRORS = """return Services.console.getMessageArray()
    .filter(one => one instanceof Ci.nsIScriptError && one.flags === 0 && one.sourceName.startsWith("file:"))
    .map(one => one.message)"""


class Firefox(Browser):
    def __init__(self, program, directory):
        profile = directory / "profile"
        profile.mkdir()
        self.downloads = directory / "downloads"
        self.downloads.mkdir()
        preferences = {**PREFERENCES, "browser.download.dir": str(self.downloads)}
        (profile / "user.js").write_text("".join(f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
                                                 for name, value in preferences.items()))
        # The errors and the theme are to be had only from the browser's own scripts.
        environment = {**os.environ, "HOME": str(directory), "MOZ_REMOTE_ALLOW_SYSTEM_ACCESS": "1"}
        self._process = subprocess.Popen([program, "--headless", "--marionette", "--no-remote", "--profile", profile],
                                         env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                                         start_new_session=True)
        port = profile / "MarionetteActivePort"
        number = int(wait_for(lambda: port.exists() and port.read_text(), "Firefox to start"))
        self._stream = socket.create_connection(("127.0.0.1", number), TIMEOUT).makefile("rwb")
        self._receive()
        self._call("WebDriver:NewSession")

    def close(self):
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def _receive(self):
        length = b""
        while (byte := self._stream.read(1)) not in (b":", b""):
            length += byte
        return json.loads(self._stream.read(int(length)))

    def _call(self, command, **parameters):
        request = json.dumps([0, 1, command, parameters]).encode()
        self._stream.write(b"%d:%b" % (len(request), request))
        self._stream.flush()
        _, _, error, result = self._receive()
        if error:
            raise RuntimeError(f"{command} {parameters}: {error['message']}")
        return result

    def _in_browser(self, script):
        self._call("Marionette:SetContext", value="chrome")
        try:
            return self._call("WebDriver:ExecuteScript", script=script, args=[])["value"]
        finally:
            self._call("Marionette:SetContext", value="content")

    @property
    def errors(self):
        return self._in_browser(ERRORS)

    @property
    def requests(self):
        return self.evaluate("[location.href.split('#')[0], "
                             "...performance.getEntriesByType('resource').map(entry => entry.name)]")

    def open(self, path):
        self._in_browser("Services.console.reset()")
        self._call("WebDriver:Navigate", url=path.as_uri())

    def reload(self):
        self._call("WebDriver:Refresh")

    def evaluate(self, expression):
        return self._call("WebDriver:ExecuteScript", script=f"return {expression}", args=[])["value"]

    def resize(self, width, height):
        self._call("WebDriver:SetWindowRect", width=width, height=height)
        lacking = height - self.evaluate("innerHeight")
        self._call("WebDriver:SetWindowRect", width=width, height=height + lacking)

    def prefer(self, scheme):
        self._in_browser(f"Services.prefs.setIntPref('layout.css.prefers-color-scheme.content-override', "
                         f"{['dark', 'light'].index(scheme)})")
        wait_for(lambda: self.evaluate(f"matchMedia('(prefers-color-scheme: {scheme})').matches"), "the theme")
        self.settle()

    def _act(self, kind, actions):
        self._call("WebDriver:PerformActions", actions=[{"type": kind, "id": kind, "actions": actions}])

    def press(self, *keys, shift=False):
        strokes = [(kind, KEYS.get(key, key)) for key in keys for kind in ("keyDown", "keyUp")]
        if shift:
            strokes = [("keyDown", SHIFT), *strokes, ("keyUp", SHIFT)]
        self._act("key", [{"type": kind, "value": key} for kind, key in strokes])

    def click_at(self, x, y):
        self._act("pointer", [{"type": "pointerMove", "x": round(x), "y": round(y)},
                              {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}])
