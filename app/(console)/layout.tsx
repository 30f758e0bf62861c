import type { ReactNode } from "react";
import { Shell } from "@/components/shell/shell";
// In the layout's script, or the browser would ask for it last and wake no page until it came.
import "./error";
import { readAhead } from "./read-ahead";

export default async function Layout({ children }: { children: ReactNode }) {
  return <Shell viewer={await readAhead((api, options) => api("GET /api/v1/me", options))}>{children}</Shell>;
}
