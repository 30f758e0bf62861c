import { expect, test } from "vitest";
import { pastedRequestId } from "@/components/shell/paths";

test.each(["req_1", " req_1\r\n", '"req_1"', "request_id=req_1", '"request_id": "req_1",'])(
  "%j names req_1",
  (text) => {
    expect(pastedRequestId(text)).toBe("req_1");
  },
);

// An address ends up in the browser's history and in proxies' logs.
test.each(["", "two words", "gate_rk_0123", "https://example.com/invite#token"])(
  "%j is not taken for a request's id",
  (text) => {
    expect(pastedRequestId(text)).toBeUndefined();
  },
);
