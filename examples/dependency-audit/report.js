const SEVERITIES = ["critical", "high", "moderate", "low", "info"];

/** An advisory's words must stay inside their table cell, as text. */
const plain = (text) =>
  String(text)
    .replace(/\s+/g, " ")
    .replace(/[\\|<>[\]`*]/g, "\\$&");
const row = (...cells) => `| ${cells.join(" | ")} |`;

function adviceFor({ name, fixAvailable: fix }) {
  if (!fix) return `${plain(name)}: npm knows of no fix. Replace it, or check that the flaw can't be reached.`;
  if (fix === true) return `${plain(name)}: try \`npm audit fix\`, which keeps to the declared ranges.`;
  const risk = fix.isSemVerMajor ? ", a major version that may break the project" : "";
  return `${plain(name)}: move ${plain(fix.name)} to ${plain(fix.version)}${risk}.`;
}

/** The report, from the output of `npm audit --json`. */
export function reportOf({ taskId, inputs, audit: { metadata, vulnerabilities } }) {
  const rank = ({ severity }) => SEVERITIES.indexOf(severity);
  const affected = Object.values(vulnerabilities).sort((one, other) => rank(one) - rank(other));
  const causes = ({ via }) => via.map((cause) => plain(cause.title ?? `Depends on ${cause}`)).join("; ");
  const packages = affected.map((found) =>
    row(plain(found.name), found.severity, plain(found.range), found.isDirect ? "yes" : "no", causes(found)),
  );
  return `# Security audit

Task: ${plain(taskId)}

## Inputs

${inputs.map((input) => `- ${input}`).join("\n")}
- \`npm audit --json\`, over ${metadata.dependencies.total} dependencies

## Severity counts

| Severity | Packages |
| --- | --- |
${SEVERITIES.map((severity) => row(severity, metadata.vulnerabilities[severity])).join("\n")}

## Affected packages

${packages.length > 0 ? ["| Package | Severity | Versions | Direct | Why |", "| --- | --- | --- | --- | --- |", ...packages].join("\n") : "None."}

## Advice

${affected.map((found) => `- ${adviceFor(found)}`).join("\n") || "Nothing needs to change now."}

## Uncertainties

- Only the advisories that the registry held at the time of the scan are counted.
- The lock file was scanned. What is installed or deployed may differ.
- No source code was read, so whether a flaw can be reached is not known.
- No fix was tried.
`;
}
