"""debounced-mqtt between the real daemon and a real broker. Tests/HomeAssistant has the slow cases."""

import signal

import pytest

from support.examples import needs
from support.faults import stopped
from support.mqtt import BRIDGE, PYTHON, STATUS, Bridge, Mosquitto, click
from support.program import ROOT, buttons, run, write
from support.wait import PATIENCE, wait_for

pytestmark = needs("mosquitto", "mosquitto_pub", "mosquitto_sub")
BELL = "debounced/hall/bell"


@pytest.fixture
def mosquitto(folder):
    return Mosquitto(folder)


@pytest.fixture
def broker(mosquitto):
    with mosquitto.running():
        yield mosquitto


@pytest.fixture
def bridge(daemon, mosquitto):
    return Bridge(daemon, mosquitto)


def test_buttons_are_announced_and_presses_are_published(daemon, broker, bridge):
    odd = 'tür #1/+ "$(x)" \\'
    client = daemon.start(buttons(bell={"actions": {"ring": {"once": True}, "long": {"gesture": "hold"}}}, **{odd: {}}))
    with bridge.online():
        entities = broker.entities()
        kinds = ("event", ""), ("sensor", " ready"), ("binary_sensor", " stuck")
        assert entities.keys() == {(kind, name + word) for name in ("bell", odd) for kind, word in kinds}
        assert len({entity["unique_id"] for entity in entities.values()}) == 6
        assert {entity["availability_topic"] for entity in entities.values()} == {STATUS}
        assert entities["event", "bell"]["event_types"] == ["ring", "long"]
        assert [client.trigger(button) for button in ("bell", "bell", odd)] == ["accepted", "once", "accepted"]
        wait_for(lambda: broker.payloads(entities["event", odd]["state_topic"]), "the last press")
        ring = ['{"event_type":"ring","button":"bell","count":1}']
        assert broker.payloads(f"{BELL}/action") == ring
        assert broker.presses("t%C3%BCr%20%231%2F%2B%20%22%24%28x%29%22%20%5C")
        assert not [topic for topic in broker.retained() if topic.endswith("/action")]


def test_a_button_that_leaves_is_removed_even_if_the_bridge_was_down(daemon, broker, bridge):
    def topics_of(name):
        return [topic for topic in broker.retained() if name in topic]

    client = daemon.start(buttons(bell={}, door={}, lamp={"gesture": "change"}))
    neighbour = {"homeassistant/event/debounced-shed/lamp-action/config": '{"name":"x"}'}
    broker.publish(*next(iter(neighbour.items())), "--retain")
    with bridge.online():
        assert topics_of("door")
        write(daemon.config, buttons(bell={}, lamp={"gesture": "change"}, gate={"enabled": False}))
        client.ok("reload")
        broker.expect({"debounced/hall/gate/ready": "disabled"})
        assert not topics_of("door")
    write(daemon.config, buttons(bell={}))
    client.ok("reload")
    with bridge.online():
        wait_for(lambda: topics_of("lamp") == list(neighbour) and not topics_of("gate"), "the removal")
        assert ("event", "bell") in broker.entities()


def test_a_change_action_is_a_binary_sensor(daemon, folder, broker, bridge):
    state = "debounced/hall/lamp/state/change"
    client = daemon.start(buttons(lamp={"gesture": "change"}), "--input", click(folder, 600))
    daemon.subscribe_from_start().event("accepted", state="on")
    with bridge.online():
        assert broker.retained()[state] == "on"
        assert broker.entities()["binary_sensor", "lamp"]["state_topic"] == state
        assert ("event", "lamp") not in broker.entities()
        write(daemon.config, buttons(lamp={"gesture": "change", "key": "KEY_F14"}))
        client.ok("reload")
        broker.expect({state: "off"})


def test_a_stuck_key_is_a_problem(daemon, folder, broker, bridge):
    config = "devices: {board: {stuck: {after: 600ms}}}\nbuttons: {bell: {key: KEY_F13}, door: {key: KEY_F14}}"
    daemon.start(config, "--input", click(folder, 600))
    with bridge.online():
        broker.expect({f"{BELL}/stuck": "on", "debounced/hall/door/stuck": "off"})
        assert broker.entities()["binary_sensor", "bell stuck"]["device_class"] == "problem"


def test_control_is_off_unless_it_is_asked_for(daemon, broker, bridge):
    client = daemon.start(buttons(bell={}))
    with bridge.online():
        broker.publish(f"{BELL}/set", "off")
        bridge.wait_for_log("without --control")
        assert client.trigger("bell") == "accepted"


def test_the_switch_obeys_only_fresh_and_valid_commands_and_shows_a_busy_button(daemon, broker, bridge):
    client = daemon.start(buttons(bell={"ack": "forever"}))
    client.ok("subscribe", ack=True)
    broker.publish(f"{BELL}/set", "off", "--retain")
    with bridge.online("--control"):
        assert broker.entities()["switch", "bell enabled"]["command_topic"] == f"{BELL}/set"
        broker.publish(f"{BELL}/set", "trigger")
        broker.publish("debounced/hall/nobody/set", "off")
        bridge.wait_for_log("neither on nor off")
        bridge.wait_for_log("no such button")
        assert client.trigger("bell") == "accepted"
        broker.expect({f"{BELL}/set": None, f"{BELL}/ready": "busy", f"{BELL}/enabled": "on"})
        broker.publish(f"{BELL}/set", "OFF")
        broker.expect({f"{BELL}/ready": "disabled", f"{BELL}/enabled": "off"})
        assert client.trigger("bell") == "disabled"
        broker.publish(f"{BELL}/set", "on")
        broker.expect({f"{BELL}/ready": "busy", f"{BELL}/enabled": "on"})


def test_it_outlasts_the_broker_and_the_daemon_and_leaves_its_will(daemon, mosquitto, bridge):
    client = daemon.start(buttons(bell={}))
    with bridge.running() as process:
        with mosquitto.running():
            mosquitto.expect({STATUS: "online"})
        wait_for(lambda: "no connection to the broker" in bridge.log().split("connected to the broker")[1], "the loss")
        client.trigger("bell")
        bridge.wait_for_log("dropping presses")
        with mosquitto.running():
            mosquitto.expect({STATUS: "online"})
            assert ("event", "bell") in mosquitto.entities()
            daemon.stop(signal.SIGKILL)
            mosquitto.expect({STATUS: "offline"})
            assert ("event", "bell") in mosquitto.entities() and not mosquitto.presses()
            client = daemon.start(buttons(bell={}))
            mosquitto.expect({STATUS: "online"})
            client.trigger("bell")
            wait_for(lambda: mosquitto.presses(), "a press")
            process.terminate()
            assert process.wait(PATIENCE) == 0
            mosquitto.expect({STATUS: "offline"})


def test_a_press_just_after_a_restart_of_the_daemon_is_published_once(daemon, broker, bridge):
    config = buttons(bell={"cooldown": 0})
    daemon.start(config).trigger("bell")
    with bridge.online() as process:
        with stopped(process.pid):
            daemon.stop()
            daemon.start(config).trigger("bell")
        wait_for(broker.presses, "the press")
        daemon.stop()
        broker.expect({STATUS: "offline"})
        assert len(broker.presses()) == 1


def test_a_stalled_broker_gets_no_late_press_but_the_newest_state(daemon, broker, bridge):
    client = daemon.start(buttons(bell={}, door={}))
    with bridge.online():
        with broker.stalled():
            client.trigger("bell")
            client.ok("disable", button="bell")
            bridge.wait_for_log("dropping presses")
        broker.expect({f"{BELL}/ready": "disabled"})
        broker.expect_only_a_fresh_press(client)


def test_a_password_comes_from_a_file_and_a_wrong_one_is_reported(daemon, folder, mosquitto, bridge):
    daemon.start(buttons(bell={}))
    run("mosquitto_passwd", "-c", "-b", folder / "users", "panel", "sesame ö")
    (folder / "users").chmod(0o644)
    login = "--username", "panel", "--password-file"
    with mosquitto.running(f"password_file {folder}/users"):
        with bridge.running(*login, write(folder / "wrong", "barley\n")):
            bridge.wait_for_log("ot authori")
        assert "barley" not in bridge.log() and STATUS not in mosquitto.retained()
        with bridge.online(*login, write(folder / "right", "sesame ö\n")):
            assert "sesame" not in bridge.log()


def certificate(folder, name, address):
    cert, key = folder / f"{name}.crt", folder / f"{name}.key"
    options = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name}".split()
    run("openssl", *options, "-addext", f"subjectAltName=IP:{address}", "-out", cert, "-keyout", key)
    key.chmod(0o644)
    return cert, key


@needs("openssl")
def test_tls_checks_the_broker_and_shows_a_client_certificate(daemon, folder, mosquitto, bridge):
    client = daemon.start(buttons(bell={}))
    (cert, key), (own, own_key) = certificate(folder, "broker", "127.0.0.1"), certificate(folder, "own", "127.0.0.2")
    settings = "allow_anonymous true", f"cafile {own}", "require_certificate true"
    with mosquitto.running(*settings, f"certfile {cert}", f"keyfile {key}"):
        with bridge.running("--tls"):
            bridge.wait_for_log("certificate verify failed")
        with bridge.online("--cafile", cert, "--cert", own, "--key", own_key):
            client.trigger("bell")
            wait_for(lambda: mosquitto.presses(), "a press")
    with mosquitto.running(*settings, f"certfile {own}", f"keyfile {own_key}"), bridge.running("--cafile", own):
        bridge.wait_for_log("mismatch")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--port 65536", "1 to 65535"),
        ("--topic a/#", "no #"),
        ("--password secret", "unrecognized"),
        ("--password-file /nonexistent", "cannot use the password in /nonexistent"),
        ("--cafile /dev/null", "cannot use /dev/null"),
        ("--key /dev/null", "--key needs --cert"),
    ],
)
def test_a_wrong_option_is_explained(folder, mosquitto, options, said):
    own = "--socket", folder / "socket", "--host", "127.0.0.1", "--port", mosquitto.port
    assert said in run(PYTHON, BRIDGE, *own, *options.split(), status=2).stderr


def test_the_manual_page_has_every_option():
    options = {word.strip("[],") for word in run(PYTHON, BRIDGE, "--help").stdout.split() if word.startswith("[--")}
    page = (ROOT / "share/debounced-mqtt.1").read_text().replace("\\-", "-").split()
    assert "--control" in options and options <= set(page)
