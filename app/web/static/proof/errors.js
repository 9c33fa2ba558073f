/** Input that cannot be used. Its message is a sentence for the person who gave it. */
export class InputError extends Error {}

/** A value as it reads in a message. */
export function show(value) {
  const text = JSON.stringify(value) ?? "nothing";
  return text.length > 200 ? `${text.slice(0, 200)}…` : text;
}
