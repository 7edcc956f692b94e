import protobuf from 'protobufjs';

/** The fields of opentelemetry-proto that are read or written here, under their names in OTLP/JSON. */
const SCHEMA = `
syntax = "proto3";
message Request { repeated ResourceSpans resourceSpans = 1; }
message Response { PartialSuccess partialSuccess = 1; }
message PartialSuccess { int64 rejectedSpans = 1; string errorMessage = 2; }
message Refusal { string message = 2; }
message ResourceSpans { Resource resource = 1; repeated ScopeSpans scopeSpans = 2; }
message Resource { repeated KeyValue attributes = 1; }
message ScopeSpans { repeated Span spans = 2; }
message Span {
  bytes traceId = 1; bytes spanId = 2; bytes parentSpanId = 4; string name = 5;
  fixed64 startTimeUnixNano = 7; fixed64 endTimeUnixNano = 8;
  repeated KeyValue attributes = 9; repeated Event events = 11; Status status = 15;
}
message Event { string name = 2; repeated KeyValue attributes = 3; }
message Status { string message = 2; int32 code = 3; }
message KeyValue { string key = 1; AnyValue value = 2; }
message AnyValue {
  oneof value {
    string stringValue = 1; bool boolValue = 2; int64 intValue = 3; double doubleValue = 4;
    ArrayValue arrayValue = 5; KeyValueList kvlistValue = 6; bytes bytesValue = 7;
  }
}
message ArrayValue { repeated AnyValue values = 1; }
message KeyValueList { repeated KeyValue values = 1; }
`;

let root: protobuf.Root | undefined;

function typeOf(name: string): protobuf.Type {
  root ??= protobuf.parse(SCHEMA, { keepCase: true }).root;
  return root.lookupType(name);
}

/** The request in its JSON form, with ids in base64. */
export function decodeTraceRequest(bytes: Uint8Array): unknown {
  const type = typeOf('Request');
  return { resourceSpans: [], ...type.toObject(type.decode(bytes), { longs: String, bytes: String }) };
}

export function encodeMessage(name: 'Request' | 'Response' | 'Refusal', message: object): Uint8Array {
  const type = typeOf(name);
  return type.encode(type.fromObject(message)).finish();
}
