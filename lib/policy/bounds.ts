/** Input past one of these is refused. docs/policy.md states each. */
export const BOUNDS = {
  documentCharacters: 4_000_000,
  documentDepth: 64,
  documentAliases: 2000,
  documentValues: 500_000,
  argumentCharacters: 4_000_000,
  argumentDepth: 32,
  argumentValues: 100_000,
  pathCharacters: 4096,
  urlCharacters: 16_384,
  commandCharacters: 200_000,
  commandWords: 10_000,
  commandDepth: 8,
  commandMoves: 100,
  commandRescans: 2_000_000,
  observeDays: 14,
} as const;
