import { useMutation } from "@tanstack/react-query";
import { LogOut, Monitor, Moon, Sun } from "lucide-react";
import { useState } from "react";
import { useViewer } from "@/components/api/viewer";
import { signOut } from "@/components/sign-in/session";
import { ErrorCallout } from "@/components/ui/callout";
import { Segmented } from "@/components/ui/segmented";
import { InBrowser } from "@/components/ui/use-hydrated";
import { mayLeave } from "@/components/ui/use-unsaved-guard";
import { ROLE_DETAILS } from "@/lib/contracts/roles";
import { navRow } from "./nav-link";
import { parseTheme, THEME_COOKIE, type Theme } from "./theme";

const themes = [
  {
    value: "system",
    label: (
      <>
        <Monitor /> System
      </>
    ),
  },
  {
    value: "light",
    label: (
      <>
        <Sun /> Light
      </>
    ),
  },
  {
    value: "dark",
    label: (
      <>
        <Moon /> Dark
      </>
    ),
  },
] as const;

function ThemeSwitch() {
  const [theme, setTheme] = useState(() => parseTheme(document.documentElement.dataset.theme));

  function choose(next: Theme) {
    setTheme(next);
    document.documentElement.dataset.theme = next;
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain http
    document.cookie = `${THEME_COOKIE}=${next}; Path=/; Max-Age=31536000; SameSite=Lax`;
  }

  return <Segmented label="Theme" value={theme} onChange={choose} options={themes} className="flex" />;
}

export function AccountPanel() {
  const { email, roles } = useViewer();
  const leave = useMutation({ mutationFn: signOut });
  return (
    <div className="flex flex-col gap-1.5">
      <div className="px-2 py-1.5">
        <p className="wrap-anywhere font-medium">{email}</p>
        <p className="text-muted text-xs">{roles.map((role) => ROLE_DETAILS[role].label).join(", ")}</p>
      </div>
      <InBrowser>
        <ThemeSwitch />
      </InBrowser>
      <button type="button" disabled={leave.isPending} onClick={() => mayLeave() && leave.mutate()} className={navRow}>
        <LogOut />
        Sign out
      </button>
      <ErrorCallout error={leave.error} />
    </div>
  );
}
