import type { Services } from "@/lib/server/services";

/** State that one feature keeps for as long as the server runs, made on first use. */
export function perServer<State>(create: (services: Services) => State): (services: Services) => State {
  const states = new WeakMap<Services, State>();
  return (services) => {
    const state = states.get(services) ?? create(services);
    states.set(services, state);
    return state;
  };
}
