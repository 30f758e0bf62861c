import { cva, type VariantProps } from "class-variance-authority";
import { LoaderCircle } from "lucide-react";
import type { ComponentProps } from "react";
import { cn } from "./cn";
import { Link } from "./link";

export const buttonStyles = cva(
  "inline-flex shrink-0 select-none items-center justify-center gap-1.5 whitespace-nowrap rounded-md font-medium transition-colors disabled:cursor-not-allowed disabled:opacity-50 [&_svg]:size-4 [&_svg]:shrink-0",
  {
    variants: {
      variant: {
        primary: "bg-accent-solid text-white shadow-card hover:brightness-95",
        secondary: "border border-line-strong bg-surface text-ink shadow-card hover:bg-subtle",
        ghost: "text-muted hover:bg-hover hover:text-ink",
        danger: "bg-deny-solid text-white shadow-card hover:brightness-95",
      },
      size: {
        sm: "h-11 px-3 text-sm md:h-7 md:px-2.5 md:text-xs md:[&_svg]:size-3.5",
        md: "h-11 px-4 text-sm md:h-8 md:px-3",
        lg: "h-12 px-5 text-base md:h-10 md:text-sm",
        icon: "size-11 md:size-7",
      },
    },
    defaultVariants: { variant: "secondary", size: "md" },
  },
);

type Look = VariantProps<typeof buttonStyles>;
export type ButtonProps = ComponentProps<"button"> & Look & { pending?: boolean };

export function Button({ variant, size, pending, onClick, className, children, ...props }: ButtonProps) {
  return (
    <button
      type="button"
      // Not `disabled`, which would drop the keyboard's focus.
      aria-disabled={pending || undefined}
      onClick={pending ? (event) => event.preventDefault() : onClick}
      className={cn(
        buttonStyles({ variant, size }),
        pending && "opacity-50 [&>svg:not(:first-child)]:hidden",
        className,
      )}
      {...props}
    >
      {pending && <LoaderCircle className="animate-spin" />}
      {children}
    </button>
  );
}

export function ButtonLink({ variant, size, className, ...props }: ComponentProps<typeof Link> & Look) {
  return <Link className={cn(buttonStyles({ variant, size }), className)} {...props} />;
}
