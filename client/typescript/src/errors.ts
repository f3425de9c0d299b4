import type { Event } from "./generated/types.js";

/** The base of all that the client throws. An aborted call throws its signal's reason instead. */
export class BackstoryError extends Error {
  override get name(): string {
    return this.constructor.name;
  }
}

/** The URL, the key or an option is missing or malformed. */
export class ConfigurationError extends BackstoryError {}

/** The service did not answer. */
export class ConnectionFailedError extends BackstoryError {}

/** The answer was not one that Backstory gives. */
export class UnexpectedResponseError extends BackstoryError {}

/** The service, or the gateway before it, refused the call or failed. */
export class ApiError extends BackstoryError {
  constructor(
    message: string,
    readonly status: number,
    readonly code?: string,
    readonly requestId?: string,
    /** The field of the request that was refused. */
    readonly field?: string,
    /** A cause that a program can mend, such as `stale_cursor`. */
    readonly reason?: string,
  ) {
    super(message);
  }
}

/** 400 */
export class BadInputError extends ApiError {}

/** 401 */
export class AuthenticationError extends ApiError {}

/** 403: the key is unknown, or does not reach this far. */
export class ForbiddenError extends ApiError {}

/** 404 */
export class NotFoundError extends ApiError {}

/** 409 */
export class ConflictError extends ApiError {}

/** 413 */
export class TooLargeError extends ApiError {}

/** 429, still after the retries. */
export class ThrottledError extends ApiError {}

/** 503, still after the retries. */
export class UnavailableError extends ApiError {}

/** An event that was waited for did not become searchable. Its turns are stored all the same. */
export class EventError extends BackstoryError {
  constructor(
    message: string,
    readonly event: Event,
  ) {
    super(message);
  }
}

/** Processing failed. `retry` queues the event again. */
export class EventFailedError extends EventError {}

/** Processing is still under way. */
export class WaitTimeoutError extends EventError {}
