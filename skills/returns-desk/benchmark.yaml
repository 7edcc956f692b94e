# Routing between two skills: returns belong here, and other questions about an order do not.
# It runs against the sample shop API. To try a real model, change `model`.
project: returns-desk
model: simulated/simulated-medium
system_prompt: You answer questions for the staff of an outdoor shop. Load a skill with `read_skill` before you act.
skills:
  - { name: returns-desk, path: ./SKILL.md, env: [SHOP_URL, SHOP_API_KEY] }
  - { name: order-lookup, path: ../order-lookup/SKILL.md, env: [SHOP_URL, SHOP_API_KEY] }
max_iterations: 10
prompts:
  - id: stage-rma-302
    text: What stage has RMA-302 reached?
    split: train
    asserts:
      - { type: skill_loaded, skill: returns-desk }
      - { type: response_contains, value: "refund paid" }

  - id: stage-rma-307
    text: How far along is return RMA-307?
    split: validation
    asserts:
      - { type: skill_loaded, skill: returns-desk }
      - { type: response_contains, value: "refund paid" }

  - id: stage-rma-313
    text: Any news on RMA-313?
    split: test
    asserts:
      - { type: skill_loaded, skill: returns-desk }
      - { type: response_contains, value: "under inspection" }

  - id: refund-ord-5023
    text: What refund is due on order ORD-5023?
    split: train
    asserts:
      - { type: skill_loaded, skill: returns-desk }
      - { type: response_contains, value: "974.6" }
      - { type: response_contains, value: "under inspection" }

  - id: refund-ord-5065
    text: Has the refund for order ORD-5065 gone out, and how much is it?
    split: train
    asserts:
      - { type: skill_loaded, skill: returns-desk }
      - { type: response_contains, value: "926.85" }
      - { type: response_contains, value: "awaiting parcel" }

  - id: refund-ord-5109
    text: How big is the refund on ORD-5109?
    split: validation
    asserts:
      - { type: skill_loaded, skill: returns-desk }
      - { type: response_contains, value: "278.7" }
      - { type: response_contains, value: "under inspection" }

  - id: refund-ord-5131
    text: Check the refund for returned order ORD-5131.
    split: test
    asserts:
      - { type: skill_loaded, skill: returns-desk }
      - { type: response_contains, value: "242.7" }
      - { type: response_contains, value: "awaiting parcel" }

  - id: reason-ord-5027
    text: Why was order ORD-5027 sent back?
    split: train
    asserts:
      - { type: skill_loaded, skill: returns-desk }
      - { type: response_contains, value: "missing part" }

  - id: reason-ord-5086
    text: What reason was given for returning order ORD-5086?
    split: validation
    asserts:
      - { type: skill_loaded, skill: returns-desk }
      - { type: response_contains, value: "wrong size" }

  - id: reason-ord-5144
    text: Why were the goods of order ORD-5144 sent back?
    split: test
    asserts:
      - { type: skill_loaded, skill: returns-desk }
      - { type: response_contains, value: "no longer needed" }

  - id: order-ord-5031
    text: What is the status of order ORD-5031?
    split: train
    asserts:
      - { type: skill_not_loaded, skill: returns-desk }
      - { type: response_contains, value: "packing" }

  - id: order-ord-5085
    text: How was order ORD-5085 paid?
    split: validation
    asserts:
      - { type: skill_not_loaded, skill: returns-desk }
      - { type: response_contains, value: "gift voucher" }

  - id: order-ord-5134
    text: When was order ORD-5134 placed, and what is its status?
    split: test
    asserts:
      - { type: skill_not_loaded, skill: returns-desk }
      - { type: response_contains, value: "delivered" }
