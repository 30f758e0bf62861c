import { isObject, type JsonObject } from "@/lib/policy/json";
import { Source } from "@/lib/policy/reading/source";

/** Arguments as a person types them: one `name: value` a line, or JSON. */
export function readValues(text: string): { value?: JsonObject; error?: string } {
  if (text.trim() === "") return {};
  const { value, problems } = new Source(text);
  if (isObject(value)) return { value };
  const [problem] = problems;
  return {
    error: problem ? `Line ${problem.line}: ${problem.message} ${problem.remedy}` : 'Write each as "name: value".',
  };
}
