import { compileVerified, type Policy } from "@/lib/policy/compile";
import { formatPath } from "@/lib/policy/rule-path";
import type { PolicyDocument } from "@/lib/policy/schema/document";
import { SchemaCompiler, schemaFault } from "@/lib/policy/tools/json-schema";
import { type ReadOptions, readDocument } from "./document";
import { PolicyError, type PolicyProblem } from "./problems";

export type PolicyResult = { ok: true; policy: Policy } | { ok: false; problems: PolicyProblem[] };

/** Validates and compiles a policy, given as YAML or JSON text or as a value. */
export function readPolicy(source: unknown, options: Pick<ReadOptions, "now"> = {}): PolicyResult {
  const result = readDocument(source, { ...options, check: jsonSchemaProblems });
  return result.ok ? { ok: true, policy: compileVerified(result.document) } : result;
}

/** As `readPolicy`, but throws a PolicyError. */
export function compilePolicy(documentOrText: unknown, options?: Pick<ReadOptions, "now">): Policy {
  const result = readPolicy(documentOrText, options);
  if (!result.ok) throw new PolicyError(result.problems);
  return result.policy;
}

function* jsonSchemaProblems(document: PolicyDocument): Generator<PolicyProblem> {
  const compiler = new SchemaCompiler();
  const remedy = "Correct the JSON Schema.";
  for (const [name, tool] of Object.entries(document.tools ?? {})) {
    for (const key of ["input", "output"] as const) {
      const schema = tool[key];
      if (schema === undefined) continue;
      const fault = schemaFault(schema);
      const path = ["tools", name, key, ...(fault?.path ?? [])];
      try {
        if (fault) yield { message: `${formatPath(path)} ${fault.message}.`, remedy, path };
        else compiler.compile(schema);
      } catch (error) {
        yield { message: `${formatPath(path)} can't be used: ${(error as Error).message}`, remedy, path };
      }
    }
  }
}
