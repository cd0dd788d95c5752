"""How soon the board refuses oversized, deep and over-compressed uploads, and what they cost it in memory."""

import io
import time
import zipfile
from collections.abc import Iterator

from measures.figures import Figure, Setting
from measures.servers import Server, cpu_seconds, megabytes, reset_peak, toolproof_server

MEGABYTE = 1024 * 1024
ROUNDS = 5
_START = (
    b'--b\r\nContent-Disposition: form-data; name="name"\r\n\r\nx\r\n'
    b'--b\r\nContent-Disposition: form-data; name="file"; filename="f"\r\n\r\n'
)
_END = b"\r\n--b--\r\n"


def zipped(byte: bytes, size: int) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive, archive.open("a.json", "w") as member:
        for _ in range(size):
            member.write(byte * MEGABYTE)
    return buffer.getvalue()


def cases() -> dict[str, tuple[list[bytes], bool]]:
    """Each upload's chunks, and whether its length is declared."""
    return {
        "100 MiB, declared": ([b" " * MEGABYTE] * 100, True),
        "100 MiB, chunked": ([b" " * MEGABYTE] * 100, False),
        "1 MiB of [": ([b"[" * MEGABYTE], True),
        "60 MiB of [": ([b"[" * MEGABYTE] * 60, True),
        "zip of 3 MiB of [": ([zipped(b"[", 3)], True),
        "zip of 200 MiB": ([zipped(b" ", 200)], True),
        "zip of 400 MiB": ([zipped(b" ", 400)], True),
    }


def send(server: Server, chunks: list[bytes], declared: bool) -> float:
    body = [_START, *chunks, _END]
    headers = {"content-type": "multipart/form-data; boundary=b"}
    headers |= {"content-length": str(sum(map(len, body)))} if declared else {}
    started = time.perf_counter()
    response = server.client.post("/api/submissions", content=iter(body), headers=headers)
    if response.status_code != 413:
        raise SystemExit(f"Not refused for a limit: {response.status_code} {response.text}")
    return time.perf_counter() - started


def measure(setting: Setting) -> Iterator[Figure]:
    with toolproof_server(setting.suite.path, setting.scratch / "uploads") as server:
        server.settle()
        # The first refusal starts threads and loads modules, which is no cost of its size.
        send(server, [b"[" * 1000], True)
        first = megabytes(server.pid)
        for name, case in cases().items():
            reset_peak(server.pid)
            before = cpu_seconds(server.pid)
            slowest = max(send(server, *case) for _ in range(ROUNDS))
            cpu, peak = (cpu_seconds(server.pid) - before) / ROUNDS, megabytes(server.pid, "VmHWM") - first
            yield Figure(f"Refusing {name}", cpu)
            yield Figure(f"The slowest of {ROUNDS} (wall)", slowest)
            yield Figure("The peak that they add to the server's memory", peak, unit="MB")
        # The allocator keeps what its threads have used once, so only a further round shows a leak.
        warm = megabytes(server.pid)
        for case in cases().values():
            send(server, *case)
        yield Figure("Memory after each once more", megabytes(server.pid), "before", warm, unit="MB")
