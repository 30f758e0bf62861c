/** Why a message did not arrive. Any other error is retried too. */
export class SendFailure extends Error {
  override name = "SendFailure";

  constructor(
    detail: string,
    /** `gone` means that the receiver wants no more messages at all. */
    readonly verdict: "retry" | "refused" | "gone",
    readonly retryAfterSeconds = 0,
  ) {
    super(detail);
  }
}
