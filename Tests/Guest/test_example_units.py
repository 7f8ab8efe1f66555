"""The bridges in examples/, installed as the recipes say and run by systemd beside the service."""

import shutil
import socket
from contextlib import contextmanager
from pathlib import Path

from support.examples import EXAMPLES, needs, wait_for_port
from support.program import buttons, run
from support.wait import PATIENCE

HANDSHAKE = (
    b"GET / HTTP/1.1\r\nHost: 127.0.0.1:8080\r\nOrigin: http://127.0.0.1:8080\r\nConnection: Upgrade\r\n"
    b"Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


@contextmanager
def started(unit):
    name = (EXAMPLES / unit).name
    Path("/run/systemd/system", name).write_text((EXAMPLES / unit).read_text().replace("--user kiosk", "--user root"))
    run("systemctl", "start", name)
    try:
        yield
    finally:
        run("systemctl", "stop", name)
        print(run("journalctl", "--no-pager", "-u", name).stdout)


def receive_until(connection, wanted):
    received = b""
    while wanted not in received:
        assert (more := connection.recv(4096)), received
        received += more


@needs("websocketd")
def test_the_web_bridge_reaches_the_daemon(service_with):
    shutil.copytree(EXAMPLES / "web", "/usr/local/share/debounced-web")
    with service_with(buttons(bell={})), started("web/debounced-web.service"):
        wait_for_port(8080)
        with socket.create_connection(("127.0.0.1", 8080), PATIENCE) as page:
            page.sendall(HANDSHAKE)
            receive_until(page, b"\r\n\r\n")
            request = b'{"op":"subscribe"}'
            # One text frame, masked with zeros.
            page.sendall(bytes([0x81, 0x80 | len(request), 0, 0, 0, 0]) + request)
            receive_until(page, b'"button":"bell"')
