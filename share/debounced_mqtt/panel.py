"""What the daemon has said about its buttons."""

from dataclasses import dataclass, field

from debounced_client import Message


@dataclass
class Button:
    name: str
    is_stuck: bool
    # Its actions, but for those with `gesture: change`.
    presses: list[str] = field(default_factory=list)
    # Each `change` action's last state, if it has had one.
    switches: dict[str, str | None] = field(default_factory=dict)


class Panel:
    def __init__(self) -> None:
        # False until the daemon that runs now has listed its buttons.
        self.is_known = False
        self.version = ""
        self.buttons: dict[str, Button] = {}
        # Why each button is not ready. Never from `status`, whose reasons would show when a secret is being typed.
        self.reasons: dict[str, str | None] = {}

    @property
    def may_change_silently(self) -> bool:
        """No event tells when one reason gives way to another, unless one of them is `disabled`."""
        return any(reason not in (None, "disabled") for reason in self.reasons.values())

    def take(self, message: Message) -> None:
        match message:
            case {"op": "status"}:
                self.buttons = {entry["button"]: _button(entry) for entry in message["buttons"]}
                self.version, self.is_known = message["version"], True
            case {"op": "subscribe"}:
                self.reasons = {entry["button"]: entry.get("reason") for entry in message["buttons"]}
            case {"event": "state"}:
                self.reasons[message["button"]] = message.get("reason")
            case {"event": "accepted", "button": name, "action": action, "state": state} if name in self.buttons:
                self.buttons[name].switches[action] = state


def _button(entry: Message) -> Button:
    button = Button(entry["button"], is_stuck=bool(entry.get("stuck")))
    for action in entry["actions"]:
        if action.get("gesture") == "change":
            button.switches[action["action"]] = action.get("state")
        else:
            button.presses.append(action["action"])
    return button
