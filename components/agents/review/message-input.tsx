import { Input } from "@/components/ui/input";

export function MessageInput({ defaultValue }: { defaultValue?: string }) {
  return (
    <Input
      name="message"
      aria-label="Message"
      placeholder="What changed, and why"
      defaultValue={defaultValue}
      maxLength={1000}
      autoComplete="off"
      className="flex-1 basis-48"
    />
  );
}
