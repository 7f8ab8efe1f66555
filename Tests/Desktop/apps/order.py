"""order.html in GTK 3. The argument gives each control's rectangle, in percent."""

import json
import sys

import gi

gi.require_version("Gtk", "3.0")

from gi.repository import GLib, Gtk  # noqa: E402

WIDTH, HEIGHT = 1024, 768


def say(line):
    print(f"app: {line};", flush=True)


class List(Gtk.ScrolledWindow):
    def __init__(self):
        super().__init__(hscrollbar_policy=Gtk.PolicyType.NEVER, vscrollbar_policy=Gtk.PolicyType.EXTERNAL)
        self.add(Gtk.Layout(height=20000))
        self._timer = None
        self.get_vadjustment().connect("value-changed", self._moved)
        self._zoom = Gtk.GestureZoom(widget=self, propagation_phase=Gtk.PropagationPhase.CAPTURE)
        self._zoom.connect("scale-changed", lambda _, scale: say(f"zoom {scale}"))

    def _moved(self, adjustment):
        if self._timer:
            GLib.source_remove(self._timer)
        self._timer = GLib.timeout_add(500, self._rested) if adjustment.get_value() else None

    def _rested(self):
        self._timer = None
        say(f"scroll {self.get_vadjustment().get_value()}")


class Button(Gtk.Button):
    def __init__(self, name):
        super().__init__(can_focus=False)
        self.connect("clicked", lambda _: say(f"click {name}"))
        # GTK leaves context menus to the app, which opens them on this gesture.
        self._hold = Gtk.GestureLongPress(widget=self, propagation_phase=Gtk.PropagationPhase.CAPTURE)
        self._hold.connect("pressed", lambda *_: say("menu"))


def done_bar(scrolled):
    def done(_, fifth):
        scrolled.get_vadjustment().set_value(0)
        say(f"done {fifth}")

    bar = Gtk.Box(homogeneous=True)
    for fifth in range(5):
        button = Gtk.Button(can_focus=False)
        button.connect("clicked", done, fifth)
        bar.add(button)
    return bar


def main():
    Gtk.Settings.get_default().props.gtk_enable_animations = False
    screen, scrolled = Gtk.Fixed(), List()
    special = {"list": scrolled, "done": done_bar(scrolled)}
    for name, (x, y, width, height) in json.loads(sys.argv[1]).items():
        control = special[name] if name in special else Button(name)
        control.set_size_request(width * WIDTH // 100, height * HEIGHT // 100)
        screen.put(control, x * WIDTH // 100, y * HEIGHT // 100)
    window = Gtk.Window(decorated=False, default_width=WIDTH, default_height=HEIGHT, child=screen)
    window.connect("map-event", lambda *_: say("ready"))
    window.show_all()
    Gtk.main()


main()
