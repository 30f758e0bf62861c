"use client";

import { Plus } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { type JsonObject, listOf } from "@/lib/policy/json";
import { Disclosure } from "./controls/disclosure";
import { ProblemCount } from "./controls/problems";
import { listIn, objectIn, textFor, withKey } from "./controls/values";
import { SchemaField } from "./schema/schema-field";
import { schemaOfTest } from "./schema/tailor";

export function TestsForm({ policy, onChange }: { policy: JsonObject; onChange: (tests: unknown) => void }) {
  const tests = listIn(policy.tests).map(objectIn);
  const [added, setAdded] = useState<number>();

  function change(index: number, test: JsonObject) {
    const tiers = listIn(test.expect);
    onChange(tests.with(index, withKey(test, "expect", tiers.length > 1 ? tiers : tiers[0])));
  }
  function add() {
    setAdded(tests.length);
    onChange([...tests, { tool: Object.keys(objectIn(policy.tools))[0] ?? "read_file", expect: "deny" }]);
  }

  return (
    <div className="flex flex-col gap-2">
      {tests.map((test, index) => {
        const expect = listOf(test.expect ?? []);
        const aside = (
          <>
            <ProblemCount under={[["tests", index]]} />
            <span className="text-muted text-xs">expects {expect.map(textFor).join(" or ")}</span>
          </>
        );
        return (
          // With the count in the key, removing a test doesn't leave the next one open in its place.
          <Disclosure
            key={`${index} of ${tests.length}`}
            title={textFor(test.name ?? test.tool)}
            aside={aside}
            defaultOpen={index === added}
          >
            <SchemaField
              bare
              schema={schemaOfTest(test, policy)}
              label="Test"
              at={["tests", index]}
              value={{ ...test, expect }}
              onChange={(next) => change(index, objectIn(next))}
            />
            <Button
              size="sm"
              className="self-start"
              onClick={() => {
                setAdded(undefined);
                onChange(tests.length > 1 ? tests.toSpliced(index, 1) : undefined);
              }}
            >
              Remove this test
            </Button>
          </Disclosure>
        );
      })}
      <Button size="sm" className="self-start" onClick={add}>
        <Plus />
        Add a test
      </Button>
    </div>
  );
}
