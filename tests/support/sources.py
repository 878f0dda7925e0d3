"""A video file, a network camera and a webcam for tests to use."""

import struct
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np

from vision.sources.cameras import Camera, Route
from vision.sources.webcam import Webcam

WIDTH, HEIGHT = 96, 64


def numbered(number):
    """A frame whose grey level tells its number, with a white top left corner."""
    image = np.full((HEIGHT, WIDTH, 3), 12 + 11 * (number % 21), np.uint8)
    image[:16, :16] = 255
    return image


def number_of(image):
    return round((float(np.median(image)) - 11) / 11)


def jpeg(image):
    return cv2.imencode(".jpg", image)[1].tobytes()


def write_video(path, count=20, rate=10, codec="mp4v"):
    plain = path.with_name("plain" + path.suffix)
    writer = cv2.VideoWriter(str(plain), cv2.VideoWriter.fourcc(*codec), rate, (WIDTH, HEIGHT))
    for number in range(count):
        writer.write(numbered(number))
    writer.release()
    return plain.replace(path)


def tag_quarter_turn(path):
    """Marks an MP4 as a phone does that was held upright: to be shown turned clockwise."""
    data = bytearray(path.read_bytes())
    struct.pack_into(">9i", data, data.rindex(b"tkhd") + 44, 0, 1 << 16, 0, -(1 << 16), 0, 0, 0, 0, 1 << 30)
    path.write_bytes(data)


def retime(path, runs):
    """Gives an MP4 runs of (number of frames, how many times its own interval each lasts)."""
    data = bytearray(path.read_bytes().replace(b"edts", b"free"))
    table = data.rindex(b"stts") - 4
    (interval,) = struct.unpack_from(">I", data, table + 20)
    for box in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stts"):
        at = data.rindex(box) - 4
        struct.pack_into(">I", data, at, struct.unpack_from(">I", data, at)[0] + 8 * (len(runs) - 1))
    entries = b"".join(struct.pack(">II", count, round(times * interval)) for count, times in runs)
    data[table + 12 : table + 24] = struct.pack(">I", len(runs)) + entries
    path.write_bytes(data)


@contextmanager
def network_camera(count=200, then_stall=False):
    """Serves Motion JPEG on this computer, as phone apps do, and gives its address."""
    over = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.path.startswith("/video"):
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            with suppress(OSError):
                for data in map(jpeg, map(numbered, range(count))):
                    head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(data)}\r\n\r\n"
                    self.wfile.write(head.encode() + data + b"\r\n")
            return over.wait(30 * then_stall)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/video"
        finally:
            over.set()
            server.shutdown()


class FakeDevice:
    """A webcam as OpenCV shows it. `rates` gives the frames a second that it offers at each width."""

    def __init__(self, name="Table cam", backends=(1,), rates=None, picture=numbered):
        self.name, self.backends, self.rates, self.picture = name, backends, rates or {}, picture
        self.frozen, self.unplugged, self.torn = False, False, 0
        self.settings, self.grabbed, self.decoded, self.opened = {}, 0, 0, False

    def isOpened(self):
        return self.opened

    def set(self, setting, value):
        self.settings[setting] = value

    def get(self, setting):
        if setting == cv2.CAP_PROP_FPS:
            return self.rates.get(self.settings[cv2.CAP_PROP_FRAME_WIDTH], 30)
        return self.settings.get(setting, 0)

    def grab(self):
        self.grabbed += not self.frozen
        return self.opened and not self.unplugged

    def retrieve(self):
        self.decoded, self.torn = self.decoded + 1, self.torn - 1
        return (False, None) if self.torn >= 0 else (True, self.picture(self.grabbed))

    def read(self):
        return self.retrieve() if self.grab() else (False, None)

    def release(self):
        self.opened = False


def fake_webcam(devices, choice=None, platform="linux"):
    """A webcam on a computer with these devices, numbered as the list has them at each moment."""

    def cameras():
        return [Camera(device.name, (Route(k, 1), Route(k, 2))) for k, device in enumerate(devices)]

    def connect(index, backend):
        devices[index].opened = backend in devices[index].backends
        return devices[index]

    return Webcam(choice, cameras=cameras, connect=connect, platform=platform)
