"""The CPU time that mouse motion costs a program which wants only the mouse's buttons."""

import time

import usage
from devices import mouse
from events import BTN_LEFT, EV_KEY, MOUSE_MOTION
from figures import Figure, ratio
from programs import Programs
from waiting import take_answer

FRAMES, FRAME_SECONDS = 1000, 0.001


class ObservedMouse:
    """One mouse that debounced and triggerhappy both read."""

    def __init__(self, programs: Programs) -> None:
        self.device = mouse("observed-mouse")
        own_command, own_answer = programs.announcement("own-click")
        peer_command, peer_answer = programs.announcement("peer-click")
        self.own = programs.debounced({self.device: "observe"}, {"click": {"key": "BTN_LEFT", "run": own_command}})
        self.peer = programs.triggerhappy(self.device, "BTN_LEFT", peer_command)
        # A program that is not listening would use no CPU either.
        self.device.send([(EV_KEY, BTN_LEFT, 1)])
        take_answer(own_answer)
        take_answer(peer_answer)
        self.device.send([(EV_KEY, BTN_LEFT, 0)])

    def measure(self) -> Figure:
        own_before, peer_before = usage.run_time_ns(self.own), usage.run_time_ns(self.peer)
        for _ in range(FRAMES):
            self.device.send(MOUSE_MOTION)
            time.sleep(FRAME_SECONDS)
        own = usage.growth(own_before, usage.run_time_ns(self.own))
        peer = usage.growth(peer_before, usage.run_time_ns(self.peer))
        return ratio("CPU under mouse motion against triggerhappy", own / FRAMES, peer / FRAMES, "ns a frame", 0.05)
