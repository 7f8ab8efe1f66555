"""The connection to the broker, through paho-mqtt 1.6 or 2. All is QoS 0, so nothing is stored or sent twice."""

import logging
import socket
import ssl
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, cast

from paho.mqtt import client as mqtt

from .options import Options
from .retry import Retry
from .topics import OFFLINE, Topics

KEEPALIVE_SECONDS = 10
# After this long the kernel gives up on what the network has not carried, and so cannot deliver it late.
UNACKNOWLEDGED_MS = 2000
log = logging.getLogger(__name__)


class Signal(Enum):
    CONNECTED = auto()
    # The reply to `probe`.
    ANSWERED = auto()


@dataclass(frozen=True)
class Publication:
    topic: str
    payload: str
    is_retained: bool = False


class Broker:
    def __init__(self, options: Options, topics: Topics) -> None:
        self.is_connected = False
        self._options = options
        self._topics = topics
        self._retry = Retry(f"the broker at {options.host}:{options.port}", longest_pause=4.0)
        self._client: mqtt.Client | None = None
        self._news: list[Signal | Publication] = []
        self._refusal: str | None = None
        self._is_probing = False

    @property
    def socket(self) -> socket.socket | None:
        return cast(socket.socket | None, self._client.socket()) if self._client else None

    @property
    def wants_to_write(self) -> bool:
        return self._client is not None and self._client.want_write()

    def connect_if_due(self) -> None:
        if self._client or not self._retry.is_due:
            return
        # A new client has nothing queued from the last connection.
        self._client = self._new_client()
        try:
            self._client.connect(self._options.host, self._options.port, KEEPALIVE_SECONDS)
            if connection := self.socket:
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, UNACKNOWLEDGED_MS)
        except (OSError, ValueError) as error:
            self._drop(str(error))

    def exchange(self) -> list[Signal | Publication]:
        """Reads and writes what it can without waiting, and returns what came."""
        if not (client := self._client):
            return []
        try:
            client.loop_read()
            # What TLS has already decrypted does not make the socket readable.
            while isinstance(connection := self.socket, ssl.SSLSocket) and connection.pending():
                client.loop_read()
            client.loop_write()
            client.loop_misc()
            if not self.socket:
                raise ConnectionError("it closed the connection or stopped answering")
        except (OSError, ValueError) as error:
            self._drop(self._refusal or str(error))
        news, self._news = self._news, []
        return news

    def probe(self) -> None:
        """Asks for a sign of life. Leaving a topic that it never joined needs no permission and changes nothing."""
        if self._client and self.is_connected and not self._is_probing:
            self._is_probing = True
            self._client.unsubscribe(self._topics.availability)

    def publish(self, publication: Publication) -> None:
        if not self._client:
            return
        try:
            self._client.publish(publication.topic, publication.payload, retain=publication.is_retained)
        except ValueError as error:
            log.warning("cannot publish to %.80s: %s", publication.topic, error)

    def _new_client(self) -> mqtt.Client:
        # Only paho-mqtt 2 has versions. The callbacks below read just the arguments that both share.
        versions = getattr(mqtt, "CallbackAPIVersion", None)
        version: dict[str, Any] = {"callback_api_version": versions.VERSION2} if versions else {}
        client = mqtt.Client(client_id=self._topics.node, **version)
        client.will_set(self._topics.availability, OFFLINE, retain=True)
        if self._options.username:
            client.username_pw_set(self._options.username, self._options.password)
        if self._options.tls:
            client.tls_set_context(self._options.tls)
        client.on_connect, client.on_message, client.on_unsubscribe = self._greeted, self._heard, self._answered
        return client

    def _greeted(self, client: mqtt.Client, _data: object, _flags: object, result: Any, *_: object) -> None:
        if result != 0:
            self._refusal = mqtt.connack_string(result) if isinstance(result, int) else str(result)
            return
        self.is_connected = True
        self._retry.succeeded()
        self._news.append(Signal.CONNECTED)
        client.subscribe([(pattern, 0) for pattern in self._topics.patterns])

    def _heard(self, _client: mqtt.Client, _data: object, message: mqtt.MQTTMessage) -> None:
        self._news.append(Publication(message.topic, message.payload.decode(errors="replace"), bool(message.retain)))

    def _answered(self, *_: object) -> None:
        self._is_probing = False
        self._news.append(Signal.ANSWERED)

    def _drop(self, problem: str) -> None:
        if connection := self.socket:
            connection.close()
        self._client, self._refusal, self._news = None, None, []
        self.is_connected = self._is_probing = False
        self._retry.failed(problem)
