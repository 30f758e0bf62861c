import { build } from "./built";

/** Builds before the first test, so that no test's time limit has to cover it. */
export default async function setup() {
  await build();
}
