import { Badge } from "@/components/ui/badge";

const TONES = ["neutral", "warning", "severe", "danger"] as const;

export function LevelBadge({ level }: { level: number }) {
  return (
    <Badge dot tone={TONES[level]}>
      Level {level}
    </Badge>
  );
}
