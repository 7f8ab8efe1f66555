// Keeps each movable button's rectangle on the element that has data-debounced="BUTTON", and gives that element the
// attribute data-blocked while the button is blocked. The page must fill the screen, as it does in kiosk mode.

const ADDRESS = `ws://${location.host}/`;
const RETRY_MS = 500;
// No event says that an element has moved or been covered.
const MEASURE_MS = 100;

const sent = new Map(); // The region that each button was last given on this connection, as JSON.
const names = new Set(); // Every button that has had an element, so that one whose element goes is hidden.
const blocked = new Set();
let socket;

const elements = () => [...document.querySelectorAll("[data-debounced]")];

function send(request) {
  if (socket.readyState !== WebSocket.OPEN) return false;
  socket.send(JSON.stringify(request));
  return true;
}

// The part of an element that can be touched, in fractions of the screen, or null.
function region({ target, intersectionRect: { x, y, width, height } }) {
  if (!width || !height || !target.contains(document.elementFromPoint(x + width / 2, y + height / 2))) return null;
  const { offsetLeft, offsetTop, scale } = visualViewport;
  return {
    x: ((x - offsetLeft) * scale) / innerWidth,
    y: ((y - offsetTop) * scale) / innerHeight,
    width: (width * scale) / innerWidth,
    height: (height * scale) / innerHeight,
  };
}

// Of several elements with one name, the first that can be touched has the rectangle.
function place(entries) {
  for (const button of names) {
    const own = entries.filter(({ target }) => target.dataset.debounced === button);
    const wanted = own.map(region).find(Boolean) ?? null;
    const text = JSON.stringify(wanted);
    if (sent.get(button) !== text && send({ op: "place", id: button, button, region: wanted })) sent.set(button, text);
  }
}

// Unlike getBoundingClientRect, an observer leaves out what a scrolling ancestor clips. It reports once on each
// element that it is given anew.
const observer = new IntersectionObserver((entries) => {
  observer.disconnect();
  place(entries);
});

function refresh() {
  const all = elements();
  for (const element of all) {
    names.add(element.dataset.debounced);
    element.toggleAttribute("data-blocked", blocked.has(element.dataset.debounced));
  }
  if (document.hidden || !all.length) {
    observer.disconnect();
    place([]);
  } else {
    for (const element of all) observer.observe(element);
  }
}

// Also after a reload, which may have changed any button.
function subscribe() {
  sent.clear();
  send({ op: "subscribe", events: ["state", "reload"] });
}

function onMessage(message) {
  if (message.ok === false) console.warn(`${message.id ?? "subscribe"}: ${message.message}`);
  if (message.event === "reload") subscribe();
  if (message.buttons) blocked.clear();
  const states = message.event === "state" ? [message] : message.buttons;
  if (!states) return;
  for (const { button, ready } of states) {
    if (ready) blocked.delete(button);
    else blocked.add(button);
  }
  refresh();
}

function connect() {
  socket = new WebSocket(ADDRESS);
  socket.onopen = subscribe;
  socket.onmessage = ({ data }) => onMessage(JSON.parse(data));
  socket.onclose = () => {
    blocked.clear();
    setTimeout(connect, RETRY_MS);
  };
}

connect();
setInterval(refresh, MEASURE_MS);
// A page that is kept for the Back button keeps its connection too, and with it the placements.
addEventListener("pagehide", () => socket.close());
// Capturing also hears the scrolling of inner elements.
for (const type of ["scroll", "resize", "visibilitychange"]) addEventListener(type, refresh, { capture: true });
