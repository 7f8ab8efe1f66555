"""The loop that joins the daemon to the broker."""

import json
import logging
import select
import time
from typing import NoReturn

from debounced_client import Message

from .broker import Broker, Publication, Signal
from .daemon import Daemon
from .entities import OFF, ON, retained_messages
from .options import Options
from .outbox import FRESH_SECONDS, Outbox
from .panel import Panel
from .topics import OFFLINE, ONLINE, Topics

EVENTS = ["accepted", "state", "stuck", "device", "scene", "reload"]
RECHECK_SECONDS = 1.0
RECONNECTING_TICK_SECONDS = 0.25
log = logging.getLogger(__name__)


class Bridge:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._topics = Topics(options.topic, options.discovery_topic, options.name)
        self._daemon = Daemon(options.socket)
        self._broker = Broker(options, self._topics)
        self._outbox = Outbox(self._broker)
        self._panel = Panel()
        self._next_recheck = 0.0
        # The daemon's run, and the last of its events that needs no resending. It is None before the first connection.
        self._heard: tuple[str, int] | None = None

    def run(self) -> NoReturn:
        while True:
            self._broker.connect_if_due()
            if self._daemon.connect_if_due():
                # What came before the bridge's own start may have been published already.
                self._ask_for_buttons(**({"since": 0} if self._heard else {}))
            self._recheck_reasons_if_due()
            if self._panel.is_known and not self._daemon.socket:
                self._panel = Panel()
                self._broker.probe()
            if self._wait():
                for message in self._daemon.receive():
                    self._hear_daemon(message)
            for news in self._broker.exchange():
                self._hear_broker(news)
            self._outbox.drop_old_presses()

    def _wait(self) -> bool:
        """True if the daemon has sent something."""
        daemon, broker = self._daemon.socket, self._broker.socket
        writers = [broker] if broker and self._broker.wants_to_write else []
        seconds = RECHECK_SECONDS if daemon and broker else RECONNECTING_TICK_SECONDS
        return daemon in select.select([each for each in (daemon, broker) if each], writers, [], seconds)[0]

    def _ask_for_buttons(self, **catch_up: int) -> None:
        self._daemon.request("subscribe", events=EVENTS, **catch_up)
        self._daemon.request("status")

    def _recheck_reasons_if_due(self) -> None:
        if time.monotonic() < self._next_recheck:
            return
        self._next_recheck = time.monotonic() + RECHECK_SECONDS
        if self._panel.may_change_silently and not self._daemon.awaits("subscribe"):
            self._daemon.request("subscribe", events=EVENTS)

    def _hear_daemon(self, message: Message) -> None:
        if not self._is_news(message):
            return
        self._panel.take(message)
        match message.get("event"):
            case "accepted":
                self._outbox.add_press(message["t_ms"] / 1000, self._publication(message))
            # Replies that are still to come are newer than this event.
            case "stuck" | "device" | "scene" | "reload" if not self._daemon.awaits("subscribe", "status"):
                self._ask_for_buttons()
        self._broker.probe()

    def _is_news(self, message: Message) -> bool:
        """Of what the daemon resends, only fresh presses that the bridge has not heard of are."""
        instance, last = self._heard or ("", 0)
        if message.get("op") == "subscribe" and message["instance"] != instance:
            self._heard = message["instance"], 0 if self._heard else message["seq"]
        if "event" not in message:
            return True
        self._heard = instance, max(last, message["seq"])
        is_fresh = time.monotonic() - message["t_ms"] / 1000 < FRESH_SECONDS
        return not message.get("resent") or (message["event"] == "accepted" and message["seq"] > last and is_fresh)

    def _publication(self, accepted: Message) -> Publication:
        button, action = accepted["button"], accepted["action"]
        fields = {"event_type": action, "button": button, "count": accepted.get("count")}
        payload = json.dumps(fields, separators=(",", ":"), ensure_ascii=False)
        if "state" in accepted:
            return Publication(self._topics.state(button, action), accepted["state"], is_retained=True)
        return Publication(self._topics.of_button(button, "action"), payload)

    def _hear_broker(self, news: Signal | Publication) -> None:
        match news:
            case Signal.CONNECTED:
                self._outbox.start_connection()
                self._broker.probe()
            case Signal.ANSWERED:
                self._send_all()
            # Left from before, so even a command is only something to clear away.
            case Publication(is_retained=True):
                self._outbox.note_retained(news)
                self._broker.probe()
            case Publication(topic, payload) if payload and (button := self._topics.commanded_button(topic)):
                self._obey(button, payload)

    def _send_all(self) -> None:
        if not self._panel.is_known:
            # Presses wait for a daemon that is about to list its buttons.
            if not self._daemon.socket:
                self._outbox.send_presses()
            self._outbox.retain(self._topics.availability, OFFLINE)
            return
        messages = retained_messages(self._panel, self._topics, self._options) | {self._topics.availability: ONLINE}
        # Home Assistant ignores the press of an entity that is unavailable.
        if not self._outbox.retains(self._topics.availability, ONLINE):
            self._outbox.retain_only(messages)
        self._outbox.send_presses()
        self._outbox.retain_only(messages)

    def _obey(self, button: str, payload: str) -> None:
        op = {ON: "enable", OFF: "disable"}.get(payload.lower())
        if not self._options.control:
            log.warning("ignored a command for %.80r: the bridge runs without --control", button)
        elif not op:
            log.warning("ignored a command for %.80r: it is neither on nor off", button)
        elif button not in self._panel.buttons:
            log.warning("ignored a command for %.80r: the daemon is down or has no such button", button)
        else:
            self._daemon.request(op, button=button)
