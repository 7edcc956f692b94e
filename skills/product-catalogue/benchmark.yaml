# Prices, specifications and lists. A category is longer than one page.
# It runs against the sample shop API. To try a real model, change `model`.
project: product-catalogue
model: simulated/simulated-medium
system_prompt: You answer questions for the staff of an outdoor shop. Load a skill with `read_skill` before you act.
skills:
  - { name: product-catalogue, path: ./SKILL.md, env: [SHOP_URL, SHOP_API_KEY] }
max_iterations: 10
prompts:
  - id: price-sku-1003
    text: What does SKU-1003 cost?
    split: train
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "Alpine Tunnel Tent" }
      - { type: response_contains, value: "210.95" }

  - id: price-sku-1017
    text: How much does SKU-1017 cost with VAT?
    split: train
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "Coastal Daypack" }
      - { type: response_contains, value: "66.95" }

  - id: price-sku-1042
    text: A customer asks what SKU-1042 costs.
    split: validation
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "Coastal Lantern" }
      - { type: response_contains, value: "22.95" }

  - id: price-sku-1030
    text: Look up the cost of SKU-1030.
    split: test
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "Coastal Kettle" }
      - { type: response_contains, value: "21.95" }

  - id: weight-sku-1008
    text: What is the weight of SKU-1008?
    split: train
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: regex, value: '\b1296\b' }

  - id: material-sku-1051
    text: What material is SKU-1051 made of?
    split: validation
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "brushed polyamide" }

  - id: warranty-sku-1022
    text: How long is the warranty on SKU-1022?
    split: test
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "2 years" }

  - id: list-tents
    text: List all our tents.
    split: train
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "Alpine Solo Tent" }
      - { type: response_contains, value: "Moorland Dome Tent" }
      - { type: response_contains, value: "Moorland Tarp Shelter" }

  - id: list-cooking
    text: List the products in the cooking category.
    split: train
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "Alpine Gas Stove" }
      - { type: response_contains, value: "Moorland Kettle" }
      - { type: response_contains, value: "Moorland Flask" }

  - id: list-lighting
    text: Give me a list of everything in lighting.
    split: train
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "Alpine Headlamp" }
      - { type: response_contains, value: "Moorland Lantern" }
      - { type: response_contains, value: "Moorland Bike Light" }

  - id: list-sleeping
    text: I need the full list for the sleeping range.
    split: validation
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "Alpine Down Bag" }
      - { type: response_contains, value: "Moorland Air Mat" }
      - { type: response_contains, value: "Moorland Hammock" }

  - id: list-packs
    text: Can you list the packs that we sell?
    split: test
    asserts:
      - { type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }
      - { type: response_contains, value: "Alpine Daypack" }
      - { type: response_contains, value: "Moorland Trekking Pack" }
      - { type: response_contains, value: "Moorland Hip Pack" }

  - id: count-packs
    text: How many packs do we sell?
    split: train
    asserts:
      - { type: tool_called, tool: http_request, times_min: 1 }
      - { type: regex, value: '\b12\b' }

  - id: count-lighting
    text: Count the products in lighting.
    split: validation
    asserts:
      - { type: tool_called, tool: http_request, times_min: 1 }
      - { type: regex, value: '\b12\b' }
