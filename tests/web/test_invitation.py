"""How long phones are let in, where, and what the host sees of them."""

import sys
from datetime import datetime
from socket import create_connection
from types import SimpleNamespace
from urllib.parse import urlsplit

import ifaddr
import psutil
import pytest

from companion.web.server import FAREWELL_SECONDS
from companion.web.server.addresses import Address, local_addresses
from companion.web.server.invitation import Invitation, end_of_evening, load_invitation
from companion.web.server.listener import Listener
from tests.support.dashboard import FETCHED, Dashboard, words_in
from tests.support.sources import jpeg, numbered

HOUR = 3600
EIGHT_IN_THE_EVENING = datetime(2026, 11, 14, 20).timestamp()
IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15"
ANDROID = "Mozilla/5.0 (Linux; Android 15; K) AppleWebKit/537.36"


def later(dashboard, seconds):
    dashboard.server.clock = lambda: EIGHT_IN_THE_EVENING + seconds
    return dashboard


def with_key(dashboard, secret):
    return dashboard.stranger().get("/home", query_string={"key": secret}).status_code


def is_listening(link):
    place = urlsplit(link)
    try:
        create_connection((place.hostname, place.port)).close()
    except ConnectionRefusedError:
        return False
    return True


@pytest.mark.parametrize(
    ("given", "ends"), [((14, 20), (15, 5)), ((14, 10), (15, 5)), ((15, 0), (15, 6)), ((15, 4), (15, 10))]
)
def test_an_evening_ends_at_five_in_the_morning_but_lasts_six_hours_at_least(given, ends):
    assert end_of_evening(datetime(2026, 11, *given).timestamp()) == datetime(2026, 11, *ends).timestamp()


def test_an_invitation_covers_a_restart_that_evening_and_not_the_next_week(tmp_path):
    with later(Dashboard(tmp_path), 0) as first:
        first.listen().server.invite()
        secret = first.server.invitation.secret
    with later(Dashboard(tmp_path), 3 * HOUR) as restarted:
        assert with_key(restarted.listen(), secret) == 200
    with later(Dashboard(tmp_path), 7 * 24 * HOUR) as next_week:
        assert (next_week.listen().server.phone_link, with_key(next_week, secret)) == (None, 403)
        next_week.server.invite()
        assert (with_key(next_week, secret), with_key(next_week, next_week.server.invitation.secret)) == (403, 200)


def test_it_ends_while_the_program_runs_and_phones_are_told_before_their_ports_close(dashboard):
    server = later(dashboard, 0).listen().server
    server.invite()
    secret, link = server.invitation.secret, server.phone_link
    assert with_key(later(dashboard, 9 * HOUR - 1), secret) == 200
    assert with_key(later(dashboard, 9 * HOUR), secret) == 403
    for _ in range(2):
        server.keep_up()
    assert (server.phone_link, is_listening(link)) == (None, True)
    later(dashboard, 9 * HOUR + FAREWELL_SECONDS + 1).server.keep_up()
    assert not is_listening(link)


def test_with_a_host_flag_each_day_has_its_own_link_which_is_announced(tmp_path):
    with later(Dashboard(tmp_path, address="127.1"), 0) as dashboard:  # loopback, under a name that invites phones
        server, announced = dashboard.listen().server, []
        server.on_new_link, old = announced.append, server.invitation.secret
        later(dashboard, 24 * HOUR).server.keep_up()
        assert announced == [server.phone_link]
        assert (with_key(dashboard, old), with_key(dashboard, server.invitation.secret)) == (403, 200)


def test_the_host_sees_who_is_connected_and_which_is_the_camera(dashboard):
    later(dashboard, 0).listen().server.invite()
    dashboard.service.sources.choose("browser")
    key = {"key": dashboard.server.invitation.secret}
    dashboard.stranger().get("/", query_string=key, headers={"User-Agent": ANDROID})
    dashboard.stranger("192.0.2.9").get("/", headers={"User-Agent": ANDROID})
    later(dashboard, 110).stranger("192.0.2.8").post(
        "/camera/frame", query_string=key, data=jpeg(numbered(0)), headers={"User-Agent": IPHONE}
    )
    assert dashboard.read("/phones/arrivals").endswith("Android 192.0.2.7 2 min ago iPhone 192.0.2.8 the camera")
    assert dashboard.read("/phones/count") == "1"


@pytest.mark.parametrize(("language", "words"), [("en", "Scan the code"), ("nl", "Scan de code"), ("fr", "Scannez")])
@pytest.mark.parametrize("path", ["/", "/table", "/join/last-weeks-secret"])
def test_an_uninvited_phone_gets_a_page_that_says_to_scan_the_code(dashboard, path, language, words):
    stranger = dashboard.begin("F", "UN").stranger()
    page = stranger.get(path, headers={"Accept": "text/html", "Accept-Language": language})
    assert (page.status_code, page.mimetype, words in words_in(page)) == (403, "text/html", True)
    assert "Ann" not in page.text
    assert "X-Not-Invited" in stranger.get(path, headers=FETCHED).headers


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has one loopback address")
def test_the_code_follows_the_computer_to_a_new_address_but_not_on_to_a_vpn(dashboard):
    server, vpn = dashboard.listen().server, Address("127.0.0.3", "tun0")
    server.invite()
    old = server.phone_link
    server.addresses = lambda: [vpn]
    server.keep_up()
    assert (is_listening(old), "on no network" in dashboard.read("/phones/qr")) == (False, True)
    server.addresses = lambda: [Address("127.0.0.2", "wlan0"), vpn]
    server.keep_up()
    assert urlsplit(dashboard.read("/phones/qr")).hostname == "127.0.0.2"
    assert is_listening(server.phone_link)
    assert is_listening(server.camera_link)


def test_windows_old_address_of_a_disconnected_adapter_is_not_offered(monkeypatch):
    adapters = [
        ifaddr.Adapter("{1}", "Intel(R) Wi-Fi 6 AX201", [ifaddr.IP("192.168.1.20", 24, "Wi-Fi")]),
        ifaddr.Adapter("{2}", "Realtek PCIe GbE Family Controller", [ifaddr.IP("10.0.0.7", 24, "Ethernet")]),
    ]
    states = {"Wi-Fi": SimpleNamespace(isup=False), "Ethernet": SimpleNamespace(isup=True)}
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    assert [address.ip for address in local_addresses()] == ["10.0.0.7"]


@pytest.mark.parametrize(
    "stored",
    [
        *(b"", b"\xff", b"[]", b'{"format": 3, "open": true}'),
        b'{"format": 2, "open": true, "secret": "", "address": null, "until": 1e12}',
    ],
)
def test_a_damaged_or_newer_invitation_invites_nobody(tmp_path, stored):
    (tmp_path / "invitation.json").write_bytes(stored)
    assert not load_invitation(tmp_path / "invitation.json").open


def test_the_kept_samples_open_and_the_one_that_had_no_end_has_ended(request):
    first, second = (load_invitation(request.config.rootpath / f"fixtures/formats/invitation-{n}.json") for n in (1, 2))
    assert (first.open, first.matches("a-sample-and-no-secret", 1.0)) == (False, False)
    assert second == Invitation(True, "a-sample-and-no-secret", "192.168.1.20", 1798606800.0)


def test_an_invited_phone_is_let_in_for_as_long_as_a_port_is_open_around_a_restart(tmp_path, monkeypatch):
    with Dashboard(tmp_path) as dashboard:
        dashboard.guest()
        secret = dashboard.server.invitation.secret
    admitted = []

    def noting(method):
        def noted(*arguments):
            admitted.append(dashboard.server.admits(secret))
            return method(*arguments)

        return noted

    for name in ("__init__", "stop"):
        monkeypatch.setattr(Listener, name, noting(getattr(Listener, name)))
    with Dashboard(tmp_path) as dashboard:
        dashboard.listen()
    assert len(admitted) >= 6 and all(admitted)


def test_it_listens_on_its_own_socket_though_systemd_has_left_its_mark(dashboard, monkeypatch):
    monkeypatch.setenv("LISTEN_PID", "1")
    monkeypatch.setattr("socket.fromfd", lambda *_: pytest.fail("it took over a descriptor"))
    assert is_listening(dashboard.listen().server.url)
