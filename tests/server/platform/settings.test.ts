import { homedir } from "node:os";
import { expect, test } from "vitest";
import { readSettings } from "@/lib/server/platform/settings";

test("by default the server is private to this machine, with its data in the checkout", () => {
  expect(readSettings({}, "/src/gatehouse")).toMatchObject({
    port: 3000,
    host: "127.0.0.1",
    dataFolder: "/src/gatehouse/data",
  });
});

test("an installed package keeps its data outside itself", () => {
  const root = "/usr/lib/node_modules/gatehouse-server";
  expect(readSettings({}, root).dataFolder).toBe(`${homedir()}/.local/share/gatehouse-server`);
  expect(readSettings({ XDG_DATA_HOME: "/xdg" }, root).dataFolder).toBe("/xdg/gatehouse-server");
});

test("values are read as people and secret stores write them", () => {
  const environment = {
    PORT: " 8080 ",
    HOST: "",
    DATABASE_URL: "postgres://app@/gatehouse?host=/run/postgresql",
    GATEHOUSE_SECRET: `${"s".repeat(32)}\n`,
    GATEHOUSE_PUBLIC_URL: "https://Gatehouse.example.com/",
    GATEHOUSE_DATA: "~/gatehouse",
  };
  expect(readSettings(environment, "/src")).toMatchObject({
    port: 8080,
    host: "127.0.0.1",
    databaseUrl: environment.DATABASE_URL,
    secret: "s".repeat(32),
    publicUrl: "https://gatehouse.example.com",
    dataFolder: `${homedir()}/gatehouse`,
  });
});

test.each([
  ["PORT", "http"],
  ["PORT", "70000"],
  ["GATEHOUSE_PUBLIC_URL", "gatehouse.example.org"],
  ["GATEHOUSE_PUBLIC_URL", "https://example.org/gatehouse"],
  ["GATEHOUSE_SECRET", "hunter2"],
  ["GATEHOUSE_ADMIN_KEY", "hunter2"],
  ["DATABASE_URL", "mysql://app:hunter2@db/gatehouse"],
  ["DATABASE_URL", "postgres://app:hunter2#1@db/gatehouse"],
  ["GATEHOUSE_LOG_LEVEL", "loud"],
])("%s=%s is refused by name, without repeating the value", (name, value) => {
  const read = () => readSettings({ [name]: value }, "/src");
  expect(read).toThrow(new RegExp(`^${name} must [^\\n]+$`));
  expect(read).not.toThrow(value);
});
