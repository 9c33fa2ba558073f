// One player's game: its state, and the commands that change it. It knows nothing of the page.

import { ApiError, randomHex, request } from "../../shared/api.js";
import { isOpen } from "../../shared/round-layout.js";
import { pick } from "../../proof/values.js";
import { Witness } from "../fair/witness.js";
import { Line } from "./line.js";
import { SESSION_ENDED, UNANSWERED, refusal, restriction } from "./sentences.js";
import { browserSlot } from "./slots.js";

const MOST_ROTATIONS = 3;
const COMMITTED = ["table", "version", "rules_hash", "terms_hash"];

export class Game {
  state = {
    me: null, // GET /me, kept up to date from each answer.
    tables: [], // The current version of every table.
    table: null, // The version on the felt. It changes only when the player has seen how.
    round: null,
    live: false, // The round has just been played, so its cards are still to be dealt on screen.
    change: null, // `{before, after}` while new rules wait for the player.
    busy: false,
    reconnecting: false,
    problem: null,
    ended: null, // Why the token no longer works.
  };
  onChange = () => {};
  #place;
  #tabs;
  #work = Promise.resolve();

  /** Seats the token's player. All that the browser keeps is filed under their id. */
  static async open({ token, table }, defaultTable) {
    const game = new Game();
    const me = await request("GET", "/me", { token });
    game.line = new Line(token, me.id, () => game.#set({ reconnecting: true }));
    game.witness = await Witness.open(me.id, game.line, () => game.onChange());
    game.#place = browserSlot(`${me.id}:place`);
    game.#tabs = new BroadcastChannel(`fairjack:${me.id}`);

    const tables = await request("GET", "/blackjack/tables");
    const named = (name) => tables.find((each) => each.table === name);
    const seat = named(table) ?? named(game.#place.get()?.table) ?? named(defaultTable);
    game.#set({ me, tables, table: seat ?? tables[0] });
    await (game.line.pending ? game.retry() : game.#sync());
    game.#tabs.onmessage = () => game.refresh();
    game.witness.audit();
    return game;
  }

  /** Catches up with other tabs and with the operator. */
  refresh() {
    return this.#queue(() => this.#sync().catch((error) => this.#noteEnded(error)));
  }

  sitAt(table) {
    this.#set({ table, round: null, problem: null });
    this.#place.set({ table: table.table });
  }

  deal(bets) {
    return this.#command(async () => {
      // The operator may have lifted a restriction since the page last asked.
      if (restriction(this.state)) await this.#sync();
      if (restriction(this.state) || (await this.#rulesHaveChanged())) return;
      const { table, me } = this.state;
      const { active } = me.seeds;
      if (!(await this.witness.foresaw(active)) || !active.tables[table.table]) {
        await this.#rotate();
        this.witness.audit();
        if (await this.#rulesHaveChanged()) return;
      }
      await this.witness.sawTable(table);
      const next = pick(this.state.me.seeds.active, ["server_seed_hash", "nonce"]);
      await this.#send({ path: "/blackjack", body: { ...bets, table: table.table }, next });
    });
  }

  /** `step` makes the server refuse a move that was meant for an earlier state of the round. */
  act(action) {
    const { id, step } = this.state.round;
    const isInsurance = action.endsWith("insurance");
    const path = `/blackjack/${id}/${isInsurance ? "insurance" : action}`;
    const body = isInsurance ? { step, accept: action === "insurance" } : { step };
    return this.#command(() => this.#send({ path, body, id, action }));
  }

  rotate(typedSeed) {
    return this.#command(async () => {
      await this.#rotate(typedSeed);
      await this.witness.audit();
    });
  }

  acceptChange() {
    const { after } = this.state.change;
    this.#set({ change: null });
    this.sitAt(after);
    // Even if the pair has this version already: the house may have chosen it to suit the cards.
    return this.rotate();
  }

  dismissChange() {
    this.#set({ change: null });
  }

  dismissProblem() {
    this.#set({ problem: null });
  }

  /** Finds out what became of a move that was never answered. */
  retry() {
    return this.#command(() => this.#sync());
  }

  #set(changes) {
    this.state = { ...this.state, ...changes };
    this.onChange();
  }

  #queue(work) {
    this.#work = this.#work.then(work, work);
    return this.#work;
  }

  /** Runs one command at a time, and says whether it was carried out. */
  async #command(work) {
    if (this.state.busy) return false;
    this.#set({ busy: true, problem: null });
    try {
      return await this.#queue(async () => {
        // The player has not seen what an unanswered move did, so it takes the new one's place.
        const { pending } = this.line;
        try {
          await (pending ? this.#resend(pending) : work());
          return !pending;
        } catch (error) {
          await this.#explain(error);
          return false;
        }
      });
    } finally {
      this.#set({ busy: false, reconnecting: false });
      this.#tabs.postMessage("played");
    }
  }

  async #resend(move) {
    await this.#send(move);
    await this.#sync();
    this.witness.audit();
  }

  async #explain(error) {
    if (!(error instanceof ApiError)) throw error;
    if (this.#noteEnded(error)) return;
    if (this.line.pending) return this.#set({ problem: UNANSWERED });
    this.#set({ problem: refusal(error) });
    if (error.outcomeUnknown) return;
    // A refusal mostly means that the page is behind. The felt itself tells of what it finds.
    try {
      await this.#sync();
      const isTold =
        (error.code === "rules_changed" && (await this.#rulesHaveChanged(true))) ||
        (["table_paused", "player_locked"].includes(error.code) && restriction(this.state)) ||
        (error.code === "stale_step" && this.state.round?.house_actions);
      if (isTold) this.#set({ problem: null });
    } catch (later) {
      this.#noteEnded(later);
    }
  }

  #noteEnded(error) {
    if (!(error instanceof ApiError)) throw error;
    if (error.status === 401) this.#set({ ended: SESSION_ENDED });
    return error.status === 401;
  }

  async #sync() {
    const [me, tables] = await Promise.all([
      this.line.get("/me"),
      this.line.get("/blackjack/tables"),
    ]);
    await this.witness.sawSeeds(me.seeds);
    const round = me.active_round ?? (await this.#lastRound());
    const { round: shown, table: seat } = this.state;
    const isNews = round && ["id", "step", "state"].some((key) => round[key] !== shown?.[key]);
    if (isNews) await this.witness.sawAgain(round, me.seeds);
    const isElsewhere = round && (round.table !== seat.table || round.version !== seat.version);
    const table =
      me.active_round && isElsewhere ? await this.#config(round.table, round.version) : seat;
    this.#set({ me, tables, table, reconnecting: false, ...(isNews && { live: false }) });
    this.#show(round?.table === table.table ? round : null);
  }

  /** The round that this browser last showed, which may have been finished or voided since. */
  async #lastRound() {
    const id = this.#place.get()?.round;
    try {
      return id ? await this.line.get(`/blackjack/${id}`) : null;
    } catch (error) {
      if (error.status !== 404) throw error;
      return null;
    }
  }

  #show(round) {
    this.#set({ round });
    if (round) this.#place.set({ table: round.table, round: round.id });
  }

  #config(table, version) {
    return this.line.get("/blackjack/config", { query: { table, version } });
  }

  /** Holds the felt against the version that the seed pair is committed to, and the newest. */
  async #rulesHaveChanged(isCertain = false) {
    const { table, me } = this.state;
    const committed = me.seeds.active?.tables[table.table] ?? table.version;
    if (committed === table.version && !isCertain) return false;
    const before = committed < table.version ? await this.#config(table.table, committed) : table;
    this.#set({ change: { before, after: await this.#config(table.table) } });
    return true;
  }

  /** Rotates again if the rules changed meanwhile, but never sends a seed twice. */
  async #rotate(typedSeed) {
    for (let left = typedSeed ? 1 : MOST_ROTATIONS; left > 0; left -= 1) {
      await this.#rotateOnce(typedSeed);
      if (await this.witness.foresaw(this.state.me.seeds.active)) return;
    }
    await this.witness.audit();
    const message =
      "The house changed a table after it had your seed, so nothing will be dealt on that seed.";
    throw new ApiError("tables_changed", message, 200);
  }

  async #rotateOnce(typedSeed) {
    const [seeds, tables] = await Promise.all([
      this.line.get("/seeds"),
      this.line.get("/blackjack/tables"),
    ]);
    await this.witness.sawSeeds(seeds);
    const shown = tables.map((each) => pick(each, COMMITTED));
    // Only now, with the house's commitment and rules kept, is there a client seed for it to learn.
    const body = { client_seed: typedSeed || randomHex() };
    await this.#send({ path: "/seeds/rotate", body, seeds, shown });
    if (!(await this.witness.chose(this.state.me.seeds.active))) {
      await this.witness.audit();
      const message =
        "The new seeds are not the ones that were agreed, so nothing was dealt on them.";
      throw new ApiError("broken_commitment", message, 200);
    }
  }

  #send(move) {
    const receive = move.seeds ? this.#receiveRotation : this.#receiveRound;
    return this.line.send(move, receive.bind(this));
  }

  async #receiveRotation(answer, move) {
    await this.witness.sawRotation(answer, move);
    this.#set({ me: { ...this.state.me, seeds: answer } });
  }

  async #receiveRound(round, move) {
    await this.witness.sawRound(round, move);
    const { me } = this.state;
    const balances = { ...me.balances, [round.currency]: round.balance };
    const active = { ...me.seeds.active, nonce: round.nonce + 1 };
    const now = {
      balances,
      seeds: { ...me.seeds, active },
      active_round: isOpen(round) ? round : null,
    };
    this.#set({ me: { ...me, ...now }, round, live: true });
    this.#show(round);
    // Another device has rotated.
    if (round.server_seed_hash !== active.server_seed_hash) this.refresh();
  }
}
