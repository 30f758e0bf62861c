"use client";

import { Eye, EyeOff } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { MIN_PASSWORD_LENGTH } from "@/lib/contracts/session";

export function NewPasswordField({ label = "Password", error }: { label?: string; error?: string }) {
  const [shown, setShown] = useState(false);
  return (
    <Field label={label} error={error} hint={error ? undefined : `At least ${MIN_PASSWORD_LENGTH} characters.`}>
      <div className="relative">
        <Input
          name="password"
          type={shown ? "text" : "password"}
          autoComplete="new-password"
          required
          className="pr-11"
        />
        <Button
          variant="ghost"
          size="icon"
          aria-label="Show what I type"
          aria-pressed={shown}
          onClick={() => setShown(!shown)}
          className="absolute top-0 right-0 md:top-0.5 md:right-0.5"
        >
          {shown ? <EyeOff /> : <Eye />}
        </Button>
      </div>
    </Field>
  );
}
