import { Command } from "cmdk";
import { Bot, Gauge, type LucideIcon, Route, ScrollText, Search, Settings, Upload } from "lucide-react";
import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";
import { usePermitted } from "@/components/api/viewer";
import { returnFocus } from "@/components/ui/return-focus";
import { searchFor } from "@/components/ui/search";
import { mayLeave } from "@/components/ui/use-unsaved-guard";
import { SECTIONS, SETTINGS_TABS, type Section, UTILITIES } from "./navigation";
import { agentPath, pastedRequestId, requestPath } from "./paths";
import { useAgentNames } from "./queries";

const MOST_IN_A_GROUP = 30;

const INNER_PAGES: Section[] = [
  { href: "/inbox/fatigue", label: "Approval fatigue", icon: Gauge, permission: "monitoring.read" },
  { href: "/import", label: "Import a policy", icon: Upload, permission: "agents.write" },
  { href: "/audit/integrity", label: "Integrity of the log", icon: ScrollText, permission: "audit.read" },
  { href: "/audit/retention", label: "Retention of the log", icon: ScrollText, permission: "audit.read" },
];

type Choice = { href: string; label: string; icon: LucideIcon };

export default function CommandPalette({ onClose }: { onClose: () => void }) {
  const router = useRouter();
  const [typed, setTyped] = useState("");
  useEffect(() => () => void setTimeout(returnFocus), []);
  const finds = searchFor(typed);
  const matching = (choices: Choice[]) => choices.filter(({ label }) => finds(label));
  const requestId = pastedRequestId(typed);
  const groups: Record<string, Choice[]> = {
    Pages: matching(usePermitted([...SECTIONS, ...UTILITIES, ...INNER_PAGES])),
    Settings: matching(usePermitted(SETTINGS_TABS).map((tab) => ({ ...tab, icon: Settings }))),
    Agents: matching(useAgentNames().map((name) => ({ href: agentPath(name), label: name, icon: Bot }))),
    Requests: requestId ? [{ href: requestPath(requestId), label: `Open request ${requestId}`, icon: Route }] : [],
  };

  function go(href: string) {
    onClose();
    if (mayLeave()) router.push(href);
  }

  return (
    <Command.Dialog
      open
      onOpenChange={onClose}
      label="Search"
      loop
      shouldFilter={false}
      vimBindings={false}
      overlayClassName="fixed inset-0 z-40 animate-fade bg-scrim"
      contentClassName="fixed inset-x-3 top-3 z-40 mx-auto max-w-xl animate-rise overflow-hidden rounded-xl border bg-raised shadow-overlay md:top-[14dvh]"
    >
      <div className="flex items-center gap-2.5 border-b px-4">
        <Search className="size-4 text-muted" />
        <Command.Input
          value={typed}
          onValueChange={setTyped}
          onPaste={({ clipboardData }) => {
            const text = clipboardData.getData("text");
            const id = pastedRequestId(text);
            const namesSomethingElse = Object.values(groups)
              .flat()
              .some(({ label }) => label.includes(text.trim()));
            if (id && typed === "" && !namesSomethingElse) go(requestPath(id));
          }}
          placeholder="Search, or paste a request_id"
          className="h-12 min-w-0 flex-1 text-base outline-none placeholder:text-muted md:text-sm"
        />
      </div>
      <Command.List className="max-h-[min(24rem,70dvh)] scroll-py-2 overflow-y-auto p-1.5">
        <Command.Empty className="py-8 text-center text-muted">Nothing matches.</Command.Empty>
        {Object.entries(groups)
          .filter(([, choices]) => choices.length > 0)
          .map(([heading, choices]) => (
            <Command.Group
              key={heading}
              heading={<p className="px-2.5 pt-2 pb-1 font-medium text-muted text-xs">{heading}</p>}
            >
              {choices.slice(0, MOST_IN_A_GROUP).map(({ href, label, icon: Icon }) => (
                <Command.Item
                  key={href}
                  value={href}
                  onSelect={() => go(href)}
                  className="flex h-11 cursor-pointer items-center gap-2.5 rounded-md px-2.5 aria-selected:bg-hover md:h-9"
                >
                  <Icon className="size-4 shrink-0 text-muted" />
                  <span className="truncate">{label}</span>
                </Command.Item>
              ))}
            </Command.Group>
          ))}
      </Command.List>
    </Command.Dialog>
  );
}
