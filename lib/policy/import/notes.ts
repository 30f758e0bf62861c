/** Something in a file that was not carried over as it stood. */
export interface Note {
  readonly message: string;
  readonly line?: number | undefined;
}

/** The file can't be imported: it is malformed, ambiguous or too large. */
export class ImportError extends Error {
  override readonly name = "ImportError";

  constructor(
    message: string,
    readonly line?: number | undefined,
    readonly file?: string,
  ) {
    super(message);
  }
}

/** `file:line: message`, which editors and CI logs turn into a link. */
export function formatNote({ file, line, message }: Note & { readonly file?: string | undefined }): string {
  const place = [file, line].filter(Boolean).join(":");
  return place ? `${place}: ${message}` : message;
}

/** Input past one of these is refused. docs/import.md states each. */
export const IMPORT_BOUNDS = {
  files: 200,
  fileCharacters: 2_000_000,
  rules: 2000,
  totalCharacters: 4_000_000,
  tools: 2000,
} as const;
