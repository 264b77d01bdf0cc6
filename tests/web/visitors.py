"""Someone who visits the live site without a browser, and what they see there."""

import re
from html.parser import HTMLParser
from urllib.parse import urljoin

from pbem.web.app import create_app

SITE = "http://localhost"
NASTY = "<i>Tag</i> & {{7*7}}"


class Seen(HTMLParser):
    """A page, read as a browser would."""

    def __init__(self, html, url="", status=200):
        super().__init__()
        self.html, self.url, self.status = html, url, status
        self.elements, self.forms, self._words, self._inside = [], [], [], None
        self.feed(html)
        self.text = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.elements.append((tag, attributes))
        self._inside = tag, attributes
        if tag == "form":
            self.forms.append({"action": attributes["action"], "fields": {}, "buttons": {}})
        elif tag == "select":
            self._select = attributes["name"]
        elif tag == "option":
            if "selected" in attributes or self._select not in self.forms[-1]["fields"]:
                self.forms[-1]["fields"][self._select] = attributes["value"]
        elif tag == "input" and (attributes.get("type") != "checkbox" or "checked" in attributes):
            self.forms[-1]["fields"][attributes["name"]] = attributes.get("value", "")

    def handle_endtag(self, tag):
        self._inside = None
        self._words.append("" if tag in ("a", "strong", "code") else " ")

    def handle_data(self, data):
        tag, attributes = self._inside or ("", {})
        self._words.append("" if tag == "option" else data)
        if tag == "textarea":
            self.forms[-1]["fields"][attributes["name"]] = data.removeprefix("\n")
        elif tag == "button":
            self.forms[-1]["buttons"][data] = attributes.get("name")

    def __contains__(self, words):
        return words in self.text

    def __repr__(self):
        return f"{self.status} {self.url}: {self.text}"

    @property
    def links(self):
        targets = (found.get("href") or found.get("src") for _, found in self.elements)
        return [target for target in targets if target and not target.startswith("mailto:")]

    @property
    def typed(self):
        return self.form_with("Send orders")["fields"]["orders"]

    @property
    def buttons(self):
        return [label for form in self.forms for label in form["buttons"]]

    def form_with(self, button):
        (form,) = (form for form in self.forms if button in form["buttons"])
        return form


class Visitor:
    def __init__(self, world, later=lambda errand: errand()):
        self.world = world
        self.client = create_app(world.installation, later).test_client()

    def get(self, url):
        return self._seen(self.client.get(url))

    def press(self, page, button, headers=None, **typed):
        form = page.form_with(button)
        name = form["buttons"][button]
        fields = form["fields"] | ({name: ""} if name else {}) | typed
        url = urljoin(page.url, form["action"])
        return self._seen(self.client.post(url, data=fields, headers=headers))

    def ask_for_link(self, address):
        return self.press(self.get("/_link"), "Mail me a link", address=address)

    def enter_as(self, address):
        self.ask_for_link(address)
        return self.get(link_in(self.world.latest(address)))

    def _seen(self, response):
        if response.location:
            return self.get(urljoin(response.request.url, response.location))
        return Seen(response.text, response.request.url, response.status_code)


def link_in(mail):
    (url,) = re.findall(r"^http\S+$", mail.text.replace("\r", ""), re.MULTILINE)
    return url
