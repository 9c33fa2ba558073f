// The receipts that a player kept at the time, held against the history that the house tells now.

import { InputError } from "./errors.js";
import { lineBatches } from "./lines.js";
import { looksLikeReceipt } from "./receipts.js";
import { pick } from "./values.js";

/**
 * The receipts in a file that has one on each line. Any other line is given as `{line}`, and fails
 * alone, or the house could spoil the whole file with one.
 */
export async function readReceipts(file) {
  const receipts = [];
  for await (const batch of lineBatches(file)) {
    for (const { number, text } of batch) {
      receipts.push(looksLikeReceipt(text) ? text : { line: number });
    }
  }
  if (!receipts.length) throw new InputError("The file of kept receipts is empty.");
  if (receipts.every(({ line }) => line)) {
    throw new InputError("No line of the kept receipts is a receipt (a compact JWS).");
  }
  return receipts;
}

export class KeptReceipts {
  total = 0;
  #waiting = new Map();
  #ends = [];

  constructor(findings) {
    this.findings = findings;
  }

  addJunk(line) {
    const report = this.findings.at({ name: `Line ${line} of the kept receipts` });
    report.fail("kept", "it is not a receipt (a compact JWS).", { field: "receipt" });
  }

  /** Whether receipts were kept, and none of those still waiting is about these claims. */
  lacks(claims) {
    return this.total > 0 && !this.#waiting.has(subjectOf(claims));
  }

  add({ claims, problem }, player) {
    this.total += 1;
    const report = this.findings.at({ name: `Kept receipt ${this.total}` });
    if (problem) {
      report.fail("kept", `it ${problem}`, { field: "receipt" });
    } else if (claims.player !== player) {
      report.compare("kept", "the export is that of", { player }, claims);
    } else if (claims.type === "end") {
      this.#ends.push(claims);
    } else {
      const subject = subjectOf(claims);
      if (!this.#waiting.has(subject)) this.#waiting.set(subject, []);
      this.#waiting.get(subject).push(claims);
    }
  }

  /** Compares a receipt in the export with those that were kept about the same thing. */
  meet(claims, report) {
    const subject = subjectOf(claims);
    for (const { issued_at, ...kept } of this.#waiting.get(subject) ?? []) {
      const now = kept.state === "completed" && claims.void ? beforeVoid(claims, kept) : claims;
      report.compare("kept", "the receipt that you kept signs", kept, now);
    }
    this.#waiting.delete(subject);
  }

  /** Reports what was kept and never met. `hashes` are those of the export's seeds. */
  finish(hashes, rounds) {
    const advice = "the export does not have it. If you played on after exporting, export again.";
    for (const [claims] of this.#waiting.values()) {
      const place =
        claims.type === "round" ? pick(claims, ["id", "nonce"]) : { seed: claims.number };
      this.findings.at(place).fail("kept", `you kept its ${claims.type} receipt, but ${advice}`);
    }
    for (const end of this.#ends) {
      const report = this.findings.at({ name: "The export" });
      const source = "an end receipt that you kept signs";
      const found = { next_server_seed_hash: hashes[end.seeds - 1], rounds };
      report.compare("kept", source, pick(end, ["next_server_seed_hash"]), found);
      if (end.rounds > rounds) report.compare("kept", source, pick(end, ["rounds"]), found);
    }
  }
}

function subjectOf({ type, number, server_seed_hash: hash, nonce }) {
  return JSON.stringify(type === "round" ? [hash, nonce] : [type, number]);
}

/** A void replaces a completed round's receipt, and must own up to what that round paid. */
function beforeVoid(claims, kept) {
  if (claims.void.was_open) return claims;
  return {
    ...claims,
    state: "completed",
    amount_won: claims.void.would_have_won,
    rebate: claims.void.would_have_rebated,
    balance: kept.balance,
    void: null,
  };
}
