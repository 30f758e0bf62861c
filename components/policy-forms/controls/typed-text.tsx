"use client";

import { type ComponentProps, createContext, use, useEffect, useEffectEvent, useState } from "react";
import { Input, Textarea } from "@/components/ui/input";

/** How long typing must pause before it is passed on. Each edit of a draft rewrites its whole text. */
export const TypingPause = createContext(0);

type TypedTextProps = Pick<ComponentProps<"input">, "aria-label" | "className" | "placeholder" | "list"> & {
  value: string;
  onChange: (text: string) => void;
  rows?: number;
};

/** Shows what is typed until it loses focus, so that "1." is not tidied to "1" under the caret. */
export function TypedText({ value, onChange, rows, ...props }: TypedTextProps) {
  const pause = use(TypingPause);
  const [typed, setTyped] = useState<{ text: string; sent: boolean }>();

  function send() {
    if (!typed || typed.sent) return;
    setTyped({ ...typed, sent: true });
    onChange(typed.text);
  }
  const sendLatest = useEffectEvent(send);
  useEffect(() => {
    if (!typed || typed.sent) return;
    const timer = setTimeout(() => sendLatest(), pause);
    return () => clearTimeout(timer);
  }, [typed, pause]);

  const control = {
    ...props,
    value: typed?.text ?? value,
    autoComplete: "off",
    autoCapitalize: "off",
    spellCheck: false,
    onChange({ target: { value: text } }: { target: { value: string } }) {
      setTyped({ text, sent: pause === 0 });
      if (pause === 0) onChange(text);
    },
    onBlur() {
      send();
      setTyped(undefined);
    },
  };
  return rows ? <Textarea rows={rows} {...control} /> : <Input {...control} />;
}
