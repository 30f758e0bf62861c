import { useQuery } from "@tanstack/react-query";
import { api } from "./client";

export function useEnvironments(): string[] {
  const { data } = useQuery({ queryKey: ["agents", "environments"], queryFn: () => api("GET /api/v1/environments") });
  return [...new Set(["production", ...(data?.items ?? []).map(({ name }) => name)])];
}
