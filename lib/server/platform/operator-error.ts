/** A failure that whoever runs the server can fix. It is shown as its one-line message, without a stack. */
export class OperatorError extends Error {}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
