import { calling } from '@/testing/scripted-reply';
import type { PlantedFault } from './planted-fault';

const SKILL = `---
name: timesheet-hours
description: Works out paid hours from the shift log. Use when someone asks how many hours a person or role worked.
---

# Timesheet hours

Payroll relies on the script, so do no arithmetic yourself. From the folder that holds the log, run:

\`\`\`sh
node $SKILLS_DIR/timesheet-hours/scripts/hours.mjs shifts.csv ROLE
\`\`\`

Reply with the total that it prints. [references/log-format.md](references/log-format.md) describes the log.
`;

const FORMAT = `# The shift log

One row is one shift: \`date,role,start,end,break_minutes\`.

- \`date\` is the day on which the shift began.
- \`start\` and \`end\` are local times on the 24-hour clock. No shift lasts longer than fourteen hours.
- Breaks are unpaid. An empty \`break_minutes\` means that none was taken.
`;

const SCRIPT = `import { readFileSync } from 'node:fs';
import { paidMinutes } from './lib/shifts.mjs';

const [file, role] = process.argv.slice(2);
const [header, ...lines] = readFileSync(file, 'utf8').trim().split(/\\r?\\n/);
const names = header.split(',');
const rows = lines.map((line) => Object.fromEntries(line.split(',').map((cell, at) => [names[at], cell.trim()])));
const shifts = rows.filter((row) => row.role === role);
if (shifts.length === 0) {
  console.error(\`No shifts for "\${role}". Roles: \${[...new Set(rows.map((row) => row.role))].join(', ')}\`);
  process.exit(1);
}

let total = 0;
for (const shift of shifts) {
  const minutes = paidMinutes(shift);
  total += minutes;
  console.log(\`\${shift.date} \${shift.start}-\${shift.end} \${(minutes / 60).toFixed(2)}\`);
}
console.log(\`total \${(total / 60).toFixed(2)}\`);
`;

const LIBRARY = `/** Minutes since midnight. */
function minutesOf(time) {
  const [hours, minutes] = time.split(':').map(Number);
  return hours * 60 + minutes;
}

export function paidMinutes({ start, end, break_minutes }) {
  const worked = Math.abs(minutesOf(end) - minutesOf(start));
  return worked - Number(break_minutes || 0);
}
`;

const SHIFTS = `date,role,start,end,break_minutes
2026-03-02,baker,04:00,11:30,30
2026-03-02,porter,22:00,06:15,45
2026-03-02,cashier,09:00,17:15,60
2026-03-03,baker,04:15,12:00,30
2026-03-03,porter,14:00,21:30,30
2026-03-03,bartender,18:30,01:00,
2026-03-03,guard,19:00,05:30,60
2026-03-04,cashier,10:00,14:30,
2026-03-04,bartender,17:00,00:15,15
2026-03-04,nurse,21:45,07:00,30
2026-03-05,guard,08:00,16:45,30
2026-03-05,driver,23:30,04:45,
2026-03-05,cleaner,06:00,10:15,
2026-03-06,nurse,07:00,15:30,30
2026-03-06,driver,15:00,00:00,30
`;

const ASKED: [text: string, hours: string, split: string][] = [
  ['How many hours did the porter work?', '14.50', 'train'],
  ['What are the paid hours for the bartender this week?', '13.50', 'train'],
  ['Total up the baker for payroll.', '14.25', 'train'],
  ['Hours for the guard, please.', '17.75', 'validation'],
  ['I need the weekly total for the nurse.', '16.75', 'test'],
  ['What do we owe the driver in hours?', '13.75', 'test'],
  ['Add up the shifts of the cashier.', '11.75', 'test'],
];

/** A module of the skill's script miscounts shifts that pass midnight. */
export const IN_SCRIPT: PlantedFault = {
  skill: 'timesheet-hours',
  faulty_file: 'scripts/lib/shifts.mjs',
  files: {
    'SKILL.md': SKILL,
    'references/log-format.md': FORMAT,
    'scripts/hours.mjs': SCRIPT,
    'scripts/lib/shifts.mjs': LIBRARY,
    'tests/inputs/shifts.csv': SHIFTS,
  },
  benchmark: {
    files: './tests/inputs',
    prompts: ASKED.map(([text, value, split]) => ({ text, split, asserts: [{ type: 'response_contains', value }] })),
  },
  agent(prompt, [skill, output]) {
    const role = /porter|bartender|baker|guard|nurse|driver|cashier/.exec(prompt)?.[0] ?? '';
    if (output === undefined)
      return calling('bash', { command: /```sh\n(.*)/.exec(skill)?.[1]?.replace('ROLE', role) });
    const total = /^total (\S+)/m.exec(output)?.[1];
    return total ? `The ${role} worked ${total} paid hours.` : `The script failed: ${output}`;
  },
};
