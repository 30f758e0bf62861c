import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import protobuf from "protobufjs";
import { auditEndpoints } from "@/lib/contracts/audit";
import { bodyLimits } from "@/lib/contracts/endpoint";
import { MAX_TRACE_BYTES } from "@/lib/contracts/event-limits";
import { parseJson, tooManyValues } from "@/lib/server/platform/http/body";
import { Problem } from "@/lib/server/platform/http/problem";

/** The fields of OTLP's trace messages that we read, under their numbers in the specification. */
const { root } = protobuf.parse(`
  syntax = "proto3";
  message Request { repeated ResourceSpans resource_spans = 1; }
  message ResourceSpans { Resource resource = 1; repeated ScopeSpans scope_spans = 2; }
  message Resource { repeated KeyValue attributes = 1; }
  message ScopeSpans { repeated Span spans = 2; }
  message Span {
    bytes trace_id = 1; bytes span_id = 2; bytes parent_span_id = 4; string name = 5;
    fixed64 start_time_unix_nano = 7; fixed64 end_time_unix_nano = 8;
    repeated KeyValue attributes = 9; Status status = 15;
  }
  message Status { string message = 2; int32 code = 3; }
  message KeyValue { string key = 1; AnyValue value = 2; }
  message AnyValue {
    oneof value {
      string string_value = 1; bool bool_value = 2; int64 int_value = 3; double double_value = 4;
      ArrayValue array_value = 5; KeyValueList kvlist_value = 6; bytes bytes_value = 7;
    }
  }
  message ArrayValue { repeated AnyValue values = 1; }
  message KeyValueList { repeated KeyValue values = 1; }
  message Response { PartialSuccess partial_success = 1; }
  message PartialSuccess { int64 rejected_spans = 1; string error_message = 2; }
`);
const request = root.lookupType("Request");
const response = root.lookupType("Response");

export interface Encoding {
  mediaType: string;
  /** Gives the shape of OTLP's JSON, but for ids, which protobuf gives as bytes. */
  decode(bytes: Buffer): unknown;
  encode(answer: object): Uint8Array | string;
}

const ENDPOINT = auditEndpoints["POST /v1/traces"];

/** Each field starts with a tag, so counting those bounds what decoding builds. */
function boundedReader(bytes: Buffer): protobuf.Reader {
  const reader = protobuf.Reader.create(bytes);
  const readTag = reader.tag.bind(reader);
  const { values } = bodyLimits(ENDPOINT);
  let seen = 0;
  reader.tag = () => {
    if (++seen > values) throw tooManyValues(values);
    return readTag();
  };
  return reader;
}

const ENCODINGS: Encoding[] = [
  {
    mediaType: "application/x-protobuf",
    decode(bytes) {
      try {
        return request.toObject(request.decode(boundedReader(bytes)), { longs: String });
      } catch (error) {
        if (error instanceof Problem) throw error;
        throw new Problem("invalid_request", `The body is not OTLP traces in protobuf: ${(error as Error).message}.`);
      }
    },
    encode: (answer) => response.encode(response.fromObject(answer)).finish(),
  },
  {
    mediaType: "application/json",
    decode: (bytes) => parseJson(bytes, ENDPOINT),
    encode: (answer) => JSON.stringify(answer),
  },
];

export function encodingOf(contentType = ""): Encoding {
  const encoding = ENCODINGS.find(({ mediaType }) => contentType.toLowerCase().startsWith(mediaType));
  if (!encoding)
    throw new Problem("invalid_request", "Content-Type must be application/x-protobuf or application/json.");
  return encoding;
}

export async function inflated(bytes: Buffer, contentEncoding = "identity"): Promise<Buffer> {
  if (contentEncoding.toLowerCase() === "identity") return bytes;
  if (contentEncoding.toLowerCase() !== "gzip")
    throw new Problem("invalid_request", "Content-Encoding can only be gzip.");
  return promisify(gunzip)(bytes, { maxOutputLength: MAX_TRACE_BYTES }).catch((error) => {
    throw error.code === "ERR_BUFFER_TOO_LARGE"
      ? new Problem("too_large", `The body unpacks to more than ${MAX_TRACE_BYTES / 1_000_000} MB.`)
      : new Problem("invalid_request", `The body is not gzip: ${error.message}.`);
  });
}
