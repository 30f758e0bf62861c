import { Field } from "@/components/ui/field";
import { hasKeyboard } from "@/components/ui/has-keyboard";
import { Input, Textarea } from "@/components/ui/input";
import { VisibleText } from "@/components/ui/visible-text";
import { asTyped, type Typed } from "./edited-arguments";
import type { Fields } from "./wording";

type EditorProps = { original: Fields; typed: Typed; faults: Map<string, string>; onChange: (typed: Typed) => void };

export function ArgumentsEditor({ original, typed, faults, onChange }: EditorProps) {
  return Object.entries(original).map(([name, value], index) => {
    const text = Object.hasOwn(typed, name) ? typed[name] : asTyped(value);
    const isLeftOut = text === null;
    const control = {
      value: text ?? "",
      disabled: isLeftOut,
      placeholder: isLeftOut ? "Left out" : undefined,
      autoFocus: index === 0 && hasKeyboard(),
      autoCapitalize: "off",
      autoCorrect: "off",
      spellCheck: false,
      onChange: ({ target }: { target: { value: string } }) => onChange({ ...typed, [name]: target.value }),
    };
    const isLong = typeof value === "object" || /[\r\n]|.{40}/.test(asTyped(value));
    return (
      <div key={name} className="relative">
        <Field label={<VisibleText text={name} />} error={faults.get(name)}>
          {isLong ? (
            <Textarea {...control} className="field-sizing-content" />
          ) : (
            <Input {...control} inputMode={typeof value === "number" ? "decimal" : undefined} />
          )}
        </Field>
        <div className="absolute top-0 right-0">
          <button
            type="button"
            className="link touch-target text-xs"
            aria-label={`${isLeftOut ? "Keep" : "Leave out"} ${name}`}
            onClick={() =>
              onChange(
                isLeftOut
                  ? Object.fromEntries(Object.entries(typed).filter(([key]) => key !== name))
                  : { ...typed, [name]: null },
              )
            }
          >
            {isLeftOut ? "Keep" : "Leave out"}
          </button>
        </div>
      </div>
    );
  });
}
