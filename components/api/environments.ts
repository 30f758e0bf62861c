import { useQuery } from "@tanstack/react-query";
import { api } from "./client";

export const useEnvironmentList = () =>
  useQuery({ queryKey: ["agents", "environments"], queryFn: () => api("GET /api/v1/environments") });

export function useEnvironments(): string[] {
  const { data } = useEnvironmentList();
  return [...new Set(["production", ...(data?.items ?? []).map(({ name }) => name)])];
}
