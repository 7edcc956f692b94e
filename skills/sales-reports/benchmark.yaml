# Monthly figures, each from a named report.
# It runs against the sample shop API. To try a real model, change `model`.
project: sales-reports
model: simulated/simulated-medium
system_prompt: You answer questions for the staff of an outdoor shop. Load a skill with `read_skill` before you act.
skills:
  - { name: sales-reports, path: ./SKILL.md, env: [SHOP_URL, SHOP_API_KEY] }
max_iterations: 10
prompts:
  - id: revenue-january
    text: What was our revenue in January 2026?
    split: train
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: regex, value: '\b11,?534\b' }

  - id: revenue-february
    text: Give me the turnover for February 2026.
    split: train
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: regex, value: '\b8,?450\b' }

  - id: revenue-march
    text: How much revenue did March 2026 bring in?
    split: validation
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: regex, value: '\b8,?379\b' }

  - id: revenue-april
    text: Revenue for 2026-04, please.
    split: validation
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: regex, value: '\b9,?275\b' }

  - id: revenue-may
    text: What did turnover come to in May 2026?
    split: test
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: regex, value: '\b10,?763\b' }

  - id: revenue-june
    text: I need the June 2026 revenue figure for the board.
    split: test
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: regex, value: '\b8,?145\b' }

  - id: best-seller-january
    text: What was the best-selling product in January 2026, and how many went?
    split: train
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "Moorland Daypack" }
      - { type: regex, value: '\b10\b' }

  - id: best-seller-march
    text: Which product sold best in March 2026, and in what number?
    split: train
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "Moorland Solo Tent" }
      - { type: regex, value: '\b6\b' }

  - id: best-seller-june
    text: Name the best seller of 2026-06 with its units.
    split: validation
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "Alpine Air Mat" }
      - { type: regex, value: '\b7\b' }

  - id: cancellations-february
    text: How many cancellations did we have in February 2026, out of how many orders?
    split: train
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: regex, value: '\b7\b' }
      - { type: regex, value: '\b28\b' }

  - id: cancellations-april
    text: How many of the orders of April 2026 were cancelled?
    split: train
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: regex, value: '\b2\b' }
      - { type: regex, value: '\b30\b' }

  - id: cancellations-may
    text: Show the cancellations for 2026-05 against orders placed.
    split: test
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: regex, value: '\b4\b' }
      - { type: regex, value: '\b31\b' }
