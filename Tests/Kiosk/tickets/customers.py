"""Synthetic customers of app.html. `Customer` comes from run-customers."""

Customer = globals()["Customer"]
PLACES = {"main": (800, 650), "help": (200, 650), "adult": (200, 150), "7": (500, 150), "seats": (200, 350)}
STATE = "Object.fromEntries(['orders', 'help', 'adults', 'sevens', 'seats'].map((n) => [n, +(store[n] ?? 0)]))"


def at(query="", setup=""):
    return Customer(PLACES, query, setup)


CUSTOMERS = {
    "a double tap on a box": at().taps("adult", 2, 180).wants(adults=1),
    "a key that is a box, three times": at().taps("7", 3, 200).wants(sevens=3),
    "a double tap on a canvas": at().taps("seats", 2, 180).wants(seats=1),
    "a slow double tap across a navigation": at().taps("main", 2, 650).wants(orders=0),
    "across a navigation, and again after 3 s": at().tap("main", 2000).taps("main", 2, 3000).wants(orders=1),
    "again after a dialog": at("till&fresh&dialog").taps("main", 2, 3000).wants(orders=1),
    "Help while it is busy": at("till&fresh").tap("main").tap("help").tap("main").wants(orders=1, help=1),
    "its heading first": at("till&fresh").tap((80, 50)).tap("main").wants(orders=1),
    "an overlay first": at("till&fresh", "veil.hidden = false").taps("main", 2, 1500).wants(orders=1),
    "a near miss, and again": at("till&fresh").tap((800, 594), 2000).tap("main").wants(orders=1),
    "a roll of 25 pixels, and again": at("till&fresh")
    .drag("main", 25, 0, lasts=100, stays=0)
    .tap("main")
    .wants(orders=1),
}
