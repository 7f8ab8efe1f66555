"""The name of every topic."""

import re
from urllib.parse import quote, unquote

ONLINE, OFFLINE = "online", "offline"


class Topics:
    def __init__(self, prefix: str, discovery_prefix: str, panel: str) -> None:
        self.node = f"debounced-{identifier(panel)}"
        self._discovery_prefix = discovery_prefix
        self._own = f"{prefix}/{_level(panel)}"
        self.availability = f"{self._own}/status"
        # They match the commands, and all that an earlier run may have left retained about a button.
        self.patterns = [self.discovery("+", "+"), f"{self._own}/+/+", f"{self._own}/+/state/+"]

    def of_button(self, button: str, leaf: str) -> str:
        return f"{self._own}/{_level(button)}/{leaf}"

    def state(self, button: str, action: str) -> str:
        return self.of_button(button, f"state/{_level(action)}")

    def command(self, button: str) -> str:
        return self.of_button(button, "set")

    def commanded_button(self, topic: str) -> str | None:
        match = re.fullmatch(f"{re.escape(self._own)}/([^/]+)/set", topic)
        return unquote(match[1]) if match else None

    def discovery(self, component: str, entity: str) -> str:
        return f"{self._discovery_prefix}/{component}/{self.node}/{entity}/config"


def identifier(*names: str) -> str:
    """Home Assistant takes only letters, digits, _ and -. Different names give different identifiers."""
    return "-".join(re.sub("[^A-Za-z0-9]", lambda match: f"_{ord(match[0]):x}_", name) for name in names)


def _level(name: str) -> str:
    return quote(name, safe="")
