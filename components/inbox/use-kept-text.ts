import { useState } from "react";

/** Text that outlasts a reload, a lost connection and signing in again. It is gone when the tab closes. */
export function useKeptText(name: string): [string, (text: string) => void] {
  const key = `inbox ${name}`;
  const [text, setText] = useState(() => sessionStorage.getItem(key) ?? "");
  return [
    text,
    (typed) => {
      setText(typed);
      if (typed) sessionStorage.setItem(key, typed);
      else sessionStorage.removeItem(key);
    },
  ];
}
