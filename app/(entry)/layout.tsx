import type { ReactNode } from "react";
import { EntryFrame } from "@/components/sign-in/entry-frame";

export default function Layout({ children }: { children: ReactNode }) {
  return <EntryFrame>{children}</EntryFrame>;
}
