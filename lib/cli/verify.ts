import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import split from "split2";
import { rootFingerprintIn } from "@/lib/contracts/runtime-key";
import type { Signed } from "@/lib/ledger/signature";
import { type ExportVerdict, UnreadableExport, verifyExport } from "@/lib/ledger/verify-export";
import { defineCommand, JSON_OPTION, UsageError } from "./command";
import { readText, systemCause, UnreadableInput } from "./input";
import { printable, printResult } from "./output";

const FAULTS_SHOWN = 10;
const MAX_LINE_CHARACTERS = 16_000_000;

export default defineCommand({
  usage: "EXPORT [options]",
  details:
    "Recomputes every hash and signature of a JSON Lines export, or of standard input for `-`. Exits with 1 when something was altered, removed or reordered.",
  options: {
    fingerprint: {
      type: "string",
      value: "HEX",
      help: "The root key's fingerprint, from the console (default: the one in a runtime's GATEHOUSE_KEY)",
    },
    checkpoint: { type: "string", value: "FILE", help: "A checkpoint kept elsewhere, which the log must still hold" },
    ...JSON_OPTION,
  },

  async run({ values, operands: [path, ...others] }) {
    if (path === undefined || others.length > 0) throw new UsageError("Name one export.");
    const given = values.fingerprint?.replace(/[\s:]/g, "").toLowerCase();
    if (given !== undefined && !/^[\da-f]{32}$/.test(given)) throw new UsageError("A fingerprint is 32 hex digits.");
    const fingerprint = given ?? rootFingerprintIn(process.env.GATEHOUSE_KEY ?? "");
    const checkpoint = values.checkpoint === undefined ? undefined : await readCheckpoint(values.checkpoint);

    const input = path === "-" ? process.stdin : createReadStream(path);
    // readline would hold a line of any length. A failure to read surfaces in the loop over the lines.
    const lines = pipeline(input, split({ maxLength: MAX_LINE_CHARACTERS }), () => {});
    const verdict = await verifyExport(lines, { fingerprint, checkpoint }).catch((error) => {
      if (error instanceof UnreadableExport) throw new UnreadableInput(path, error.message);
      const isLong = error.message === "maximum buffer reached";
      const cause = isLong ? "a line is longer than any event" : systemCause(error);
      throw new UnreadableInput(path, `The file can't be read: ${cause}.`);
    });
    printResult(values.json, verdict, inWords(verdict));
    return verdict.ok ? 0 : 1;
  },
});

async function readCheckpoint(path: string): Promise<Signed> {
  const text = await readText(path);
  try {
    const signed = JSON.parse(text.trim());
    if (typeof signed.certificate.root_key === "string") return signed;
  } catch {}
  throw new Error(`${path} is not a checkpoint. Get one with: gatehouse export-log --checkpoint`);
}

function inWords({ ok, events, header, fingerprint, faults, fault_count, unchecked }: ExportVerdict): string {
  const filter = Object.entries(header?.filter ?? {}).map(([name, value]) => `${name}=${value}`);
  const scope = filter.length > 0 ? `selected by ${filter.join(", ")}` : "the whole log";
  const lines = ok
    ? [
        `Intact: ${events} ${events === 1 ? "event" : "events"}, ${scope}, exported at ${header?.exported_at}.`,
        `Signed under the root key ${fingerprint}.`,
        ...(header?.expired_before ? [`Retention had removed what was stored before ${header.expired_before}.`] : []),
        ...unchecked.map((what) => `Not checked: ${what}`),
      ]
    : [
        `NOT intact: ${fault_count} ${fault_count === 1 ? "fault" : "faults"}.`,
        ...faults.slice(0, FAULTS_SHOWN).map(({ message }) => `  ${message}`),
      ];
  return lines.map(printable).join("\n");
}
