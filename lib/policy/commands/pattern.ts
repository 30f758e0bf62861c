export function parseCommandPattern(text: string): string[] {
  return text.split(" ");
}
