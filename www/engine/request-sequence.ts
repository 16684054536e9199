// "The latest request wins", for asynchronous requests that can complete in any order.

/** One request's position in a `RequestSequence`. */
export interface RequestTicket {
  /** Returns whether the request is the most recently started one, and has not been cancelled. */
  isLatest: () => boolean;
  /**
   * Accepts the request's response, unless a later request's response was accepted first or the request was cancelled.
   * Returns whether it was accepted. Unlike `isLatest`, this admits the intermediate responses of a continuous drag.
   */
  tryAccept: () => boolean;
}

/** Numbers requests as they start, so that a stale response never replaces a newer one. */
export class RequestSequence {
  private latestId = 0;
  /** The responses of requests with a lower ID are stale. */
  private minAcceptableId = 0;

  /** Starts a request, which supersedes all earlier ones. */
  startRequest(): RequestTicket {
    const id = ++this.latestId;
    return {
      isLatest: () => id === this.latestId,
      tryAccept: () => {
        if (id < this.minAcceptableId) return false;
        this.minAcceptableId = id;
        return true;
      },
    };
  }

  /** Makes every request that has been started stale. */
  cancelAll(): void {
    this.minAcceptableId = ++this.latestId;
  }
}
