"""The panels in examples/, by what their commands do or the desktop gets."""

import getpass
import signal

import pytest

from support.examples import environment, example, lines
from support.libinput_record import EV_KEY, EV_REL, Device, keys, record
from support.program import debounced, replay, summary, write
from support.wait import wait_for

KEY_1, KEY_5, KEY_ENTER, KEY_F1, KEY_F2 = 2, 6, 28, 59, 60


def reader(*scans):
    """Each scan is a millisecond and a card's digits."""
    device = keys("USB RFID Reader")
    for start, card in scans:
        for index, key in enumerate([*(KEY_1 + "1234567890".index(digit) for digit in card), KEY_ENTER]):
            device.press(key, start + 2 * index, held=1)
    return device


def play_cards(daemon, folder, *scans):
    cards = write(folder / "cards", "1001234 Road songs\n0010234 Lullabies")
    env = environment(daemon, mpc=f'echo "$*" >>{folder}/calls')
    config = example("jukebox.yaml").replace("/etc/debounced/cards", str(cards))
    daemon.start(config, "--input", record(folder, reader(*scans)), env=env)
    return daemon.subscribe_from_start()


def test_a_card_that_lies_on_the_reader_plays_once_and_the_next_card_plays_at_once(daemon, folder):
    resting = [(ms, "1001234") for ms in (10, 310, 610)]
    play_cards(daemon, folder, *resting, (700, "0010234"))
    played = [f"-q {call}" for name in ("Road songs", "Lullabies") for call in ("clear", f"load {name}", "play")]
    assert lines(folder / "calls", 6) == played


def test_the_stop_card_stops_the_music(daemon, folder):
    play_cards(daemon, folder, (10, "0009999999"))
    assert lines(folder / "calls", 1) == ["stop"]


def test_an_unknown_card_leaves_the_music_on_and_its_number_out_of_the_log(daemon, folder):
    client = play_cards(daemon, folder, (10, "00010234"))
    assert client.event("finished", button="play")["outcome"] == "failed"
    daemon.wait_for_log("unknown card")
    assert not (folder / "calls").exists()
    assert "10234" not in daemon.log()


def coins(folder):
    return example("coins.yaml").replace("/var/lib/debounced", str(folder))


def credit(folder):
    return sum(map(int, lines(folder / "ledger", 1)))


def test_no_coin_is_lost_during_a_game_or_a_slow_write_and_each_game_costs_two(daemon, folder):
    games, over = folder / "games", folder / "over"
    write(folder / "ledger", "2\n")
    game = f"echo >>{games}; until [ -e {over} ]; do sleep 0.02; done"
    env = environment(daemon, sync=f"[ -e {over} ] || sleep 600", **{"play-game": game})
    panel = keys("Arcade panel").press(KEY_1, 10, 600).press(KEY_5, *range(100, 900, 40), held=20)
    daemon.start(coins(folder), "--input", record(folder, panel), env=env)
    client = daemon.subscribe_from_start()
    assert summary(client.verdicts(2, button="start")) == [("start", "accepted"), ("start", "busy")]
    wait_for(lambda: credit(folder) == 2 + 20, "every coin to reach the ledger")
    over.touch()
    assert client.event("finished", button="start")["outcome"] == "ok"
    assert (credit(folder), len(lines(games, 1))) == (20, 1)


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGKILL])
def test_no_coin_is_lost_when_a_restart_cuts_a_game_and_a_slow_write_short(daemon, folder, sent):
    games = folder / "games"
    env = environment(daemon, sync="sleep 600", **{"play-game": f"echo >>{games}; sleep 600"})
    client = daemon.start(coins(folder), env=env)
    assert {client.trigger("coin") for _ in range(12)} == {"accepted"}
    lines(folder / "ledger", 12)
    client.trigger("start")
    lines(games, 1)
    daemon.stop(sent)
    assert daemon.start(coins(folder), env=env).trigger("start") == "accepted"
    lines(games, 2)
    assert credit(folder) == 12


def test_start_spends_only_the_credit_that_there_is_and_a_restart_keeps_the_rest(daemon, folder):
    env = environment(daemon, **{"play-game": f"echo >>{folder}/games"})
    config = "defaults: {cooldown: 0}\n" + coins(folder)

    def outcomes(*presses):
        client = daemon.start(config, env=env)
        client.ok("subscribe")
        ends = [client.trigger(button) and client.event("finished", button=button) for button in presses]
        daemon.stop()
        return [end["outcome"] for end in ends if end["button"] == "start"]

    assert outcomes("start", "coin", "start", "coin", "coin", "start", "start") == ["failed", "failed", "ok", "failed"]
    assert outcomes("coin", "start", "start") == ["ok", "failed"]
    assert len(lines(folder / "games", 2)) == 2


def test_a_slow_relay_ends_up_as_the_flicked_switch_is(daemon, folder):
    calls = folder / "calls"
    env = environment(daemon, relay=f'[ -e {calls} ] || sleep 0.5; echo "$*" >>{calls}')
    # The last frame keeps the recording from ending, which would unplug the panel.
    panel = keys("Panel Encoder").press(KEY_F1, 100, 220).send(340, (EV_KEY, KEY_F1, 1)).send(60_000)
    daemon.start(example("workshop.yaml"), "--input", record(folder, panel), env=env)
    assert lines(calls, 2) == ["extractor off", "extractor on"]


def test_the_tank_is_drained_by_a_deliberate_second_press(daemon, folder):
    calls = folder / "calls"
    env = environment(daemon, relay=f'echo "$*" >>{calls}')
    panel = keys("Panel Encoder").press(KEY_F2, 10, 750)
    daemon.start(example("workshop.yaml"), "--input", record(folder, panel), env=env)
    assert lines(calls, 2) == ["extractor off", "drain pulse"]


def test_neither_a_mash_nor_a_late_second_press_drains_the_tank(folder):
    panel = keys("Panel Encoder").press(KEY_F2, *range(100, 1600, 150), 9000)
    verdicts = replay(folder, example("workshop.yaml"), record(folder, panel))
    assert summary(verdicts)[1:] == [("drain-tank", "unconfirmed")] * 11


def test_the_museums_newest_video_ends_the_last_and_takes_its_lamp(daemon, folder):
    log = folder / "log-of-mpv"
    env = environment(daemon, mpv=f"trap 'echo stop $2 >>{log}; exit' TERM; echo play $2 >>{log}; sleep 600 & wait")
    client = daemon.start(example("museum.yaml").replace("user: museum", f"user: {getpass.getuser()}"), env=env)
    assert client.trigger("whales") == "accepted"
    lines(log, 1)
    assert [client.trigger("bees"), client.trigger("bees")] == ["accepted", "cooldown"]
    assert lines(log, 3) == ["play Videos/whales.mp4", "stop Videos/whales.mp4", "play Videos/bees.mp4"]
    daemon.stop(signal.SIGKILL)


def test_three_counters_print_one_after_the_other_and_a_double_press_prints_once(daemon, folder):
    log = folder / "paper"
    env = environment(daemon, **{"ticket-print": f"echo $1 >>{log}; sleep 0.2; echo cut >>{log}"})
    panel = keys("Panel").press(KEY_F2, 10, 160).press(KEY_F1, 20).press(KEY_F2 + 1, 30)
    daemon.start(example("queue.yaml"), "--input", record(folder, panel), env=env)
    assert lines(log, 6) == ["bank", "cut", "post", "cut", "parcels", "cut"]
    assert daemon.connect().button("bank")["counts"]["accepted"] == 1


def test_the_door_opens_for_its_code_and_not_after_five_wrong_ones(folder):
    pad, codes = keys("USB Keypad"), ["4711", *["1234"] * 5, "4711", "4711"]
    for start, code in zip([0, *range(70_000, 100_000, 5000), 131_000], codes, strict=True):
        for index, key in enumerate([*(KEY_1 + int(digit) - 1 for digit in code), KEY_ENTER]):
            pad.press(key, start + 100 + 300 * index)
    expected = [("open", "accepted"), *[("wrong", "accepted")] * 5, ("open", "limit"), ("open", "accepted")]
    assert summary(replay(folder, example("door.yaml"), record(folder, pad))) == expected


def test_each_note_is_one_value_even_while_the_last_is_being_booked(daemon, folder):
    env = environment(daemon, **{"add-credit": f"sleep 1; echo $1 >>{folder}/credit"})
    acceptor = keys("Acceptor").press(KEY_5, *range(100, 600, 100), 1100, 1200, held=50).press(KEY_5, 800, held=2)
    daemon.start(example("bills.yaml"), "--input", record(folder, acceptor), env=env)
    assert lines(folder / "credit", 2) == ["5", "2"]


def test_worn_switches_count_once_and_fast_fingers_twice(folder):
    left, wheel = 0x110, 8
    keyboard, mouse = keys("Keyboard"), Device("Mouse", {EV_KEY: [left], EV_REL: [0, 1, wheel]}, "/dev/input/event1")
    for device, key in (keyboard, KEY_1), (mouse, left):
        device.press(key, 100, 260).press(key, 175, held=5)
    for ms, step in (1000, 1), (1030, -1), (1060, 1):
        mouse.send(ms, (EV_REL, wheel, step))
    for device, code in (keyboard, "0001 0002"), (mouse, "0001 0110"):
        config, clone = write(folder / "worn.yaml", example("worn.yaml")), folder / "clone.evemu"
        debounced("replay", "--config", config, "--output", clone, record(folder, device))
        got = [" ".join(line.split()[2:5]) for line in clone.read_text().splitlines() if line.startswith("E:")]
        assert got.count(f"{code} 0001") == 2
    assert [event for event in got if event.startswith("0002 0008")] == ["0002 0008 0001"] * 2
