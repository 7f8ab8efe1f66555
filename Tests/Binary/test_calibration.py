"""Calibration matrices of more than six numbers."""

import pytest

from support.program import ROOT, replay, summary, write

# One tap at 34%, 0%, with the matrix below.
RECORDING = (ROOT / "Tests/Fuzz/seeds/libinput/tap").read_text()
MATRIX = "0 -1 1 1 0 0"
BUTTONS = "buttons: {right: {region: {x: 50%, y: 0%, width: 50%, height: 100%}}, left: {region: anywhere}}\n"


@pytest.mark.parametrize("more", ["0 0 1", "0", "7 8 9"])
def test_replay_takes_the_first_six_numbers_that_udev_gave(folder, more):
    recording = write(folder / "tap.yml", RECORDING.replace(MATRIX, f"{MATRIX} {more}"))
    assert summary(replay(folder, BUTTONS, recording)) == [("right", "accepted")]


def test_the_configuration_takes_a_whole_matrix(folder):
    recording = write(folder / "tap.yml", RECORDING.replace(MATRIX, "1 0 0 0 1 0"))
    config = f"devices: {{it: {{calibration: {MATRIX} 0 0 1}}}}\n{BUTTONS}"
    assert summary(replay(folder, config, recording)) == [("right", "accepted")]
