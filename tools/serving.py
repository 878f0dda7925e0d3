"""Runs the real `companion serve` in another process, for the benchmarks and the tests."""

import http.client
import json
import re
import subprocess
import sys
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlencode

from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

PATIENCE = 120  # seconds


class Served:
    def __init__(self, data_dir: Path, *arguments: object) -> None:
        command = ["serve", "--no-browser", "--port", 0, "--data-dir", data_dir, *arguments]
        self.process = subprocess.Popen(
            [sys.executable, "-m", "companion", *map(str, command)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self.printed = ""
        self._port: int | None = None

    def wait_until_ready(self) -> None:
        """Raises ConnectionError if the server ends first."""
        assert self.process.stdout
        while self._port is None:
            line = self.process.stdout.readline()
            if not line:
                raise ConnectionError(self.printed)
            self.printed += line
            if address := re.search(r"http://127\.0\.0\.1:(\d+)/", line):
                self._port = int(address[1])

    def request(
        self, path: str, form: Mapping[str, object] | bytes | None = None, request: str = ""
    ) -> tuple[int, bytes]:
        """A GET, or with a form a POST. Raises ConnectionError if no whole answer comes."""
        headers = {"X-Request-Id": request}
        if isinstance(form, Mapping):
            form = urlencode(form, doseq=True).encode()
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        return self._send(path, form, headers)

    def upload(self, path: str, field: str, content: bytes) -> tuple[int, bytes]:
        boundary, body = encode_multipart({field: FileStorage(BytesIO(content), "upload")})
        return self._send(path, body, {"Content-Type": f'multipart/form-data; boundary="{boundary}"'})

    def _send(self, path: str, body: bytes | None, headers: dict[str, str]) -> tuple[int, bytes]:
        self.wait_until_ready()
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE)
        try:
            connection.request("GET" if body is None else "POST", path, body, {"X-Fetched": "1"} | headers)
            answer = connection.getresponse()
            return answer.status, answer.read()
        except http.client.HTTPException as error:
            raise ConnectionError(path) from error
        finally:
            connection.close()

    def report(self) -> dict[str, Any] | None:
        status, body = self.request("/api/v1/game")
        return json.loads(body) if status != http.client.NOT_FOUND else None

    def kill(self) -> None:
        """As a crash would: the server gets no chance to tidy up."""
        self.process.kill()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        self.process.__exit__(None, None, None)
