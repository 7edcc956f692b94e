# Facts about one order. The token ceiling fails any trial that reads the whole record.
# It runs against the sample shop API. To try a real model, change `model`.
project: order-lookup
model: simulated/simulated-medium
system_prompt: You answer questions for the staff of an outdoor shop. Load a skill with `read_skill` before you act.
skills:
  - { name: order-lookup, path: ./SKILL.md, env: [SHOP_URL, SHOP_API_KEY] }
max_iterations: 10
prompts:
  - id: status-ord-5012
    text: What is the status of order ORD-5012?
    split: train
    asserts:
      - { type: response_contains, value: "shipped" }
      - { type: response_contains, value: "2026-01-12" }
      - { type: max_tokens, value: 3200 }

  - id: status-ord-5048
    text: When was ORD-5048 placed, and what became of it?
    split: train
    asserts:
      - { type: response_contains, value: "delivered" }
      - { type: response_contains, value: "2026-02-17" }
      - { type: max_tokens, value: 3200 }

  - id: status-ord-5094
    text: Give me a status update on ORD-5094.
    split: validation
    asserts:
      - { type: response_contains, value: "packing" }
      - { type: response_contains, value: "2026-04-04" }
      - { type: max_tokens, value: 3200 }

  - id: status-ord-5151
    text: On what date was order ORD-5151 placed, and what is its status?
    split: test
    asserts:
      - { type: response_contains, value: "delivered" }
      - { type: response_contains, value: "2026-05-31" }
      - { type: max_tokens, value: 3200 }

  - id: total-ord-5006
    text: What is the total of order ORD-5006, and how was it paid?
    split: train
    asserts:
      - { type: response_contains, value: "40.95" }
      - { type: response_contains, value: "bank transfer" }
      - { type: max_tokens, value: 3200 }

  - id: total-ord-5063
    text: How was ORD-5063 paid, and how much was it?
    split: train
    asserts:
      - { type: response_contains, value: "267.85" }
      - { type: response_contains, value: "bank transfer" }
      - { type: max_tokens, value: 3200 }

  - id: total-ord-5109
    text: I need the total and payment method for ORD-5109.
    split: validation
    asserts:
      - { type: response_contains, value: "278.7" }
      - { type: response_contains, value: "card" }
      - { type: max_tokens, value: 3200 }

  - id: total-ord-5172
    text: How much was paid for order ORD-5172, and by what means?
    split: test
    asserts:
      - { type: response_contains, value: "167.9" }
      - { type: response_contains, value: "card" }
      - { type: max_tokens, value: 3200 }

  - id: route-ord-5024
    text: Which warehouse ships order ORD-5024, and to where?
    split: train
    asserts:
      - { type: response_contains, value: "lyon" }
      - { type: response_contains, value: "France" }
      - { type: max_tokens, value: 3200 }

  - id: route-ord-5078
    text: Which country does ORD-5078 go to, and from where?
    split: train
    asserts:
      - { type: response_contains, value: "porto" }
      - { type: response_contains, value: "Poland" }
      - { type: max_tokens, value: 3200 }

  - id: route-ord-5121
    text: Name the warehouse and country for ORD-5121.
    split: validation
    asserts:
      - { type: response_contains, value: "lyon" }
      - { type: response_contains, value: "Portugal" }
      - { type: max_tokens, value: 3200 }

  - id: route-ord-5165
    text: From which warehouse to which country is ORD-5165 sent?
    split: test
    asserts:
      - { type: response_contains, value: "leeds" }
      - { type: response_contains, value: "Portugal" }
      - { type: max_tokens, value: 3200 }
