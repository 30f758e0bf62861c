import * as z from "zod";
import { policyDocument } from "./document";

/** The format's shape, for editors. Whether its parts agree is beyond JSON Schema: `readPolicy` checks that. */
export function policyJsonSchema() {
  return { ...z.toJSONSchema(policyDocument, { io: "input" }), title: "Gatehouse policy" };
}
