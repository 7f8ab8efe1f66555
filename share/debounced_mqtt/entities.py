"""Buttons as Home Assistant's entities: what announces each, and its state."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field

from .options import Options
from .panel import Button, Panel
from .topics import Topics, identifier

ON, OFF = "on", "off"
# Home Assistant's word for a state that is not known.
UNKNOWN = "None"
ON_OFF: dict[str, object] = {"payload_on": ON, "payload_off": OFF}


@dataclass(frozen=True)
class Entity:
    component: str
    # After the button's name, these tell it from the button's other entities.
    words: tuple[str, ...]
    name: str
    topic: str
    state: str | None
    settings: dict[str, object] = field(default_factory=dict)


def retained_messages(panel: Panel, topics: Topics, options: Options) -> dict[str, str]:
    """Each topic's payload. A state comes before its announcement, so that no entity starts with an old one."""
    device = {"identifiers": [topics.node], "name": options.name, "model": "debounced", "sw_version": panel.version}
    messages = {}
    for button in panel.buttons.values():
        for entity in _entities(button, panel.reasons.get(button.name), topics, options.control):
            if entity.state is not None:
                messages[entity.topic] = entity.state
            own_id = identifier(button.name, *entity.words)
            announcement = {
                "name": entity.name,
                "unique_id": f"{topics.node}-{own_id}",
                "state_topic": entity.topic,
                "availability_topic": topics.availability,
                "device": device,
                "origin": {"name": "debounced-mqtt"},
            }
            messages[topics.discovery(entity.component, own_id)] = json.dumps(announcement | entity.settings)
        # An entity's state changes whenever the bridge comes back, and a device trigger fires only on a press.
        for action in button.presses:
            trigger = {
                "automation_type": "trigger",
                "topic": topics.of_button(button.name, "action"),
                "type": action,
                "subtype": button.name,
                "payload": action,
                "value_template": "{{ value_json.event_type }}",
                "device": device,
            }
            messages[topics.discovery("device_automation", identifier(button.name, action))] = json.dumps(trigger)
    return messages


def _entities(button: Button, reason: str | None, topics: Topics, has_control: bool) -> Iterator[Entity]:
    name = button.name

    def about(word: str, component: str, state: str, settings: dict[str, object]) -> Entity:
        return Entity(component, (word,), f"{name} {word}", topics.of_button(name, word), state, settings)

    if button.presses:
        settings: dict[str, object] = {"device_class": "button", "event_types": button.presses}
        yield Entity("event", ("action",), name, topics.of_button(name, "action"), None, settings)
    for action, state in button.switches.items():
        label = name if action == "change" else f"{name} {action}"
        yield Entity("binary_sensor", ("state", action), label, topics.state(name, action), state or UNKNOWN, ON_OFF)
    yield about("ready", "sensor", reason or "ready", {})
    problem = ON_OFF | {"device_class": "problem", "entity_category": "diagnostic"}
    yield about("stuck", "binary_sensor", ON if button.is_stuck else OFF, problem)
    if has_control:
        switch = ON_OFF | {"command_topic": topics.command(name)}
        yield about("enabled", "switch", OFF if reason == "disabled" else ON, switch)
