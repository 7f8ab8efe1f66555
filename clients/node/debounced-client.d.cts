/** Connects at once, waits for a daemon that is not there, and reconnects until it is closed. */
export class Client {
  constructor(options?: Options);
  readonly connected: boolean;
  /**
   * Sends any request but `subscribe`, which is the client's own. Rejects with `Refused`, or with `Disconnected`:
   * nothing is kept for a later connection.
   */
  request(op: Op, fields?: Record<string, unknown>): Promise<Reply>;
  /** Work that has not been answered stays open, for the next client. */
  close(): void;
}

export interface Options {
  /** The default is all. */
  buttons?: string[];
  /** The default is `DEBOUNCED_SOCKET`, or /run/debounced/socket. */
  path?: string;
  /**
   * Does the work of an action that has `ack`, and the client sends `done`: `false` means that it failed. If it
   * throws, the work stays open, and comes again with the next connection.
   *
   * It is called once for each live acceptance, and for each that still awaits `done`, as after a crash of the app.
   * `key` is the same then, so use it as the idempotency key.
   */
  work?(accepted: Accepted, key: string): boolean | void | Promise<boolean | void>;
  /**
   * Gets each event once, in order. Those from a time without a connection are marked `resent`. A resent `state` or
   * `scene` is older than what `onConnect` got, so do not draw it.
   */
  onEvent?(event: Event): void;
  /** Send `place` and `lock` from here, since they end with their connection. */
  onConnect?(subscription: Subscription): void;
  onDisconnect?(): void;
  /**
   * Gets what a handler throws, and what makes the client give up: an unknown button, or no permission for the socket.
   * Without it, these are uncaught exceptions.
   */
  onError?(error: unknown): void;
}

export class Refused extends Error {
  private constructor();
  readonly code: "bad-request" | "unknown-op" | "not-found" | "denied" | "too-large" | "bad-config";
}

/** The daemon may or may not have carried out the request. */
export class Disconnected extends Error {}

export type Op =
  | "status" | "done" | "enable" | "disable" | "reset" | "lock" | "unlock"
  | "trigger" | "place" | "scene" | "sleep" | "wake" | "reload";

export interface Reply {
  ok: true;
  saved?: false;
  [field: string]: unknown;
}

export interface Subscription {
  protocol: number;
  instance: string;
  seq: number;
  scene: string;
  buttons: Readiness[];
  /** How many events are too old to be resent. */
  missed?: number;
}

export interface Readiness {
  button: string;
  ready: boolean;
  reason?: Reason;
  armed?: boolean;
}

export type Reason =
  // generated: reason type
  | "chatter"
  | "too-short"
  | "extra-finger"
  | "not-together"
  | "reversed"
  | "partial"
  | "asleep"
  | "superseded"
  | "cancelled"
  | "disabled"
  | "locked"
  | "once"
  | "no-listener"
  | "busy"
  | "sibling"
  | "cooldown"
  | "quiet"
  | "limit"
  | "unconfirmed"
  | "unsaved"
  | "hidden"
  | "stale"
  // end
  ;

export type Event =
  | Accepted
  | Rejected
  | Finished
  | (Stamp & { event: "state" } & Readiness)
  | (Stamp & { event: "forwarded" | "dragged"; button: string; device?: string })
  | (Stamp & { event: "stuck"; device: string; button?: string; down: boolean })
  | (Stamp & { event: "device"; device: string; present: boolean })
  | (Stamp & { event: "wake"; device: string })
  | (Stamp & { event: "idle" | "scene"; scene: string })
  | (Stamp & { event: "reload"; ok: boolean });

export interface Stamp {
  /** The daemon's run; for `finished`, that of the acceptance. */
  instance: string;
  seq: number;
  t_ms: number;
  time: string;
  resent?: true;
}

export interface Verdict extends Stamp {
  button: string;
  device?: string;
  gap_ms?: number;
  /** For `gesture: change`. */
  state?: "on" | "off";
  /** These four need `reveal: true`. */
  key?: string;
  code?: string;
  x?: number;
  y?: number;
  /** Whether the desktop got the press. */
  delivered?: boolean;
  /** The configuration's hash. */
  config?: string;
}

export interface Accepted extends Verdict {
  event: "accepted";
  action: string;
  count: number;
  repeat?: true;
  interrupted?: true;
  /** It was accepted before this connection, so an earlier run of the app may have begun it. */
  unfinished?: true;
}

export interface Rejected extends Verdict {
  event: "rejected";
  action?: string;
  reason: Reason;
  /** How many gathered gestures it stands for, if several. */
  count?: number;
  since_accepted_ms?: number;
  remaining_ms?: number;
  blocker?: string;
}

export interface Finished extends Stamp {
  event: "finished";
  button: string;
  action: string;
  of: number;
  outcome: "ok" | "failed" | "cancelled" | "timeout" | "abandoned" | "interrupted";
  exit?: number;
  duration_ms?: number;
  /** The last line of a failed command's errors. */
  error?: string;
  remedy?: string;
}
