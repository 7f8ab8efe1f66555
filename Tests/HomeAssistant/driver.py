"""driver.py FOLDER PORT: runs Home Assistant with only its MQTT integration.

It keeps every entity's state in FOLDER/states.json, and calls a service for each line "DOMAIN SERVICE ENTITY" of input.
The line "watch" attaches every device trigger, and each that fires is then appended to FOLDER/fired.
"""

import asyncio
import json
import logging
import sys
from pathlib import Path

from homeassistant import bootstrap, config_entries, core, loader
from homeassistant.components.mqtt import device_trigger
from homeassistant.const import EVENT_STATE_CHANGED
from homeassistant.helpers import device_registry
from homeassistant.setup import async_setup_component


async def start(folder, port):
    (folder / "configuration.yaml").touch()
    hass = core.HomeAssistant(str(folder))
    hass.config.skip_pip = True
    loader.async_setup(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, {})
    await bootstrap.async_load_base_functionality(hass)
    # MQTT wants them only for uploading certificates. Counted as loaded, they open no port and look at no network.
    hass.config.components.update({"http", "file_upload"})
    assert await async_setup_component(hass, "mqtt", {})
    await hass.async_start()
    flow = await hass.config_entries.flow.async_init("mqtt", context={"source": "user"})
    result = await hass.config_entries.flow.async_configure(flow["flow_id"], {"broker": "127.0.0.1", "port": port})
    assert result["type"] == "create_entry", result
    assert result["result"].state is config_entries.ConfigEntryState.LOADED, result
    return hass


async def watch_triggers(hass, path):
    for device in device_registry.async_get(hass).devices:
        for trigger in await device_trigger.async_get_triggers(hass, device):

            async def note(*_, name=f"{trigger['subtype']} {trigger['type']}", **__):
                with path.open("a") as file:
                    print(name, file=file)

            facts = {"trigger_data": {"id": "0", "idx": "0", "alias": None}, "variables": {}, "name": "test"}
            await device_trigger.async_attach_trigger(hass, trigger, note, facts)
    path.touch()


async def main(folder, port):
    hass = await start(folder, port)

    @core.callback
    def save(_event=None):
        states = {state.entity_id: {"state": state.state, **state.attributes} for state in hass.states.async_all()}
        (folder / "states.new").write_text(json.dumps(states))
        (folder / "states.new").replace(folder / "states.json")

    hass.bus.async_listen(EVENT_STATE_CHANGED, save)
    save()
    while line := await asyncio.to_thread(sys.stdin.readline):
        if line == "watch\n":
            await watch_triggers(hass, folder / "fired")
            continue
        domain, service, entity = line.split()
        await hass.services.async_call(domain, service, {"entity_id": entity}, blocking=True)


if __name__ == "__main__":
    logging.basicConfig(level=logging.WARNING)
    asyncio.run(main(Path(sys.argv[1]), int(sys.argv[2])))
