import { maskSecrets } from "@/lib/filters";
import { isObject } from "@/lib/policy/json";
import type { Services } from "@/lib/server/services";
import type { SealedCall } from "./approval-record";

export interface ShownArguments {
  args: unknown;
  edited_args?: unknown;
  args_cut: boolean;
}

/** What an approver sees of an open request. */
export function shownArguments({ request, editedArgs }: SealedCall): ShownArguments {
  return { args: maskSecrets(request.args ?? {}).value, edited_args: maskSecrets(editedArgs).value, args_cut: false };
}

export function sealCall({ vault }: Services, id: string, call: SealedCall) {
  return {
    sealedCall: vault.seal(id, JSON.stringify(call)),
    sealedBrief: vault.seal(id, JSON.stringify(inBrief(shownArguments(call)))),
  };
}

const BRIEF = { characters: 1000, fields: 8, fieldCharacters: 200 };

export function inBrief(shown: ShownArguments): ShownArguments {
  if (JSON.stringify(shown).length <= BRIEF.characters) return shown;
  const { args, edited_args } = shown;
  return { args: shortFields(args), edited_args: edited_args && shortFields(edited_args), args_cut: true };
}

function shortFields(args: unknown) {
  const fields = Object.entries(isObject(args) ? args : {});
  return Object.fromEntries(
    fields.filter((field) => JSON.stringify(field).length <= BRIEF.fieldCharacters).slice(0, BRIEF.fields),
  );
}
