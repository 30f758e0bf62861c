"use client";

import { CloudAlert } from "lucide-react";
import type { ReactNode } from "react";
import { ApiError } from "@/lib/client";
import { Button } from "./button";
import { Callout, errorMessage } from "./callout";
import { EmptyState } from "./empty-state";
import { SkeletonRows } from "./skeleton";

type QueryStateProps<Data> = {
  query: { data: Data | undefined; error: unknown; isFetching: boolean; refetch: () => unknown };
  loading?: ReactNode;
  empty?: ReactNode;
  /** By default: an empty array, `{ items: [] }`, or pages of those. */
  isEmpty?: (data: Data) => boolean;
  children: (data: Data) => ReactNode;
};

function hasNoItems(data: unknown): boolean {
  if (Array.isArray(data)) return data.length === 0;
  if (typeof data !== "object" || data === null) return false;
  if ("pages" in data && Array.isArray(data.pages)) return data.pages.every(hasNoItems);
  return "items" in data && hasNoItems(data.items);
}

/** A failed refresh keeps what was shown, and whatever was typed into it, and says that it may be old. */
export function QueryState<Data>({ query, loading, empty, isEmpty = hasNoItems, children }: QueryStateProps<Data>) {
  const { data, error } = query;
  const retry = (
    <Button size="sm" pending={query.isFetching} onClick={() => query.refetch()}>
      Try again
    </Button>
  );
  if (data === undefined) {
    if (!error) return loading ?? <SkeletonRows />;
    const isMissing = error instanceof ApiError && error.status === 404;
    return (
      <EmptyState
        icon={CloudAlert}
        title={isMissing ? "Not found" : "This could not be loaded"}
        actions={!isMissing && retry}
      >
        <p role="alert">{errorMessage(error)}</p>
      </EmptyState>
    );
  }
  return (
    <>
      {Boolean(error) && (
        <Callout tone="warning" title="This may be out of date" action={retry}>
          {errorMessage(error)}
        </Callout>
      )}
      {empty && isEmpty(data) ? empty : children(data)}
    </>
  );
}
