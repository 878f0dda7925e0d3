"""A screen with no browser: it shows a page until it looks again, and can only tap what that page offers."""

import io

from bs4 import BeautifulSoup

from tests.support.dashboard import FETCHED


def said(element):
    return " ".join(element.get_text(" ").split())


class Phone:
    def __init__(self, dashboard, path="/table"):
        self.client = dashboard.client
        self.refusal = ""
        self.look(path)

    def look(self, path="/table"):
        response = self.client.get(path, headers=FETCHED)
        assert response.status_code == 200, response.text
        self.page = BeautifulSoup(response.text, "html.parser")
        return self

    def says(self, selector=None):
        return said(self.page.select_one(selector) if selector else self.page)

    def numbers(self, selector):
        return [int(said(cell)) for cell in self.page.select(f".score-sheet {selector}")]

    def controls(self, label):
        named = self.page.select("a, form button:not([type=button])")
        return [
            control for control in named if label in (control.get("aria-label"), said(control), control.get("value"))
        ]

    def tap(self, label, nth=0, **typed):
        """Follows a link or sends a form. A refusal leaves the page as it is, with its sentence in `refusal`."""
        control = self.controls(label)[nth]
        if control.name == "a":
            return self.look(control["href"])
        form = control.find_parent("form")
        fields = self.filled_in(form) | ({control["name"]: control["value"]} if control.get("name") else {}) | typed
        return self.send(control.get("formaction", form["action"]), fields, form.get("method", "get"))

    def send(self, url, fields, method="post"):
        sent = {"data" if method == "post" else "query_string": fields}
        self.last = url, fields, method
        response = self.client.open(url, method=method.upper(), headers=FETCHED, **sent)
        self.refusal = response.text if response.status_code >= 400 else ""
        if response.status_code == 200:
            self.page = BeautifulSoup(response.text, "html.parser")
        return self.look(response.headers.get("Location", "/table")) if response.status_code == 204 else self

    def upload(self, url, name, content, filename="file.txt", **fields):
        return self.send(url, {name: (io.BytesIO(content), filename), **fields})

    def photograph(self, label, jpeg):
        button = next(button for button in self.page.select("form.photo label") if said(button) == label)
        return self.upload(button.find_parent("form")["action"], "photo", jpeg, "photo.jpg")

    @staticmethod
    def filled_in(form):
        fields = {}
        for field in form.select("input[name], select[name]"):
            if field.find_parent(["template"]) or field.find_parent(disabled=True):
                continue
            if field.get("type") not in ("radio", "checkbox") or field.has_attr("checked"):
                option = field.select_one("[selected]") or field.select_one("option")
                fields.setdefault(field["name"], []).append((option or field).get("value", ""))
        return fields

    def lay(self, cards, button="Play", **more):
        """Cards as a record writes them: letters, or one Otto card."""
        typed = {"letters": cards}
        if "-" in cards:
            face, _, slot = cards.partition("@")
            left, right = face.split("-")
            typed = {"left": left[:2], "right": right[:2], "slot": slot}
            typed |= {"left_mark": left[2:] or 1, "right_mark": right[2:] or 1}
        return self.tap(button).tap("Enter", **typed, **more)

    def pen(self, entry):
        """Opens an entry's correction from the list of all turns."""
        self.look().tap("More").tap("All turns")
        return self.look(self.page.select_one(f"a[href$='/entries/{entry}']")["href"])

    def correct_letter(self, entry, index, letter):
        self.look(self.pen(entry).page.select(".laid a")[index]["href"])
        return self.tap(letter, -1)
