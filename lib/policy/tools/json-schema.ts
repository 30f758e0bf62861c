import { _, Ajv, type CodeKeywordDefinition, type ErrorObject, type Options } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { fullFormats } from "ajv-formats/dist/formats.js";
import { isObject, type JsonObject } from "@/lib/policy/json";
import { quote, Refusal } from "@/lib/policy/refusal";
import { sharing } from "@/lib/policy/sharing";
import { quickYes } from "./flat-schema";
import { schemaPattern } from "./linear-pattern";

/** Says what doesn't fit, or undefined when all does. */
export type SchemaCheck = (value: unknown) => string | undefined;

const CHECKED_FORMATS = ["date", "time", "date-time", "email", "hostname", "ipv4", "ipv6", "uri", "uuid"] as const;

const linearRegExp = Object.assign((source: string) => ({ test: schemaPattern(source), toString: () => source }), {
  code: "schemaPattern",
});

function optionsFor(checksSchemas: boolean): Options {
  return {
    strict: false,
    strictNumbers: true,
    logger: false,
    ownProperties: true,
    addUsedSchema: false,
    meta: checksSchemas,
    validateSchema: false,
    formats: Object.fromEntries(CHECKED_FORMATS.map((format) => [format, fullFormats[format]])),
    // Tidying the generated code takes half the time of compiling it, and V8 does that again anyway.
    code: { regExp: linearRegExp, optimize: false },
  };
}

function isDraft7(schema: JsonObject): boolean {
  return typeof schema.$schema === "string" ? /draft-0\d/.test(schema.$schema) : false;
}

function sortedMembers(_key: string, value: unknown): unknown {
  return isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

const MAX_REFERENCES = 500_000;
let referencesFollowed = 0;

function countReference(): void {
  if (++referencesFollowed > MAX_REFERENCES) throw new Refusal("It takes too many steps to check against its schema.");
}

/** Branches that refer to one definition can take twice as long for each level of a value. */
function countingReferences(ajv: Ajv): Ajv {
  for (const keyword of ["$ref", "$dynamicRef", "$recursiveRef"]) {
    const definition = ajv.getKeyword(keyword) as CodeKeywordDefinition | false;
    if (!definition) continue;
    const code: typeof definition.code = (context) => {
      context.gen.code(_`${context.gen.scopeValue("func", { ref: countReference })}()`);
      definition.code(context);
    };
    ajv.removeKeyword(keyword).addKeyword({ keyword, schemaType: "string", code });
  }
  return ajv;
}

function createAjv(draft7: boolean): Ajv {
  const ajv = countingReferences(draft7 ? new Ajv(optionsFor(false)) : new Ajv2020(optionsFor(false)));
  // Ajv compares every pair of items.
  return ajv.removeKeyword("uniqueItems").addKeyword({
    keyword: "uniqueItems",
    type: "array",
    error: { message: "must not repeat an item" },
    errors: false,
    validate: (unique: boolean, items: unknown[]) =>
      !unique || new Set(items.map((item) => JSON.stringify(item, sortedMembers))).size === items.length,
  });
}

const sharedCheck = sharing<SchemaCheck>();

/** One for each policy, so that what Ajv keeps goes when the policy's validators do. */
export class SchemaCompiler {
  private readonly dialects = new Map<boolean, Ajv>();
  private readonly held = new Set<SchemaCheck>();

  /** Needs `eval`. Throws if the schema can't be compiled. */
  compile(schema: JsonObject): SchemaCheck {
    const check = sharedCheck(JSON.stringify(schema), () => this.create(schema));
    this.held.add(check);
    return check;
  }

  private create(schema: JsonObject): SchemaCheck {
    const surelyFits = quickYes(schema);
    let thorough = surelyFits ? undefined : this.withAjv(schema);
    return (value) => {
      if (surelyFits?.(value)) return undefined;
      thorough ??= this.withAjv(schema);
      return thorough(value);
    };
  }

  withAjv(schema: JsonObject): SchemaCheck {
    const draft7 = isDraft7(schema);
    const ajv = this.dialects.get(draft7) ?? createAjv(draft7);
    this.dialects.set(draft7, ajv);
    // An $async validator answers with a promise, which would pass for a yes.
    const validate = ajv.compile({ ...schema, $async: false });
    return (value) => {
      referencesFollowed = 0;
      return validate(value) ? undefined : describe(validate.errors?.at(-1));
    };
  }
}

function describe(error: ErrorObject | undefined): string {
  const where = error?.instancePath ? quote(error.instancePath.slice(1).replaceAll("/", ".")) : "it";
  const detail = error?.params.allowedValues ?? error?.params.additionalProperty;
  return `${where} ${error?.message}${detail === undefined ? "" : ` (${JSON.stringify(detail).slice(0, 200)})`}`;
}

const metaCheckers = new Map<boolean, Ajv>();

/** The first place where a schema breaks the rules of JSON Schema itself. */
export function schemaFault(schema: JsonObject): { path: string[]; message: string } | undefined {
  const draft7 = isDraft7(schema);
  const ajv = metaCheckers.get(draft7) ?? (draft7 ? new Ajv(optionsFor(true)) : new Ajv2020(optionsFor(true)));
  metaCheckers.set(draft7, ajv);
  if (ajv.validateSchema({ ...schema, $schema: undefined })) return undefined;
  const error = ajv.errors?.[0];
  const path = (error?.instancePath ?? "").split("/").slice(1);
  const allowed = error?.params.allowedValues as unknown[] | undefined;
  return {
    path: path.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~")),
    message: allowed ? `must be one of ${allowed.join(", ")}` : (error?.message ?? "is not valid"),
  };
}
