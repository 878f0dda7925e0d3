import http.client
import io
import json
import mimetypes
import socket
import ssl
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from companion.errors import BadInput
from companion.web.server import DEFAULT_PORT, listener
from companion.web.server.addresses import Address, likeliest_first
from companion.web.server.certificate import certificate_for
from companion.web.server.listener import THREADS
from tests.support.dashboard import Dashboard

PATIENCE = 8  # seconds; less than the server waits for a silent client, so a stalled server fails the test


def connect(url, folder=None):
    place = urlsplit(url)
    if place.scheme == "http":
        return closing(http.client.HTTPConnection(place.hostname, place.port, timeout=PATIENCE))
    trusting = ssl.create_default_context(cafile=folder / "phones" / "certificate.pem")
    trusting.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return closing(http.client.HTTPSConnection(place.hostname, place.port, timeout=PATIENCE, context=trusting))


def status(connection, path):
    connection.request("GET", path)
    response = connection.getresponse()
    response.read()
    return response.status


def visit(url, folder=None, path=None):
    with connect(url, folder) as connection:
        return status(connection, path or urlsplit(url).path)


def test_until_phones_are_invited_there_is_no_link_and_nothing_listens_for_them(dashboard):
    server = dashboard.listen().server
    assert server.url.startswith("http://127.0.0.1:")
    assert (server.phone_link, server.camera_link) == (None, None)
    assert visit(server.url, path=f"/join/{server.invitation.secret}") == 403


def test_a_taken_port_gives_way_to_a_later_one(tmp_path):
    assert DEFAULT_PORT != 5000
    with socket.create_server(("127.0.0.1", 0)) as other:
        taken = other.getsockname()[1]
        with Dashboard(tmp_path, port=taken) as dashboard:
            assert urlsplit(dashboard.listen().server.url).port > taken
            assert visit(dashboard.server.url, path="/healthz") == 200


def test_whoever_comes_in_by_the_phones_listeners_needs_the_secret(dashboard):
    server, folder = dashboard.listen().server, dashboard.service.data_dir
    server.invite()
    for link in (server.phone_link, server.camera_link):
        assert [visit(link, folder, path) for path in ("/healthz", "/", "/picture.jpg")] == [200, 403, 403]
        assert visit(link, folder) == 303


def test_a_strangers_upload_is_refused_without_being_read(dashboard):
    dashboard.listen().server.invite()
    with connect(dashboard.server.phone_link) as connection:
        connection.request("POST", "/try", headers={"Content-Length": str(10**9)})
        assert connection.getresponse().status == 403


def test_the_link_and_the_certificate_outlast_a_restart(tmp_path):
    with Dashboard(tmp_path) as first:
        first.listen().server.invite()
        port, links = urlsplit(first.server.url).port, (first.server.phone_link, first.server.camera_link)
        certificate = (tmp_path / "phones" / "certificate.pem").read_bytes()
    with Dashboard(tmp_path, port=port) as second:
        assert urlsplit(second.listen().server.phone_link).path == urlsplit(links[0]).path
        assert visit(second.server.camera_link, tmp_path) == 303
        assert (tmp_path / "phones" / "certificate.pem").read_bytes() == certificate


def test_shutting_phones_out_lasts_and_voids_their_link(tmp_path):
    with Dashboard(tmp_path) as first:
        guest = first.guest()
        first.post("/phones/dismiss")
        first.server.invite()
        assert guest.get("/").status_code == 403
        first.server.dismiss_phones()
    with Dashboard(tmp_path) as second:
        assert second.listen().server.phone_link is None


def test_without_a_network_an_invitation_is_refused_and_the_game_still_starts(tmp_path):
    with Dashboard(tmp_path) as first:
        first.listen().server.invite()
    with Dashboard(tmp_path) as second:
        second.server.addresses = list
        assert visit(second.listen().server.url) == 200
        with pytest.raises(BadInput, match=r"web\.no-network"):
            second.server.invite()


def test_unfinished_handshakes_hold_up_nobody(dashboard):
    server = dashboard.listen().server
    server.invite()
    place = urlsplit(server.camera_link)
    with ExitStack() as stack:
        for number in range(3 * THREADS):
            silent = stack.enter_context(socket.create_connection((place.hostname, place.port)))
            silent.sendall(b"\x16\x03\x01\x02\x00\x01" * (number % 2))  # nothing, or the start of a greeting
        assert visit(server.camera_link, dashboard.service.data_dir, "/healthz") == 200


def test_uploads_that_fall_silent_give_their_threads_back(dashboard, monkeypatch):
    monkeypatch.setattr(listener, "UPLOAD_SILENCE_SECONDS", 0.1)
    url = dashboard.listen().server.url
    with ExitStack() as stack:
        uploads = [stack.enter_context(connect(url)) for _ in range(THREADS + 1)]
        for upload in uploads:
            upload.request("POST", "/camera/frame", b"half", {"Content-Length": "1000"})
        assert {upload.getresponse().status for upload in uploads} == {400}


def test_a_connection_that_has_sent_a_large_file_shows_the_game_as_it_is_now(dashboard):
    with connect(dashboard.begin("F").listen().server.url) as connection:
        boundary, body = encode_multipart({"photo": FileStorage(io.BytesIO(bytes(3_000_000)), "photo.jpg")})
        connection.request("POST", "/challenge", body, {"Content-Type": f'multipart/form-data; boundary="{boundary}"'})
        response = connection.getresponse()
        assert (response.status, b"Photo.jpg" in response.read()) == (400, True)
        for turn, cards in (("Bob", "UN"), ("Cy", "ITE")):
            dashboard.play(cards)
            connection.request("GET", "/table/live")
            assert json.load(connection.getresponse())["turn"] == turn


def test_a_header_does_not_change_who_is_asking(dashboard):
    with connect(dashboard.listen().server.url) as connection:
        connection.request("GET", "/phones", headers={"X-Forwarded-For": "192.0.2.7"})
        assert connection.getresponse().status == 200


def test_twelve_open_tabs_leave_every_route_responsive(dashboard):
    url = dashboard.begin("F", "UN").listen().server.url
    with ExitStack() as stack:
        connections = [stack.enter_context(connect(url)) for _ in range(12 * 6)]
        for connection in connections:
            connection.connect()
        assert {status(tab, path) for tab in connections[::6] for path in ("/table/live", "/picture.jpg")} == {200, 204}
        assert {visit(url, path=path) for path in ("/healthz", "/table", "/games", "/api/v1/game")} == {200}


def test_scripts_are_served_as_scripts_whatever_the_system_says(tmp_path):
    mimetypes.add_type("text/plain", ".js")
    with Dashboard(tmp_path) as dashboard:
        assert dashboard.client.get("/static/js/page.js", buffered=True).mimetype == "text/javascript"


@pytest.mark.parametrize(
    ("real", "others"),
    [
        (("192.168.1.20", "wlp3s0"), [("10.8.0.2", "tun0"), ("172.17.0.1", "docker0"), ("192.168.122.1", "virbr0")]),
        (("10.0.0.7", "en0"), [("100.101.3.4", "utun4"), ("192.168.64.1", "bridge100"), ("127.0.0.1", "lo0")]),
        (
            ("172.20.10.2", "Intel(R) Wi-Fi 6 AX201 160MHz"),
            [
                ("192.168.56.1", "VirtualBox Host-Only Ethernet Adapter"),
                ("192.168.137.1", "Microsoft Wi-Fi Direct Virtual Adapter"),
                ("10.5.0.2", "NordLynx Tunnel"),
                ("169.254.3.9", "Realtek PCIe GbE Family Controller"),
            ],
        ),
        (("10.1.1.4", "eth0"), [("192.168.200.2", "office", 32)]),
    ],
)
def test_the_real_network_comes_before_vpns_and_virtual_ones(real, others):
    assert likeliest_first(Address(*adapter) for adapter in (*others, real))[0].ip == real[0]


def test_a_certificate_is_made_again_for_a_new_address_or_when_damaged(tmp_path):
    path = tmp_path / "certificate.pem"
    first = certificate_for("192.168.1.20", path).read_bytes()
    assert certificate_for("192.168.1.21", path).read_bytes() != first
    path.write_bytes(first[:300])
    ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate_for("192.168.1.20", path))
