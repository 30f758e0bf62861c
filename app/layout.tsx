import type { Metadata, Viewport } from "next";
import { cookies, headers } from "next/headers";
import type { ReactNode } from "react";
import { parseTheme, THEME_COOKIE } from "@/components/shell/theme";
import { Toaster } from "@/components/ui/toast";
import "./globals.css";

export const metadata: Metadata = {
  title: { default: "Gatehouse", template: "%s · Gatehouse" },
  description: "Policies, approvals and audit for AI agents.",
  robots: { index: false },
};

export const viewport: Viewport = {
  viewportFit: "cover",
  interactiveWidget: "resizes-content",
  themeColor: [
    { media: "(prefers-color-scheme: light)", color: "#f8f8f9" },
    { media: "(prefers-color-scheme: dark)", color: "#0b0c0e" },
  ],
};

export default async function RootLayout({ children }: { children: ReactNode }) {
  // Reading a cookie also makes every page render per request, which the script nonce needs.
  const theme = parseTheme((await cookies()).get(THEME_COOKIE)?.value);
  const isLinux = (await headers()).get("user-agent")?.includes("X11");
  return (
    <html lang="en" data-theme={theme} data-linux={isLinux}>
      <body>
        {children}
        <Toaster />
      </body>
    </html>
  );
}
