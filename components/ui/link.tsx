import NextLink from "next/link";
import type { ComponentProps } from "react";

/** Not prefetched: that would download every page's script on a phone that came for one. */
export function Link(props: ComponentProps<typeof NextLink>) {
  return <NextLink prefetch={false} {...props} />;
}
