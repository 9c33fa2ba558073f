// Holds what this browser saw at the time against the seeds that have been revealed since.
// It brings in the verifier, so it is imported only when there is something to check.

import { Findings } from "../../proof/findings.js";
import { checkRotation, checkRound } from "../../proof/index.js";
import { checkPlay, isOpen } from "../../proof/round-check.js";
import { hasShape } from "../../proof/shapes.js";
import { TableVersion } from "../../proof/table-version.js";
import { mapValues, pick } from "../../proof/values.js";

const FIXED_AT_THE_DEAL = ["id", "table", "version", "client_seed", "amount", "dealt_at"];
const MOST_FAILURES_KEPT = 50;

/**
 * `due` holds the witness's rotations and rounds, oldest first. The report has `failures` as
 * sentences, and for each closed pair how many of its `rounds` `passed`, `failed` or went `unseen`.
 */
export async function audit(due, witness) {
  const { keys, player } = witness;
  const failures = [];
  const revealed = new Map();
  for (const { answer, clientSeed, before } of due.filter((entry) => entry.answer)) {
    const committedHash = before.next_server_seed_hash;
    // Another tab may deal between the two calls, so the count is held against rounds, below.
    const previous = before.active && pick(before.active, ["server_seed_hash"]);
    const rotation = { answer, keys, player, clientSeed, committedHash, previous };
    failures.push(...(await checkRotation(rotation)));
    if (answer.revealed) revealed.set(answer.revealed.server_seed_hash, answer.revealed);
  }

  const seen = groupBy(due.filter((entry) => entry.round), ({ round }) => round.server_seed_hash);
  const pairs = [];
  for (const hash of new Set([...seen.keys(), ...revealed.keys()])) {
    const closing = revealed.get(hash) ?? (await unlessRefused(witness.line.get(`/seeds/${hash}`)));
    const pair = await auditPair(hash, closing, seen.get(hash) ?? [], witness, failures);
    if (pair.rounds || pair.failed) pairs.push(pair);
  }
  const sentences = [...new Set(failures.map((failure) => failure.message))];
  return { at: Date.now(), pairs, failures: sentences.slice(0, MOST_FAILURES_KEPT) };
}

async function auditPair(hash, closing, seen, witness, failures) {
  const made = await witness.journal.get(`pair/${hash}`);
  const rotationReceipt = made?.receipt ?? closing?.rotation_receipt;
  const rounds = groupBy(seen, ({ round }) => round.nonce);
  const pair = { hash, rounds: closing?.rounds ?? 0, passed: 0, failed: 0, endedElsewhere: 0 };
  for (const [nonce, answers] of rounds) {
    const findings = new Findings();
    const report = findings.at({ name: `Round ${nonce + 1}` });
    if (!closing) {
      report.fail("commitment", `the house reveals no seed for its commitment, ${hash}.`);
    } else if (nonce >= closing.rounds) {
      report.fail("nonces", `you played it, but the house’s closing count is ${closing.rounds}.`);
    } else {
      await auditRound(answers, { serverSeed: closing.server_seed, rotationReceipt }, witness, report);
    }
    failures.push(...findings.listed);
    pair[report.failed ? "failed" : "passed"] += 1;
    if (!report.failed && answers.every(({ round }) => isOpen(round))) pair.endedElsewhere += 1;
  }
  return {
    ...pair,
    serverSeed: closing?.server_seed,
    clientSeed: closing?.client_seed,
    isOwn: Boolean(made),
    unseen: gaps([...rounds.keys()], pair.rounds),
  };
}

async function auditRound(answers, { serverSeed, rotationReceipt }, witness, report) {
  const { keys, player, line } = witness;
  const rounds = answers.map(({ round }) => round);
  if (!rounds.every((round) => hasShape(round, "round", report))) return;
  if (rounds.every(isOpen)) rounds.push(await unlessRefused(line.get(`/blackjack/${rounds[0].id}`)));
  const final = rounds.findLast((round) => round && !isOpen(round));
  if (!final) return report.fail("record", "you saw it begin, and the house shows no end to it.");
  const config = await configOf(final, witness);
  if (!config) return report.fail("rules", "the house does not show the rules that it names.");

  for (const round of rounds.filter((each) => !isOpen(each))) {
    const found = await checkRound({ round, config, serverSeed, keys, player, rotationReceipt });
    for (const { check, problem } of found) report.fail(check, problem);
  }
  if (report.failed) return;

  const version = new TableVersion(config, report);
  const rebate = { rebate: final.void?.would_have_rebated ?? final.rebate };
  for (const { round, move } of answers) {
    if (isOpen(round)) checkPlay(round, version, serverSeed, rebate, report);
    report.compare("kept", "during the round you were shown", story(round), story(final, round));
    if (move) checkObeyed(move, round, report);
  }
  const deals = answers.filter(({ move }) => move && !move.action).map(({ move }) => move.key);
  if (new Set(deals).size > 1) report.fail("nonces", "two of your bets were dealt its cards.");
}

/** What a round has settled for good, as far as `earlier` had got. */
function story(round, earlier = round) {
  const actions = round.actions.slice(0, earlier.actions.length);
  return { ...pick(round, FIXED_AT_THE_DEAL), side_bets: sideStakes(round), actions };
}

/** A replay cannot tell that the house played another move, or another bet, than was asked. */
function checkObeyed({ action, body }, round, report) {
  const asked = action ? { step: body.step + 1, action } : { ...body, step: 0 };
  const done = { ...round, action: round.actions.at(-1), side_bets: sideStakes(round) };
  report.compare("kept", "you asked for", asked, done);
}

const sideStakes = (round) => mapValues(round.side_bet_results, (bet) => bet.amount_placed);

async function configOf({ table, version }, { journal, line }) {
  const kept = await journal.get(`table/${table}/${version}`);
  return kept ?? unlessRefused(line.get("/blackjack/config", { query: { table, version } }));
}

/** A refusal is the house's answer, and counts. An outage or an ended session only delays. */
async function unlessRefused(answer) {
  try {
    return await answer;
  } catch (error) {
    if ([404, 409, 422].includes(error.status)) return null;
    throw error;
  }
}

/** The runs `[first, last]` of nonces below `count` that are not in `nonces`. */
function gaps(nonces, count) {
  const ends = [-1, ...nonces.filter((nonce) => nonce < count).sort((a, b) => a - b), count];
  const runs = ends.slice(1).map((end, index) => [ends[index] + 1, end - 1]);
  return runs.filter(([first, last]) => first <= last);
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item)).push(item);
  }
  return groups;
}
