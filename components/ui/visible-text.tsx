import { cn } from "./cn";
import { revealHidden } from "./hidden-characters";

/** For any text that an agent or a user wrote. It keeps line breaks, wraps, and can't reorder the text around it. */
export function VisibleText({ text, className }: { text: string; className?: string }) {
  return (
    <bdi dir="ltr" className={cn("wrap-anywhere whitespace-break-spaces", className)}>
      {revealHidden(text).map((part) =>
        part.hidden ? (
          <mark
            key={part.at}
            title="Invisible or direction-changing characters"
            className="mx-px rounded-sm bg-high-soft px-1 font-mono text-[0.8em] text-high"
          >
            {part.text}
          </mark>
        ) : (
          part.text
        ),
      )}
    </bdi>
  );
}
