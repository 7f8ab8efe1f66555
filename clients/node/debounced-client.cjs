// A client for debounced's socket that outlasts restarts of either side.
// debounced-client.d.cts describes its interface.
"use strict";

const net = require("node:net");

const RETRY_MS = 250;
// Waiting mends neither a lack of permission nor a misspelt button.
const FATAL = new Set(["EACCES", "EPERM", "ENOTDIR", "bad-request", "not-found"]);

class Refused extends Error {
  name = "Refused";

  constructor(reply) {
    super(reply.message);
    this.code = reply.error;
  }
}

class Disconnected extends Error {
  name = "Disconnected";
}

class Client {
  #options;
  #connection = null;
  #isCaughtUp = false;
  #isClosed = false;
  #retry;
  // The `instance` and `since` from which to catch up.
  #place = null;
  // The work that has been begun, by its key. It has `ok` once the app has answered.
  #jobs = new Map();

  constructor(options = {}) {
    this.#options = options;
    this.#connect();
  }

  get connected() {
    return this.#isCaughtUp;
  }

  async request(op, fields = {}) {
    // Kept for later, a `trigger` would act long after it was meant.
    if (!this.#isCaughtUp) throw new Disconnected("the daemon is not connected");
    return this.#connection.request(op, fields);
  }

  close() {
    this.#isClosed = true;
    this.#isCaughtUp = false;
    clearTimeout(this.#retry);
    this.#connection.close();
  }

  async #connect() {
    const path = this.#options.path || process.env.DEBOUNCED_SOCKET || "/run/debounced/socket";
    const connection = (this.#connection = new Connection(path));
    try {
      this.#resume(await this.#subscribe(connection));
    } catch (error) {
      connection.close(error);
    }
    const cause = await connection.closed;
    const wasConnected = this.#isCaughtUp;
    this.#isCaughtUp = false;
    if (this.#isClosed) return;
    if (FATAL.has(cause?.code)) return this.#report(cause);
    this.#retry = setTimeout(() => this.#connect(), RETRY_MS);
    if (wasConnected) this.#call("onDisconnect");
  }

  // Nothing is taken in before all that is resent has come, so a connection that drops halfway costs nothing.
  async #subscribe(connection) {
    const wanted = { buttons: this.#options.buttons, ack: Boolean(this.#options.work) };
    let reply = await connection.request("subscribe", { ...wanted, ...this.#place });
    if (this.#place && reply.missed === undefined) {
      // The history does not know that run, but the daemon still has the events of its own.
      reply = await connection.request("subscribe", { ...wanted, instance: reply.instance, since: 0 });
    }
    // What is resent comes before the next reply.
    await connection.request("status");
    return reply;
  }

  #resume(reply) {
    if (this.#isClosed) return;
    const { instance, unfinished = [] } = reply;
    this.#place = { instance, since: reply.seq };
    this.#isCaughtUp = true;
    this.#call("onConnect", reply);

    const open = new Set(unfinished.map(keyOf));
    for (const [key, job] of this.#jobs) {
      if ("ok" in job && !job.isUnsaved && !open.has(key)) this.#jobs.delete(key);
    }
    for (const accepted of unfinished) this.#work({ ...accepted, unfinished: true });

    this.#connection.listen((received) => {
      const event = { instance, ...received };
      if (!event.resent) this.#place = { instance, since: event.seq };
      this.#call("onEvent", event);
      if (event.event === "accepted" && !event.resent) this.#work(event);
    });
  }

  async #work(accepted) {
    if (!this.#options.work || this.#isClosed) return;
    const key = keyOf(accepted);
    let job = this.#jobs.get(key);
    if (!job) {
      this.#jobs.set(key, (job = {}));
      try {
        job.ok = (await this.#options.work(accepted, key)) !== false;
      } catch (error) {
        // Nobody knows how far it got, so the button stays blocked.
        this.#jobs.delete(key);
        return this.#report(error);
      }
    }
    if ("ok" in job) await this.#answer(accepted, job);
  }

  async #answer(accepted, job) {
    try {
      const reply = await this.request("done", { instance: accepted.instance, of: accepted.seq, ok: job.ok });
      // An answer that the daemon could not store may be asked for again.
      job.isUnsaved = reply.saved === false;
    } catch (error) {
      // The next subscription lists the work if it still needs the answer.
      if (error instanceof Disconnected) return;
      if (error.code !== "not-found") return this.#report(error);
    }
    if (!job.isUnsaved) this.#jobs.delete(keyOf(accepted));
  }

  async #call(handler, ...values) {
    try {
      if (!this.#isClosed) await this.#options[handler]?.(...values);
    } catch (error) {
      this.#report(error);
    }
  }

  #report(error) {
    process.nextTick(() => {
      if (!this.#options.onError) throw error;
      this.#options.onError(error);
    });
  }
}

function keyOf(accepted) {
  return `${accepted.instance}-${accepted.seq}`;
}

// One connection. Until `listen`, it keeps the events that have come since the last reply to `subscribe`.
class Connection {
  #socket;
  #cause;
  #partialLine = "";
  #requests = [];
  #events = [];
  #listener = (event) => this.#events.push(event);

  constructor(path) {
    this.#socket = net.createConnection({ path }).setEncoding("utf8");
    this.#socket.on("data", (text) => this.#read(text));
    this.#socket.on("error", (error) => (this.#cause ??= error));
    this.closed = new Promise((resolve) => {
      this.#socket.on("close", () => {
        for (const { reject } of this.#requests.splice(0)) reject(new Disconnected("the connection closed"));
        resolve(this.#cause);
      });
    });
  }

  request(op, fields) {
    return new Promise((resolve, reject) => {
      if (!this.#socket.writable) throw new Disconnected("the connection closed");
      this.#socket.write(`${JSON.stringify({ ...fields, op })}\n`);
      this.#requests.push({ op, resolve, reject });
    });
  }

  listen(listener) {
    this.#listener = listener;
    this.#events.splice(0).forEach(listener);
  }

  close(cause) {
    this.#cause ??= cause;
    this.#socket.destroy();
  }

  #read(text) {
    const lines = (this.#partialLine + text).split("\n");
    this.#partialLine = lines.pop();
    for (const line of lines) {
      let message;
      try {
        message = JSON.parse(line);
      } catch (error) {
        return this.close(error);
      }
      if (message.event) this.#listener(message);
      else this.#settle(message);
    }
  }

  #settle(reply) {
    // A daemon that has no room refuses before it is asked.
    const request = this.#requests.shift();
    if (!reply.ok) return request?.reject(new Refused(reply));
    if (request?.op === "subscribe") this.#events = [];
    request?.resolve(reply);
  }
}

module.exports = { Client, Disconnected, Refused };
