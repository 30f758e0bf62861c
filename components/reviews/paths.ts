export const reviewPath = (id: string) => `/reviews/${encodeURIComponent(id)}`;
