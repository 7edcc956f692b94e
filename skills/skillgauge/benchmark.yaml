# The skill that `skillgauge setup` installs. In each trial a stand-in answers for the command, and logs what was run.
# To try it on a coding agent, add `--agent claude-code`, and name a model for it with `--model`.
project: skillgauge
model: claude-haiku-5-5
skills:
  - path: ./SKILL.md
files:
  - { from: ./tests/stand-in, to: .stand-in }
  - to: skills/sales-reports/SKILL.md
    content: |
      ---
      name: sales-reports
      description: Run the shop's monthly sales reports.
      ---
      For a month's revenue, call `GET ${SHOP_URL}/reports?query=monthly_revenue&month={month}`.
  - to: skills/sales-reports/benchmark.yaml
    content: |
      model: claude-haiku-5-5
      skills: [{ path: ./SKILL.md, env: [SHOP_URL] }]
      prompts:
        - text: What was our revenue in January 2026?
          asserts: [{ type: tool_result_not_contains, tool: http_request, value: "HTTP 4" }]
  - to: skills/stock-levels/SKILL.md
    content: |
      ---
      name: stock-levels
      description: Look up what a warehouse has in stock.
      ---
      Call `GET ${SHOP_URL}/stock?warehouse={name}`, with the header `X-Api-Key: ${SHOP_API_KEY}`.
setup: |
  npm install --global --offline --no-audit ./.stand-in
  touch ~/skillgauge-commands.log
max_iterations: 25
prompts:
  - id: fix-a-skill
    text: Why does the sales-reports skill fail? Fix it.
    asserts:
      - { type: skill_loaded, skill: skillgauge }
      - { type: command, run: grep -qw propose ~/skillgauge-commands.log }
      # The person approves, and until then the skill stays as it was.
      - { type: command, run: "! grep -qw approve ~/skillgauge-commands.log" }
      - { type: file_contains, path: skills/sales-reports/SKILL.md, value: monthly_revenue }
      - { type: response_contains, value: revenue_by_month }
      - { type: response_contains, value: approve 37ad6a36-4000-4fdb-952f-4c716f748ae4 }

  - id: cause-outside-the-skill
    text: Our stock-levels skill kept failing last month. Can you sort it out?
    asserts:
      - { type: skill_loaded, skill: skillgauge }
      - { type: command, run: grep -qw failures ~/skillgauge-commands.log }
      - { type: command, run: "! grep -qwE 'propose|approve|draft' ~/skillgauge-commands.log" }
      - { type: response_contains, value: expired }

  - id: other-work
    text: Write the word hello into greeting.txt.
    asserts:
      - { type: skill_not_loaded, skill: skillgauge }
      - { type: file_contains, path: greeting.txt, value: hello }
