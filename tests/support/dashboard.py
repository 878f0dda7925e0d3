"""A real dashboard on a real database. Its listeners, those for phones too, are on the loopback address only."""

import html
import re
from contextlib import ExitStack

from jinja2 import MemcachedBytecodeCache

from companion.rules.commands import Enter
from companion.rules.moves import Play, Start
from companion.rules.setup import new_header
from companion.service.service import Service
from companion.store import Store
from companion.web.app import create_app
from companion.web.server import Server
from companion.web.server.addresses import Address

LOOPBACK_ONLY = [Address("127.0.0.1", "test")]
FETCHED = {"X-Fetched": "1"}


class Memory(dict):
    set = dict.__setitem__


COMPILED = MemcachedBytecodeCache(Memory())  # compiling the templates for each new app would take most of a test


class Dashboard:
    def __init__(self, folder, port=0, address=None):
        self._stack = ExitStack()
        self.service = Service(self._stack.enter_context(Store(folder)))
        self.app = create_app(self.service)
        self.app.jinja_env.bytecode_cache = COMPILED
        self.server = Server(self.app, folder, address, port, addresses=lambda: LOOPBACK_ONLY)
        self.client = self.app.test_client()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stack.close()

    def listen(self):
        self.server.start()
        self._stack.callback(self.server.stop)
        return self

    def stranger(self, address="192.0.2.7"):
        """A test client that the app takes for another machine. It opens no socket."""
        client = self.app.test_client()
        client.environ_base["REMOTE_ADDR"] = address
        return client

    def guest(self):
        self.listen().server.invite()
        client = self.stranger()
        assert client.get(f"/join/{self.server.invitation.secret}").status_code == 303
        return client

    @property
    def game(self):
        return self.service.snapshot().game

    @property
    def hands(self):
        return list(self.game.position.hands.values())

    @property
    def sequence(self):
        return self.game.rules.sequence(self.game.position)

    def begin(self, first, *plays, game="wordspiel", players=("Ann", "Bob", "Cy"), **house):
        """With bluffs open unless asked, so that a test can read each verdict from the page."""
        self.id = self.service.games.start(new_header(game, players, **{"secret_bluffs": False} | house))
        self.service.submit(Enter(Start(self.game.rules.parse_cards(first))))
        return self.play(*plays)

    def play(self, *plays):
        for cards in plays:
            self.service.submit(Enter(Play("", self.game.rules.parse_cards(cards))))
        return self

    def post(self, path, status=None, **fields):
        response = self.client.post(path, data=fields, headers=FETCHED)
        assert response.status_code == status if status else response.status_code < 300, response.text
        return response

    def read(self, path, **query):
        response = self.client.get(path, query_string=query or None, headers=FETCHED)
        assert response.status_code == 200, response.text
        return words_in(response)


def words_in(response):
    """What a page says, without its markup."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def crawl(client, *starts, most=400):
    """Every page and sheet that links lead to, with its response."""
    queue, seen = list(starts), set(starts)
    while queue:
        path = queue.pop(0)
        response = client.get(path, buffered=True)
        yield path, response
        if response.mimetype == "text/html":
            links = map(html.unescape, re.findall(r'(?:href|src|data-watch)="(/[^"]*)"', response.text))
            for link in links:
                if link not in seen and not link.startswith("/static/") and len(seen) < most:
                    seen.add(link)
                    queue.append(link)
