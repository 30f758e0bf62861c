import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { build, sdkFile } from "@/tests/support/built";

test("importing the SDK loads neither the AI SDK nor the whole of zod", async () => {
  await build("runtime");
  const files = new Set([sdkFile]);
  let code = "";
  for (const file of files) {
    const text = readFileSync(file, "utf8");
    code += text;
    for (const [, name] of text.matchAll(/(?:from|import)"(\.\/[\w-]+\.js)"/g)) files.add(join(dirname(file), name));
  }
  // The last is from zod's German messages.
  const found = ["ZodError", "vercel.ai.error", "Eingabe"].filter((word) => code.includes(word));
  expect(found).toEqual(["ZodError"]);
});
