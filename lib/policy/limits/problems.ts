import { own } from "@/lib/policy/json";
import { type PolicyProblem, suggest } from "@/lib/policy/reading/problems";
import { quote } from "@/lib/policy/refusal";
import type { PolicyDocument } from "@/lib/policy/schema/document";
import { inputOf } from "@/lib/policy/tools/built-in";
import { declarationOf } from "@/lib/policy/tools/declared";

/** A budget that names the wrong tool or argument would silently count nothing. */
export function* budgetProblems({ budgets = {}, tools = {} }: PolicyDocument): Generator<PolicyProblem> {
  for (const [name, budget] of Object.entries(budgets)) {
    const at = ["budgets", name];
    if (Object.keys(budget.above).length === 0) {
      const remedy = "Give an amount for medium, high or deny.";
      yield { message: `The budget ${name} has no amount.`, remedy, path: [...at, "above"] };
    }
    for (const [index, toolName] of budget.tools.entries()) {
      const tool = own(tools, toolName);
      if (!tool) {
        const message = `The budget ${name} names ${quote(toolName)}, which the policy doesn't list.`;
        yield { message, remedy: suggest(toolName, Object.keys(tools)), path: [...at, "tools", index] };
      } else if (budget.sum !== undefined) {
        const found = declarationOf(inputOf(toolName, tool) ?? {}, budget.sum);
        const isDeclared = !("candidates" in found);
        if (isDeclared && (found.types.size === 0 || found.types.has("number") || found.types.has("integer"))) continue;
        const message = `The input of ${toolName} doesn't declare a number ${quote(budget.sum)}.`;
        const remedy = isDeclared ? "Only numbers can be added up." : suggest(budget.sum, found.candidates);
        yield { message, remedy, path: [...at, "sum"] };
      }
    }
  }
}
