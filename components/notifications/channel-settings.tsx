import { Field } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { Input, Select } from "@/components/ui/input";
import type { ChannelSettings, ChannelType } from "@/lib/contracts/notifications";

export const SETTINGS_FIELDS = ["settings.url", "settings.host", "settings.port", "settings.from"] as const;

type Errors = Partial<Record<(typeof SETTINGS_FIELDS)[number], string>>;

const USUAL_PORTS = { starttls: 587, tls: 465, none: 25 };

const ADDRESS_HINTS = {
  slack: "The address of an incoming webhook. Everyone in that chat sees the notices.",
  feishu: "The address of a custom bot. Everyone in that chat sees the notices.",
  webhook: "Gets each notice as signed JSON.",
};

export function chosenSettings(type: ChannelType, values: FormData): ChannelSettings {
  if (type === "email") {
    const security = textOf(values, "security") as keyof typeof USUAL_PORTS;
    return {
      type,
      security,
      host: textOf(values, "host"),
      port: Number(textOf(values, "port") || USUAL_PORTS[security]),
      from: textOf(values, "from"),
      username: textOf(values, "username"),
      password: String(values.get("password")),
    };
  }
  const url = textOf(values, "url");
  return type === "feishu" ? { type, url, secret: textOf(values, "secret") } : { type, url };
}

export function SettingsFields({ type, errors }: { type: ChannelType; errors: Errors }) {
  if (type === "email") return <MailFields errors={errors} />;
  return (
    <>
      <Field label="Webhook address" hint={ADDRESS_HINTS[type]} error={errors["settings.url"]}>
        <Input name="url" required inputMode="url" autoComplete="off" placeholder="https://" />
      </Field>
      {type === "feishu" && (
        <Field label="Signing secret" hint="If the bot checks signatures.">
          <Input name="secret" type="password" autoComplete="new-password" />
        </Field>
      )}
    </>
  );
}

function MailFields({ errors }: { errors: Errors }) {
  return (
    <div className="grid grid-cols-2 gap-x-3 gap-y-4">
      <Field label="SMTP server" error={errors["settings.host"]} className="max-md:col-span-2">
        <Input name="host" required placeholder="smtp.example.com" />
      </Field>
      <Field label="From" error={errors["settings.from"]} className="max-md:col-span-2">
        <Input name="from" required inputMode="email" placeholder="gatehouse@example.com" />
      </Field>
      <Field label="Encryption">
        <Select name="security">
          <option value="starttls">STARTTLS (587)</option>
          <option value="tls">TLS (465)</option>
          <option value="none">None (25)</option>
        </Select>
      </Field>
      <Field label="Port" error={errors["settings.port"]}>
        <Input name="port" type="number" min={1} max={65535} placeholder="The usual" />
      </Field>
      <Field label="User name">
        <Input name="username" autoComplete="off" />
      </Field>
      <Field label="Password">
        <Input name="password" type="password" autoComplete="new-password" />
      </Field>
    </div>
  );
}
