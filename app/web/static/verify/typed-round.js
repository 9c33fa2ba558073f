// From what a person typed to a replayed round.

import { commitmentOf, hashOfText, isClientSeed } from "../proof/cards.js";
import { InputError, show } from "../proof/errors.js";
import { parseAmount } from "../proof/money.js";
import { readRules } from "../proof/rules.js";
import { SIDE_BETS } from "../proof/side-bets.js";
import { replayForView } from "./round-view.js";
import { label } from "./words.js";

export function readActions(text) {
  return (
    text
      .toLowerCase()
      .replace(/no[ -]insurance/g, "no_insurance")
      .match(/[^\s,;"'[\]]+/g) ?? []
  );
}

/** `{round, steps, hash, commitment}`, where `commitment` is "bytes", "text", "mismatch" or null. */
export function replayTyped(typed, rules) {
  const serverSeed = readHex(typed.serverSeed, "The server seed");
  const committed = typed.hash.trim() && readHex(typed.hash, "The server seed’s hash");
  if (!isClientSeed(typed.clientSeed)) {
    throw new InputError("The client seed must be 1 to 64 characters, none a control character.");
  }
  if (!/^\d{1,19}$/.test(typed.nonce.trim())) {
    throw new InputError(`The nonce must be a whole number from 0, not ${show(typed.nonce)}.`);
  }
  const amount = readStake(typed.amount, "The bet");
  if (!amount) throw new InputError("The bet must be more than 0.");
  const sideBets = Object.keys(SIDE_BETS)
    .map((name) => [name, readStake(typed[name].trim() || "0", `The ${label(name)} bet`)])
    .filter(([, stake]) => stake);

  const seeds = { serverSeed, clientSeed: typed.clientSeed, nonce: BigInt(typed.nonce) };
  const play = {
    amount,
    sideBets: Object.fromEntries(sideBets),
    actions: readActions(typed.actions),
  };
  const hash = commitmentOf(serverSeed);
  const kinds = { [hashOfText(serverSeed)]: "text", [hash]: "bytes" };
  const commitment = committed ? (kinds[committed] ?? "mismatch") : null;
  return { ...replayForView(seeds, readRules(rules), play), hash, commitment };
}

function readHex(text, name) {
  const hex = text.trim().toLowerCase();
  const stray = hex.match(/[^0-9a-f]/u);
  if (stray) throw new InputError(`${name} has ${show(stray[0])}, which is no hex digit.`);
  if (hex.length !== 64) {
    throw new InputError(`${name} must have 64 hex digits, and this has ${hex.length}.`);
  }
  return hex;
}

function readStake(text, name) {
  const stake = parseAmount(text.trim().replace(/^\./, "0."), name);
  if (stake < 0n) throw new InputError(`${name} cannot be negative.`);
  return stake;
}
