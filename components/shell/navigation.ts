import {
  Activity,
  Bot,
  Cpu,
  Filter,
  Grid3x3,
  Inbox,
  LayoutDashboard,
  type LucideIcon,
  Plug,
  ScanSearch,
  ScrollText,
  Settings,
  Target,
  Wrench,
} from "lucide-react";

import type { Permission } from "@/lib/contracts/roles";

export type Destination = { href: string; label: string; permission?: Permission };
export type Section = Destination & { icon: LucideIcon; group?: (typeof GROUPS)[number] };

/** The sidebar's headings. Sections with none come first. */
export const GROUPS = [undefined, "Policy", "Watch"] as const;

/** In order of importance: a phone's bar holds the first four that the viewer may open, and More holds the rest. */
export const SECTIONS: Section[] = [
  { href: "/", label: "Overview", icon: LayoutDashboard, permission: "overview.read" },
  { href: "/inbox", label: "Inbox", icon: Inbox, permission: "approvals.read" },
  { href: "/monitoring", label: "Monitoring", icon: Activity, permission: "monitoring.read", group: "Watch" },
  { href: "/agents", label: "Agents", icon: Bot, permission: "agents.read", group: "Policy" },
  { href: "/reviews", label: "Reviews", icon: ScanSearch, permission: "requests.read" },
  { href: "/audit", label: "Audit log", icon: ScrollText, permission: "audit.read", group: "Watch" },
  { href: "/matrix", label: "Matrix", icon: Grid3x3, permission: "agents.read", group: "Policy" },
  { href: "/tools", label: "Tools", icon: Wrench, permission: "agents.read", group: "Policy" },
  { href: "/filters", label: "Filters", icon: Filter, permission: "audit.read", group: "Policy" },
  { href: "/drills", label: "Drills", icon: Target, permission: "agents.read", group: "Policy" },
  { href: "/runtimes", label: "Runtimes", icon: Cpu, permission: "monitoring.read", group: "Watch" },
];

/** At the foot of the sidebar. */
export const UTILITIES: Section[] = [
  { href: "/connect", label: "Connect an agent", icon: Plug, permission: "keys.manage" },
  { href: "/settings", label: "Settings", icon: Settings },
];

export const SETTINGS_TABS: Destination[] = [
  { href: "/settings/account", label: "Account" },
  { href: "/settings/notifications", label: "Notifications" },
  { href: "/settings/passkeys", label: "Passkeys", permission: "approvals.decide" },
  { href: "/settings/people", label: "People", permission: "people.manage" },
  { href: "/settings/keys", label: "Runtime keys", permission: "keys.manage" },
  { href: "/settings/environments", label: "Environments", permission: "settings.manage" },
  { href: "/settings/guardrails", label: "Guardrails", permission: "agents.read" },
];
