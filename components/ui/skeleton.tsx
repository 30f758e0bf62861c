import { cn } from "./cn";

export function Skeleton({ className }: { className?: string }) {
  return <div className={cn("h-4 animate-pulse rounded bg-hover", className)} />;
}

export function SkeletonRows() {
  return (
    <div role="status" aria-label="Loading" className="flex flex-col gap-5 p-4">
      {["w-2/3", "w-5/6", "w-1/2", "w-3/4"].map((width) => (
        <Skeleton key={width} className={width} />
      ))}
    </div>
  );
}
