"""The installed MQTT bridge, run by systemd in its sandbox."""

from pathlib import Path

from support.examples import needs
from support.mqtt import STATUS, Mosquitto
from support.program import buttons, run, write
from support.wait import SLOW, wait_for

UNIT = "debounced-mqtt.service"
OPTIONS, PASSWORD = Path("/etc/debounced/mqtt.conf"), Path("/etc/debounced/mqtt-password")


@needs("mosquitto", "mosquitto_pub", "mosquitto_sub")
def test_it_works_with_no_password_and_with_one_that_only_root_can_read(service_with, folder):
    def press_and_disable(options):
        write(OPTIONS, f"OPTIONS=--host localhost --port {broker.port} --name hall --control {options}\n")
        client.ok("enable", button="bell")
        run("systemctl", "start", UNIT)
        try:
            wait_for(lambda: "online" in broker.payloads(STATUS), "Python to start", SLOW)
            wait_for(lambda: client.trigger("bell") and broker.presses(), "a press")
            broker.publish("debounced/hall/bell/set", "off")
            broker.expect({"debounced/hall/bell/ready": "disabled"})
        finally:
            run("systemctl", "stop", UNIT)
            print(run("journalctl", "--no-pager", "-u", UNIT).stdout)
        broker.expect({STATUS: "offline"})

    broker = Mosquitto(folder)
    run("mosquitto_passwd", "-c", "-b", folder / "users", "panel", "sesame")
    (folder / "users").chmod(0o644)
    with service_with(buttons(bell={})) as client:
        with broker.running():
            press_and_disable("")
        write(PASSWORD, "sesame\n").chmod(0o600)
        with broker.running(f"password_file {folder}/users"):
            press_and_disable("--username panel")
    OPTIONS.unlink()
    PASSWORD.unlink()
