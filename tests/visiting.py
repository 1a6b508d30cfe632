"""A customer and a member of staff, who reach a real server as their browsers would."""

import json
import re
import secrets
from html import unescape
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, Request, build_opener, urlopen


class Customer:
    def __init__(self, chat_url):
        self.url, self.session, self.seen = chat_url, secrets.token_hex(32), 0

    def send(self, **message):
        """The turn that answers `text` or a `choice`."""
        body = json.dumps({"id": secrets.token_hex(8), **message}).encode()
        headers = {"Authorization": f"Bearer {self.session}", "Content-Type": "application/json"}
        with urlopen(Request(f"{self.url}/messages?after={self.seen}", body, headers), timeout=60) as response:
            turn = json.load(response)["turns"][-1]
        self.seen = turn["id"]
        return turn


class Staff:
    def __init__(self, server_url, token):
        self.url, self._browser = server_url, build_opener(HTTPCookieProcessor())
        csrf = re.search(r'name="csrf" value="(.+?)"', self.html("/console/sign-in"))[1]
        self.html("/console/sign-in", urlencode({"csrf": csrf, "token": token}).encode())

    def html(self, path, body=None):
        with self._browser.open(self.url + path, body, timeout=60) as response:
            return response.read().decode()

    def text(self, path):
        return " ".join(unescape(re.sub(r"<[^>]+>", " ", self.html(path))).split())
