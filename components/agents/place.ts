/** An agent in one environment. */
export type Place = { environment: string; agent: string };

export const isSamePlace = (a: Place, b: Place) => a.agent === b.agent && a.environment === b.environment;
