// One player's line to the server. A move is written down with its Idempotency-Key before it is
// sent, and stays until its outcome is known, so neither a retry nor a reload can make it twice.

import { ApiError, randomHex, request } from "../../shared/api.js";
import { tabSlot } from "./slots.js";

// The server remembers a key for 24 hours, but nobody wants a bet placed long after they asked.
const MOVE_LIFETIME_MS = 3_600_000;

export class Line {
  #options;
  #pending;

  constructor(token, player, onRetry) {
    this.#options = { token, onRetry };
    this.#pending = tabSlot(`${player}:pending`);
  }

  get(path, options) {
    return request("GET", path, { ...this.#options, ...options });
  }

  /** The move whose outcome is unknown, if there is one. */
  get pending() {
    const move = this.#pending.get();
    return move && Date.now() - move.at < MOVE_LIFETIME_MS ? move : null;
  }

  /** Sends `{path, body, …}`, new or pending, and gives `receive(answer, move)` the answer. */
  async send(given, receive) {
    const move = { key: randomHex(), at: Date.now(), ...given };
    this.#pending.set(move);
    let answer;
    try {
      answer = await request("POST", move.path, {
        ...this.#options,
        body: move.body,
        key: move.key,
      });
    } catch (error) {
      const isRefused = error instanceof ApiError && !error.outcomeUnknown;
      // A pending move that is turned away for its rate may still have been made the first time.
      if (isRefused && !(given.key && error.status === 429)) this.#pending.set(null);
      throw error;
    }
    try {
      await receive(answer, move);
    } finally {
      this.#pending.set(null);
    }
  }
}
