export function Avatar({ name }: { name: string }) {
  return (
    <span
      aria-hidden="true"
      className="grid size-6 shrink-0 place-items-center rounded-full bg-accent-soft font-semibold text-[11px] text-accent uppercase"
    >
      {Array.from(name)[0]}
    </span>
  );
}
