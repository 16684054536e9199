// Errors as the page and its Workers handle them. Code decides by an error's kind or class, and never by its message.
import type { ErrorKind } from "#core";

/** The rejection of a call whose engine was stopped, or whose task was cancelled. */
export class CancelledError extends Error {
  constructor() {
    super("Cancelled.");
  }
}

/** An error in a form that `postMessage` preserves. Cloning an `Error` would drop its `kind`. */
export interface SerialisedError {
  message: string;
  kind?: ErrorKind;
}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Returns the kind of an error that the core threw, or `undefined` for any other error. */
export function getErrorKind(error: unknown): ErrorKind | undefined {
  return error instanceof Error && "kind" in error ? (error.kind as ErrorKind | undefined) : undefined;
}

export function serialiseError(error: unknown): SerialisedError {
  return { message: getErrorMessage(error), kind: getErrorKind(error) };
}

export function deserialiseError({ message, kind }: SerialisedError): Error {
  return Object.assign(new Error(message), { kind });
}
