"""One kept HTTP connection. http.client spends longer on an answer's headers than refdex does on a rare name."""

import json
import socket
import time
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode


def url(endpoint: str, **parameters: object) -> str:
    return f"/api/v1/{endpoint}?{urlencode(parameters)}"


@dataclass
class Answer:
    status: int
    body: bytes
    milliseconds: float


class Client:
    """It sends neither If-None-Match nor Accept-Encoding."""

    def __init__(self, address: str) -> None:
        self.address = address
        host, port = address.split(":")
        self.socket = socket.create_connection((host, int(port)))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.buffer = memoryview(bytearray(1 << 20))

    def receive(self) -> memoryview:
        if not (size := self.socket.recv_into(self.buffer)):
            raise SystemExit("refdex closed the connection")
        return self.buffer[:size]

    def send(self, target: str, content: bytes = b"") -> Answer:
        method = "POST" if content else "GET"
        request = f"{method} {target} HTTP/1.1\r\nHost: {self.address}\r\nContent-Length: {len(content)}\r\n\r\n"
        start = time.perf_counter()
        self.socket.sendall(request.encode() + content)
        data = bytearray(self.receive())
        while (end := data.find(b"\r\n\r\n")) < 0:
            data += self.receive()
        _, has_length, rest = data[:end].partition(b"\r\nContent-Length: ")
        place = end + len(b"\r\n\r\n")
        parts = []
        if has_length:
            parts.append(slice(place, place + int(rest.partition(b"\r")[0])))
            while len(data) < parts[0].stop:
                data += self.receive()
        while not has_length and not (parts and parts[-1].start == parts[-1].stop):
            while (end := data.find(b"\r\n", place)) < 0:
                data += self.receive()
            parts.append(slice(end + 2, end + 2 + int(data[place:end], 16)))
            place = parts[-1].stop + 2
            while len(data) < place:
                data += self.receive()
        milliseconds = (time.perf_counter() - start) * 1000
        return Answer(int(data[9:12]), b"".join(data[part] for part in parts), milliseconds)

    def get(self, endpoint: str, **parameters: object) -> Answer:
        answer = self.send(url(endpoint, **parameters))
        if answer.status != 200:
            raise SystemExit(f"{url(endpoint, **parameters)}: {answer.body.decode()}")
        return answer

    def json(self, endpoint: str, **parameters: object) -> Any:
        return json.loads(self.get(endpoint, **parameters).body)
