import { useEffect, useState } from "react";
import { api } from "@/components/api/client";
import type { ReviewSoFar } from "@/lib/contracts/reviews";

/** A review as it streams in. It is made once for a text, so what is on the screen never shifts under its reader. */
export function useReview(source: string, environment: string, pin: boolean) {
  const [state, setState] = useState<{ review?: ReviewSoFar; error?: unknown }>({});
  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    setState({});
    streamReview({ source, environment, pin }, signal, (review) => setState({ review })).catch((error) => {
      if (!signal.aborted) setState((before) => ({ ...before, error }));
    });
    return () => leaving.abort();
  }, [source, environment, pin]);
  return state;
}

async function streamReview(body: object, signal: AbortSignal, show: (review: ReviewSoFar) => void): Promise<void> {
  const headers = { accept: "application/x-ndjson" };
  const response = await api.raw("POST /api/v1/policies/review", { body: JSON.stringify(body), headers, signal });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let review: ReviewSoFar | undefined;
  let unread = "";
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const lines = (unread + chunk.value).split("\n");
    unread = lines.pop() ?? "";
    for (const line of lines) review = { ...review, ...JSON.parse(line) };
    if (review) show(review);
  }
  if (!review?.unused) throw new Error(review?.error ?? "The review was cut off. Close it and open it again.");
}
