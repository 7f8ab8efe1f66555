"""window.py gtk|qt LOG: the same kiosk as page.html, which appends each click to LOG."""

import sys

FIRST, TILL = [("1", 100, 300), ("2", 300, 300), ("Checkout", 700, 600)], [("Pay", 700, 600)]
buttons = {}


def show(page):
    for label, button in buttons.items():
        (button.show if label in [own for own, *_ in page] else button.hide)()


def clicked(label):
    with open(sys.argv[2], "a") as log:
        print(label, file=log)
    if label == "Checkout":
        show(TILL)


def run_gtk():
    import gi

    gi.require_version("Gtk", "3.0")
    from gi.repository import Gtk

    window, board = Gtk.Window(default_width=1024, default_height=768), Gtk.Fixed()
    window.add(board)
    for label, x, y in FIRST + TILL:
        buttons[label] = Gtk.Button(label=label, width_request=200, height_request=100)
        buttons[label].connect("clicked", lambda button: clicked(button.get_label()))
        board.put(buttons[label], x, y)
    window.show_all()
    show(FIRST)
    Gtk.main()


def run_qt():
    from PyQt6.QtWidgets import QApplication, QPushButton, QWidget

    application = QApplication([])
    window = QWidget()
    window.setGeometry(0, 0, 1024, 768)
    for label, x, y in FIRST + TILL:
        buttons[label] = QPushButton(label, window)
        buttons[label].setGeometry(x, y, 200, 100)
        buttons[label].clicked.connect(lambda _, label=label: clicked(label))
    window.show()
    show(FIRST)
    application.exec()


{"gtk": run_gtk, "qt": run_qt}[sys.argv[1]]()
