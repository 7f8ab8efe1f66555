"""Synthetic customers of app.html. `Customer` comes from run-customers. Times are ms from landing to landing."""

Customer = globals()["Customer"]
PLACES = {
    "main": (864, 714),
    "left": (160, 714),
    "start": (512, 400),
    "logo": (50, 35),
    "burger": (170, 165),
    "double": (853, 165),
    "chicken": (512, 355),
    "fries": (170, 545),
    "more": (955, 115),
    "less": (795, 115),
}
for row, keys in enumerate(["QWERTYUIOP", "ASDFGHJKL", "ZXCVBNM"]):
    PLACES |= {key: (562 - len(keys) * 50 + index * 100, 390 + row * 100) for index, key in enumerate(keys)}
PLACES |= {key: (392 + index % 3 * 120, 255 + index // 3 * 110) for index, key in enumerate("123456789_0")}

STATE = """({page, basket: $('summary').textContent, who: $('who').value, pin: $('pin').value, orders: orders.length,
             scrolled: Math.round(document.querySelector('#menu main').scrollTop)})"""


def at(page, query="pay=8000", basket=("burger",)):
    filled = "".join(f"basket.set('{item}', 1);" for item in basket if page not in ("attract", "menu"))
    return Customer(PLACES, query, f"{filled} go('{page}')")


def payment(query="pay=8000"):
    return at("payment", query)


CUSTOMERS = {
    "a whole order at 1.5 s a page": at("attract").tap("start").tap("burger").taps("main", 5, 1500).wants(orders=1),
    "a tap on the empty basket, then an order, then Pay again after 4 s": at("menu")
    .tap("main")
    .tap("burger")
    .taps("main", 4, 1500)
    .taps("main", 2, 4000)
    .wants(orders=1),
    "a double tap on the first page": at("attract").taps("start", 2, 180).wants(page="menu", basket=""),
    "a double tap on a tile": at("menu").taps("burger", 2, 180).wants(basket="1 burger"),
    "a double tap on a tile where another page has keys": at("menu").taps("chicken", 2, 180).wants(basket="1 chicken"),
    "a mash on a tile": at("menu").taps("double", 10, 200).wants(basket="1 double"),
    "the same tile again after a second": at("menu").taps("burger", 2, 1000).wants(basket="2 burger"),
    "a tap, and at once a scroll there": at("menu")
    .tap("fries", 200)
    .drag("fries", 0, -300)
    .wants(basket="1 fries", scrolled=250),
    "a tap, then a short scroll": at("menu")
    .tap("burger", 700)
    .drag("burger", 0, -55)
    .wants(basket="1 burger", scrolled=25),
    "a rest of 450 ms, then a scroll": at("menu").drag("fries", 0, -300, rest=450).wants(basket="", scrolled=250),
    "a slow scroll": at("menu").drag("fries", 0, -260, lasts=2000).wants(basket="", scrolled=200),
    "+ three times": at("basket").taps("more", 3, 250).wants(basket="4 burger"),
    "a double tap on the - that removes a line": at("basket", basket=["burger", "fries"])
    .taps("less", 2, 180)
    .wants(basket="1 fries"),
    "Anna": at("name").types("ANNA").wants(who="ANNA"),
    "Emmett": at("name").types("EMMETT").wants(who="EMMETT"),
    "the PIN 1122": at("loyalty").types("1122").wants(pin="1122"),
    "five taps on the logo": at("attract").taps("logo", 5, 250).wants(page="service"),
    "a double tap on Checkout": at("loyalty").taps("main", 2, 180).wants(page="payment", orders=0),
    "a slow double tap on Checkout": at("loyalty").taps("main", 2, 600).wants(page="payment", orders=0),
    "a mash on Checkout": at("loyalty").taps("main", 10, 200).wants(page="payment", orders=0),
    "a double tap on Checkout, and Pay 0.9 s later": at("loyalty")
    .taps("main", 2, 180, 900)
    .tap("main")
    .wants(orders=1),
    "a double tap on Checkout, and Pay every 0.9 s": at("loyalty")
    .taps("main", 2, 180, 900)
    .taps("main", 6, 900)
    .wants(orders=1),
    "a double tap on Pay": payment().taps("main", 2, 180).wants(orders=1),
    "a double tap across Pay's edge": payment().tap((864, 680), 180).tap((864, 669)).wants(orders=1),
    "a mash on Pay": payment().taps("main", 20, 200).wants(orders=1),
    "Pay again after 4 s": payment().taps("main", 2, 4000).wants(orders=1),
    "Pay again after 4 s, just beside it": payment().tap("main", 4000).tap((864, 668)).wants(orders=1),
    "Pay again after 2 s, when an update has moved it": payment("pay=8000&v=2").taps("left", 2, 2000).wants(orders=1),
    "a finger slides off Pay, and taps it again": payment()
    .drag("main", 0, -90, lasts=120, stays=20)
    .tap("main")
    .wants(orders=1),
    "declined after 2 s, and tried again": payment("pay=2000&decline=1").taps("main", 2, 4000).wants(orders=1),
    "declined, tried again, and impatient": payment("pay=3000&decline=1")
    .tap("main", 5000)
    .taps("main", 2, 2000)
    .wants(orders=1),
    "the next customer pays 10 s later": payment("pay=500&done=1000")
    .tap("main", 2500)
    .tap("start", 1000)
    .tap("burger")
    .taps("main", 5, 1200)
    .wants(orders=2),
}
