"use client";

import { useState } from "react";
import { formatNumber } from "./format";
import { VisibleText } from "./visible-text";

const SHOWN = 3;

/** "a, b, c and 37 more", where a press shows the rest. */
export function FewNames({ names }: { names: string[] }) {
  const [all, setAll] = useState(false);
  if (all || names.length <= SHOWN + 1) return <VisibleText text={names.join(", ")} />;
  return (
    <>
      <VisibleText text={names.slice(0, SHOWN).join(", ")} /> and{" "}
      <button type="button" className="link touch-target" onClick={() => setAll(true)}>
        {formatNumber(names.length - SHOWN)} more
      </button>
    </>
  );
}
