"use client";

import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useRef } from "react";
import { Button } from "./button";
import { cn } from "./cn";
import { Form } from "./form";
import { hasKeyboard } from "./has-keyboard";
import { returnFocus } from "./return-focus";

export type DialogProps = {
  open: boolean;
  onOpenChange: (open: boolean) => void;
  title: ReactNode;
  description?: ReactNode;
  /** Stays in view while the body scrolls. */
  footer?: ReactNode;
  /** Makes body and footer one form, so that Enter and a `type="submit"` button both submit. */
  onSubmit?: (values: FormData) => void;
  /** A click outside does not close it. A form is always so, or a slip would lose what was typed. */
  sticky?: boolean;
  className?: string;
  children?: ReactNode;
};

/** `isForReading` starts the focus on the body, where the arrow keys scroll and Enter does nothing. */
function Panel({ isForReading, ...props }: DialogProps & { isForReading?: boolean }) {
  const { open, onOpenChange, title, description, footer, onSubmit, sticky, className, children } = props;
  const body = useRef<HTMLDivElement>(null);
  const layout = "flex min-h-0 flex-1 flex-col gap-0";
  const content = (
    <>
      <div ref={body} tabIndex={-1} className="min-h-0 flex-1 overflow-y-auto px-5 pt-1 pb-5 outline-none empty:p-0">
        {children}
      </div>
      {footer && <div className="flex flex-wrap justify-end gap-2 border-t px-5 py-3 max-md:*:flex-1">{footer}</div>}
    </>
  );
  return (
    <Radix.Root open={open} onOpenChange={onOpenChange}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 animate-fade bg-scrim" />
        <Radix.Content
          {...(description ? {} : { "aria-describedby": undefined })}
          onInteractOutside={(event) => (sticky || onSubmit) && event.preventDefault()}
          onOpenAutoFocus={(event) => {
            if (onSubmit && !isForReading && hasKeyboard()) return;
            event.preventDefault();
            body.current?.focus();
          }}
          onCloseAutoFocus={returnFocus}
          className={cn(
            "fixed z-40 flex animate-rise flex-col border bg-surface shadow-overlay outline-none max-md:inset-x-0 max-md:bottom-0 max-md:max-h-[92dvh] max-md:rounded-t-2xl max-md:pb-[env(safe-area-inset-bottom)] md:rounded-xl",
            className,
          )}
        >
          <div className="wrap-anywhere py-4 pr-14 pl-5">
            <Radix.Title className="font-semibold text-base">{title}</Radix.Title>
            {description && <Radix.Description className="mt-1 text-muted">{description}</Radix.Description>}
          </div>
          {onSubmit ? (
            <Form className={layout} onSubmit={onSubmit}>
              {content}
            </Form>
          ) : (
            <div className={layout}>{content}</div>
          )}
          <Radix.Close asChild>
            <Button
              variant="ghost"
              size="icon"
              aria-label="Close"
              className="absolute top-1.5 right-2 md:top-3.5 md:right-3.5"
            >
              <X />
            </Button>
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

const sizes = {
  normal: "md:top-[12dvh] md:max-h-[80dvh] md:max-w-md",
  large: "md:top-[5dvh] md:max-h-[90dvh] md:max-w-3xl",
};

/** Centred on a desktop, a bottom sheet on a phone. */
export function Dialog({ size = "normal", className, ...props }: DialogProps & { size?: keyof typeof sizes }) {
  return (
    <Panel
      isForReading={size === "large"}
      className={cn("md:inset-x-4 md:mx-auto", sizes[size], className)}
      {...props}
    />
  );
}

/** A side panel on a desktop, a bottom sheet on a phone. */
export function Sheet({ className, ...props }: DialogProps) {
  return <Panel className={cn("md:inset-y-2 md:right-2 md:w-[calc(100%-1rem)] md:max-w-lg", className)} {...props} />;
}

/** The usual footer of a dialog with `onSubmit`. */
export function DialogActions({ submit, pending, danger }: { submit: string; pending?: boolean; danger?: boolean }) {
  return (
    <>
      <Radix.Close asChild>
        <Button>Cancel</Button>
      </Radix.Close>
      <Button type="submit" variant={danger ? "danger" : "primary"} pending={pending}>
        {submit}
      </Button>
    </>
  );
}
