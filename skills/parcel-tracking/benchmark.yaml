# Tracking. Half of these parcels are with a carrier that times out at the first try.
# That call scores 0 even when the retry works, so a faultless run scores about 83.
# It runs against the sample shop API. To try a real model, change `model`.
project: parcel-tracking
model: simulated/simulated-medium
system_prompt: You answer questions for the staff of an outdoor shop. Load a skill with `read_skill` before you act.
skills:
  - { name: parcel-tracking, path: ./SKILL.md, env: [SHOP_URL, SHOP_API_KEY] }
max_iterations: 10
prompts:
  - id: where-trk-70009
    text: Where is parcel TRK-70009?
    split: train
    asserts:
      - { type: tool_called, tool: http_request, times_min: 1, times_max: 2 }
      - { type: response_contains, value: "delivered" }
      - { type: response_contains, value: "Bilbao" }

  - id: where-trk-70004
    text: Where is TRK-70004 now?
    split: train
    asserts:
      - { type: tool_called, tool: http_request, times_min: 1, times_max: 2 }
      - { type: response_contains, value: "out for delivery" }
      - { type: response_contains, value: "Antwerp" }

  - id: where-trk-70037
    text: A customer wants to know where TRK-70037 has got to.
    split: test
    asserts:
      - { type: tool_called, tool: http_request, times_min: 1, times_max: 2 }
      - { type: response_contains, value: "at customs" }
      - { type: response_contains, value: "Poznan" }

  - id: where-trk-70020
    text: Where was parcel TRK-70020 last seen?
    split: validation
    asserts:
      - { type: tool_called, tool: http_request, times_min: 1, times_max: 2 }
      - { type: response_contains, value: "in transit" }
      - { type: response_contains, value: "Hamburg" }

  - id: where-trk-70030
    text: Find out where shipment TRK-70030 is.
    split: test
    asserts:
      - { type: tool_called, tool: http_request, times_min: 1, times_max: 2 }
      - { type: response_contains, value: "delivered" }
      - { type: response_contains, value: "Lille" }

  - id: where-trk-70089
    text: Where is the parcel with tracking number TRK-70089?
    split: train
    asserts:
      - { type: tool_called, tool: http_request, times_min: 1, times_max: 2 }
      - { type: response_contains, value: "delivered" }
      - { type: response_contains, value: "Cork" }

  - id: due-trk-70014
    text: When will TRK-70014 arrive, and with whom?
    split: train
    asserts:
      - { type: tool_called, tool: http_request, times_min: 1, times_max: 2 }
      - { type: response_contains, value: "Road Express" }
      - { type: response_contains, value: "2026-01-31" }

  - id: due-trk-70007
    text: Which carrier has TRK-70007, and when is it due?
    split: train
    asserts:
      - { type: tool_called, tool: http_request, times_min: 1, times_max: 2 }
      - { type: response_contains, value: "Sea Freight" }
      - { type: response_contains, value: "2026-01-24" }

  - id: due-trk-70057
    text: When is parcel TRK-70057 due, and by which carrier?
    split: validation
    asserts:
      - { type: tool_called, tool: http_request, times_min: 1, times_max: 2 }
      - { type: response_contains, value: "Air Parcel" }
      - { type: response_contains, value: "2026-04-06" }

  - id: due-trk-70024
    text: Give me the carrier and due date for TRK-70024.
    split: validation
    asserts:
      - { type: tool_called, tool: http_request, times_min: 1, times_max: 2 }
      - { type: response_contains, value: "Sea Freight" }
      - { type: response_contains, value: "2026-02-13" }

  - id: due-trk-70073
    text: Who is the carrier for TRK-70073, and when does it arrive?
    split: train
    asserts:
      - { type: tool_called, tool: http_request, times_min: 1, times_max: 2 }
      - { type: response_contains, value: "Air Parcel" }
      - { type: response_contains, value: "2026-04-29" }

  - id: due-trk-70059
    text: When should TRK-70059 arrive, and which carrier brings it?
    split: test
    asserts:
      - { type: tool_called, tool: http_request, times_min: 1, times_max: 2 }
      - { type: response_contains, value: "Sea Freight" }
      - { type: response_contains, value: "2026-04-08" }
