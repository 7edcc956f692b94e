# Stock per warehouse. The last products of each list are on a later page.
# It runs against the sample shop API. To try a real model, change `model`.
project: stock-levels
model: simulated/simulated-medium
system_prompt: You answer questions for the staff of an outdoor shop. Load a skill with `read_skill` before you act.
skills:
  - { name: stock-levels, path: ./SKILL.md, env: [SHOP_URL, SHOP_API_KEY] }
max_iterations: 10
prompts:
  - id: units-leeds
    text: How many units of SKU-1007 are in Leeds?
    split: train
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "Coastal Tunnel Tent" }
      - { type: regex, value: '\b161\b' }

  - id: units-lyon
    text: How many SKU-1013 does Lyon hold?
    split: train
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "Alpine Daypack" }
      - { type: regex, value: '\b158\b' }

  - id: units-porto
    text: Check the units of SKU-1018 at Porto.
    split: validation
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "Coastal Trekking Pack" }
      - { type: regex, value: '\b369\b' }

  - id: units-gdansk
    text: Does Gdansk hold enough units of SKU-1045 for 50 orders?
    split: test
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "Moorland Headlamp" }
      - { type: regex, value: '\b403\b' }

  - id: low-leeds
    text: What is running low in Leeds?
    split: train
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "SKU-1001" }
      - { type: response_contains, value: "SKU-1048" }
      - { type: response_contains, value: "SKU-1059" }

  - id: low-lyon
    text: Which products need a reorder in Lyon?
    split: train
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "SKU-1007" }
      - { type: response_contains, value: "SKU-1047" }
      - { type: response_contains, value: "SKU-1052" }

  - id: low-porto
    text: Show everything that is low at the Porto warehouse.
    split: validation
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "SKU-1003" }
      - { type: response_contains, value: "SKU-1053" }
      - { type: response_contains, value: "SKU-1058" }

  - id: low-gdansk
    text: What should Gdansk reorder this week?
    split: test
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "SKU-1002" }
      - { type: response_contains, value: "SKU-1059" }
      - { type: response_contains, value: "SKU-1060" }

  - id: out-leeds
    text: What is sold out in Leeds?
    split: train
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "SKU-1003" }
      - { type: response_contains, value: "SKU-1058" }
      - { type: response_contains, value: "SKU-1060" }

  - id: out-lyon
    text: Which products are out of stock at Lyon?
    split: train
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "SKU-1003" }
      - { type: response_contains, value: "SKU-1058" }
      - { type: response_contains, value: "SKU-1060" }

  - id: out-porto
    text: Has anything sold out in Porto?
    split: validation
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "SKU-1001" }
      - { type: response_contains, value: "SKU-1059" }
      - { type: response_contains, value: "SKU-1060" }

  - id: out-gdansk
    text: List what Gdansk has run out of.
    split: test
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "SKU-1001" }
      - { type: response_contains, value: "SKU-1056" }
      - { type: response_contains, value: "SKU-1058" }
