"""A video file, a network camera and a webcam for tests to use."""

import os
import ssl
import struct
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import av
import cv2
import numpy as np

from vision.sources.cameras import Camera, backend_of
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


def write_video(path, count=20, rate=10, codec="mpeg4", pixels="yuv420p", picture=numbered, **tags):
    with path.open("wb") as file, av.open(file, "w", format=path.suffix[1:].lower()) as container:
        video = container.add_stream(codec, rate, options={"x265-params": "log-level=none", "qmax": "2"})
        (video.height, video.width), video.pix_fmt = picture(0).shape[:2], pixels
        for name, value in tags.items():
            setattr(video.codec_context, name, value)
        for number in range(count):
            container.mux(video.encode(av.VideoFrame.from_ndarray(picture(number), format="bgr24")))
        container.mux(video.encode())
    return path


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
def network_camera(count=200, then_stall=False, rate=None, certificate=None, picture=numbered, boundary_last=False):
    """Serves Motion JPEG on this computer, as phone apps do, and gives its address."""
    over = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.path.startswith("/video"):
                return self.send_error(401 if self.path.startswith("/locked") else 404)
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            with suppress(OSError):
                for data in map(jpeg, map(picture, range(count))):
                    head = f"Content-Type: image/jpeg\r\nContent-Length: {len(data)}\r\n\r\n"
                    part = head.encode() + data + b"\r\n"
                    self.wfile.write(part + b"--frame\r\n" if boundary_last else b"--frame\r\n" + part)
                    if rate and over.wait(1 / rate):
                        break
            return over.wait(30 * then_stall)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}/video"
        finally:
            over.set()
            server.shutdown()


class FakeDevice:
    """A webcam as OpenCV shows it. `rates` gives the frames a second that it really sends at each width.

    Under Video4Linux (cap_v4l.cpp) `grab` waits for a frame, for as long as the environment says. Under DirectShow
    (cap_dshow.cpp) `grab` only tells whether the camera is plugged in, `retrieve` waits a second at most, and the rate
    that is reported is the one asked for. Waiting moves the device's own clock, and takes no time.
    """

    def __init__(self, name="Table cam", allowed=True, rates=None, picture=numbered):
        self.name, self.allowed, self.rates, self.picture = name, allowed, rates or {}, picture
        self.frozen, self.unplugged, self.stalled, self.torn = False, False, False, 0
        self.settings, self.grabbed, self.decoded, self.opened = {}, 0, 0, False
        self.backend, self.now = None, 0.0

    def clock(self):
        return self.now

    def wait(self, seconds):
        self.now += seconds

    def isOpened(self):
        return self.opened

    def set(self, setting, value):
        self.settings[setting] = value

    def get(self, setting):
        return 30 if setting == cv2.CAP_PROP_FPS else self.settings.get(setting, 0)

    def grab(self):
        if not self.opened or self.unplugged:
            return False
        return self.backend == cv2.CAP_DSHOW or self._next(int(os.getenv("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "10")))

    def retrieve(self):
        if self.backend == cv2.CAP_DSHOW and not self._next(1):
            return False, None
        self.decoded, self.torn = self.decoded + 1, self.torn - 1
        return (False, None) if self.torn >= 0 else (True, self.picture(self.grabbed))

    def read(self):
        return self.retrieve() if self.grab() else (False, None)

    def release(self):
        self.opened = False

    def _next(self, patience):
        self.wait(patience if self.stalled else 1 / self.rates.get(self.settings[cv2.CAP_PROP_FRAME_WIDTH], 30))
        self.grabbed += not (self.frozen or self.stalled)
        return not self.stalled


class RealTimeDevice(FakeDevice):
    def wait(self, seconds):
        super().wait(seconds)
        time.sleep(seconds)


def fake_webcam(devices, choice=None, platform="linux"):
    """A webcam on a computer with these devices, numbered as the list has them at each moment."""

    def cameras():
        return [Camera(device.name, number) for number, device in enumerate(devices)]

    def connect(number, backend):
        device = devices[number]
        device.opened, device.backend = device.allowed and backend == backend_of(platform), backend
        return device

    def stopwatch():
        return sum(device.now for device in devices)

    return Webcam(choice, cameras=cameras, connect=connect, platform=platform, stopwatch=stopwatch)
