"""What the tests do with a page, in any browser."""

import json
import time

TIMEOUT = 60


def wait_for(condition, what):
    deadline = time.monotonic() + TIMEOUT
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise RuntimeError(f"gave up waiting for {what}")
        time.sleep(0.02)
    return result


class Browser:
    """One tab. A driver adds open, reload, evaluate, resize, prefer, press, click_at and close; the folder
    `downloads`; and the `errors` and `requests` of the page that was opened last."""

    def each(self, selector, expression):
        """The expression's value for each element `e` that matches."""
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(e => {expression})")

    def texts(self, selector):
        return self.each(selector, "e.textContent")

    def settle(self):
        self.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def box(self, selector):
        return self.each(selector, "e.getBoundingClientRect().toJSON()")[0]

    def click(self, selector):
        """With the mouse, in the middle of the first element that matches."""
        self.settle()
        self.evaluate(f"document.querySelector({json.dumps(selector)}).scrollIntoView({{block: 'center'}})")
        box = self.box(selector)
        self.click_at(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def choose(self, name, option):
        self.each(f"select[name={name}]",
                  f"(e.value = {json.dumps(option)}, e.dispatchEvent(new Event('change')))")

    def download(self, selector):
        """Clicks, and returns the name and the bytes of the SVG file that this saves."""
        self.click(selector)
        path, = wait_for(lambda: [path for path in self.downloads.glob("*.svg")
                                  if path.read_bytes().endswith(b"</svg>\n")], "a download")
        saved = path.name, path.read_bytes()
        path.unlink()
        return saved
