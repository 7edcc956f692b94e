# A skill with a script. Each trial gets a fresh folder with the files below, in a sandbox.
# To try it on a coding agent, add `--agent claude-code`, and name a model for it with `--model`.
project: csv-totals
model: claude-haiku-5-5
skills:
  - path: ./SKILL.md
files: ./tests/inputs
max_iterations: 12
prompts:
  - id: revenue-by-region
    text: Total the revenue in sales.csv by region.
    asserts:
      - { type: skill_loaded, skill: csv-totals }
      - { type: tool_arguments, tool: bash, contains: totals.mjs }
      # The agent never sees these files: they arrive once it has ended.
      - { type: command, run: diff expected.csv totals.csv, files: ./tests/checks }
      - { type: response_contains, value: north }

  - id: units-by-product
    text: How many units of each product are in sales.csv? Save the answer as units.csv.
    asserts:
      - { type: file_contains, path: units.csv, value: "lantern,17" }
      - { type: file_exists, path: totals.csv, negate: true }
      - { type: response_contains, value: lantern }
