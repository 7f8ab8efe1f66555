"""The command line, and the files that it names."""

import argparse
import os
import socket
import ssl
from dataclasses import dataclass, field
from pathlib import Path

# Far below MQTT's own limit, so that a topic made of several of them fits too.
LONGEST_TEXT = 1024


@dataclass(frozen=True)
class Options:
    socket: str
    host: str
    port: int
    username: str | None
    password: str | None = field(repr=False)
    tls: ssl.SSLContext | None
    name: str
    topic: str
    discovery_topic: str
    control: bool


def parse_options() -> Options:
    """Exits with status 2 if an option, or a file that it names, is wrong."""
    parser = _parser()
    given = parser.parse_args()
    try:
        password = _read_password(given.password_file) if given.password_file else None
    except (OSError, ValueError) as error:
        parser.error(f"cannot use the password in {given.password_file}: {error}")
    if password and not given.username:
        parser.error("a password needs --username")
    if given.key and not given.cert:
        parser.error("--key needs --cert")
    tls = None
    if given.tls or given.cafile or given.cert:
        try:
            tls = ssl.create_default_context(cafile=given.cafile)
            # Python 3.13 sets this, and then refuses an authority without key usage, as mosquitto's recipe makes it.
            tls.verify_flags &= ~ssl.VERIFY_X509_STRICT
            if given.cert:
                tls.load_cert_chain(given.cert, given.key, password="")
        except OSError as error:
            parser.error(f"cannot use {', '.join(filter(None, (given.cafile, given.cert, given.key)))}: {error}")
    return Options(
        socket=given.socket,
        host=given.host,
        port=given.port or (8883 if tls else 1883),
        username=given.username,
        password=password,
        tls=tls,
        name=given.name,
        topic=given.topic,
        discovery_topic=given.discovery_topic,
        control=given.control,
    )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="debounced-mqtt",
        description="Publishes debounced's buttons to an MQTT broker, where Home Assistant finds them.",
        # Or "--password secret" would name a file.
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--host", type=_text, default="localhost", help="the broker (default: localhost)")
    add("--port", type=_port, help="its port (default: 1883, or 8883 with TLS)")
    add("--username", type=_text, metavar="NAME", help="the user name at the broker")
    add("--password-file", metavar="FILE", help="a file whose first line is the password")
    add("--tls", action="store_true", help="use TLS, and trust the system's certificate authorities")
    add("--cafile", type=_text, metavar="FILE", help="use TLS, and trust only the authorities in this file")
    add("--cert", type=_text, metavar="FILE", help="use TLS, and show this client certificate")
    add("--key", type=_text, metavar="FILE", help="the key of --cert, if that file does not hold it")
    add("--control", action="store_true", help="let MQTT enable and disable buttons")
    add("--name", type=_text, default=socket.gethostname(), help="this panel's name (default: the host name)")
    add("--topic", type=_topic, default="debounced", help="the start of its topics (default: debounced)")
    discovery = "Home Assistant's discovery prefix (default: homeassistant)"
    add("--discovery-topic", type=_topic, default="homeassistant", metavar="TOPIC", help=discovery)
    path = os.environ.get("DEBOUNCED_SOCKET") or "/run/debounced/socket"
    add("--socket", type=_text, default=path, metavar="PATH", help="the daemon's socket")
    return parser


def _read_password(path: str) -> str | None:
    with Path(path).open(encoding="utf-8") as file:
        password = file.readline(LONGEST_TEXT + 1).removesuffix("\n")
    if len(password) > LONGEST_TEXT:
        raise ValueError(f"it is longer than {LONGEST_TEXT} characters")
    return password or None


def _text(text: str) -> str:
    if not 0 < len(text) <= LONGEST_TEXT or not text.isprintable():
        raise argparse.ArgumentTypeError(f"it takes 1 to {LONGEST_TEXT} printable characters")
    return text


def _port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 65536:
        raise argparse.ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)


def _topic(text: str) -> str:
    if "+" in text or "#" in text or "" in text.split("/"):
        raise argparse.ArgumentTypeError("a topic has no +, no # and no empty level")
    return _text(text)
