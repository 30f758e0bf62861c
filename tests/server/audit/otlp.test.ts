import { gzipSync } from "node:zlib";
import { ROOT_CONTEXT, SpanStatusCode, trace } from "@opentelemetry/api";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { beforeAll, expect, test } from "vitest";
import { refusalOf } from "@/tests/support/actors";
import { newRequestId, useApi } from "@/tests/support/api";
import { verified, writerFor } from "./support";

const api = useApi();
let writer;
beforeAll(async () => {
  writer = await writerFor(api);
});

test.each([
  ["protobuf", "none", ProtobufExporter],
  ["protobuf", "gzip", ProtobufExporter],
  ["JSON", "none", JsonExporter],
  ["JSON", "gzip", JsonExporter],
])("the official SDK's spans join the timeline: %s, compression %s", async (_, compression, Exporter) => {
  const headers = { authorization: `Bearer ${writer.key}` };
  const exporter = new Exporter({ url: `${api.url}/v1/traces`, headers, compression });
  const provider = new BasicTracerProvider({ spanProcessors: [new BatchSpanProcessor(exporter)] });
  const tracer = provider.getTracer("test");
  const request_id = newRequestId();
  const start = Date.now() - 5000;

  const root = tracer.startSpan("invoke_agent", { startTime: start, attributes: { request_id } });
  const attributes = {
    "gen_ai.tool.name": "refund",
    count: -3,
    share: 0.5,
    on: false,
    tags: ["a"],
    to: "buyer@shop.org",
  };
  const child = tracer.startSpan(
    "execute_tool",
    { startTime: start + 100, attributes },
    trace.setSpan(ROOT_CONTEXT, root),
  );
  child.setStatus({ code: SpanStatusCode.ERROR, message: "Declined" }).end(start + 350);
  await provider.forceFlush();
  root.end(start + 1000);
  await provider.shutdown();

  const { traceId, spanId } = root.spanContext();
  const events = await writer.read(request_id);
  expect(events).toMatchObject([
    { type: "span", agent: "shop", status: "ok", duration_ms: 1000, occurred_at: new Date(start).toISOString() },
    { type: "span", tool: "refund", status: "error", error: "Declined", duration_ms: 250, trace_id: traceId },
  ]);
  expect(events[1].detail).toMatchObject({
    parent_span_id: spanId,
    attributes: { ...attributes, to: expect.stringContaining("REDACTED") },
  });
  expect(await writer.read(traceId)).toEqual(events);
});

const post = (body, headers = {}) => writer.client.raw("POST /v1/traces", { body, headers });

test("upper-case ids and bare numbers are read, a bad span is counted, and a retry adds nothing", async () => {
  const traceId = "AB".repeat(16);
  await writer.push({ type: "input", context: { trace_id: traceId } });
  const times = '"startTimeUnixNano":1700000000000000001,"endTimeUnixNano":"1700000000000500001"';
  const spans = `{"traceId":"${traceId}","spanId":"${"CD".repeat(8)}",${times}},{"traceId":"short"}`;
  const body = `{"resourceSpans":[{"scopeSpans":[{"spans":[${spans}]}]}]}`;
  for (const answer of [await post(body), await post(body)]) {
    expect(await answer.json()).toEqual({
      partialSuccess: { rejectedSpans: 1, errorMessage: expect.stringMatching(/^Span 2: traceId/) },
    });
  }
  expect(await writer.read()).toMatchObject([{ type: "span", duration_ms: 0.5 }, { type: "input" }]);
  expect(await verified(api)).toMatchObject({ ok: true });
});

test.each([
  ["\x0a\x7f\x01", { "content-type": "application/x-protobuf" }, 400, /protobuf/],
  ['{"resourceSpans":1}', {}, 400, /resourceSpans/],
  ["{}", { "content-type": "text/plain" }, 400, /Content-Type/],
  ["{}", { "content-encoding": "gzip" }, 400, /not gzip/],
  [gzipSync(Buffer.alloc(9_000_000)), { "content-encoding": "gzip" }, 413, /unpacks/],
])("a bad body is refused with its cause (%#)", async (body, headers, status, message) => {
  expect(await refusalOf(post(body, headers))).toMatchObject({ status, message: expect.stringMatching(message) });
});
