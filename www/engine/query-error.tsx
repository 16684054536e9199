import { useFocusReturn } from "../controls";
import { retryFailedQueries } from "./session";

/** The error message of a failed query, with a button to retry it. */
export function QueryError({ text }: { text: string }) {
  return (
    <p ref={useFocusReturn<HTMLParagraphElement>()} class="error" role="alert">
      {text}{" "}
      <button class="link" onClick={retryFailedQueries}>
        Try again
      </button>
    </p>
  );
}
