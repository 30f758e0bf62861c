/** The order of names, in the API's lists and the console's: `worker-2` comes before `worker-10`. */
export const { compare: compareNames } = new Intl.Collator("en", { numeric: true });
