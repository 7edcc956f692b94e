import { skillText } from './git-repository';
import type { Asked } from './mock-provider';
import type { Said } from './scripted-reply';
import { tempFolder } from './temp-folder';

export const skillFile = (name: string, description: string, body: string = 'Answer briefly.'): string =>
  skillText(name, body, description);

export const CLOSE_CALL = 'Look up the account of this customer';

export const DESK = {
  project: 'desk',
  model: 'mock/small',
  system_prompt: 'You work at the help desk.',
  skills: [{ path: 'billing' }, { path: 'support' }, { path: 'weather', examples: ['Do I need an umbrella?'] }],
  prompts: [
    { text: CLOSE_CALL, route: 'support' },
    { text: 'Is the billing of this customer overdue?', route: 'billing' },
    { text: 'Bring an umbrella tomorrow?', route: 'weather' },
    { text: 'What is the forecast for Oslo?' },
  ],
};

/** Two skills that collide, one that does not, and `benchmark.yaml`, which is `DESK` with `changes`. */
export function routingWorkspace(providerUrl: string, changes: object = {}): string {
  const settings = { providers: { mock: { base_url: providerUrl } }, prices: { small: { input: 10, output: 10 } } };
  return tempFolder({
    'skillgauge.yaml': JSON.stringify(settings),
    'benchmark.yaml': JSON.stringify({ ...DESK, ...changes }, null, 1),
    'billing/SKILL.md': skillFile('billing', 'Look up a customer account.', 'Read the invoices and payments.'),
    'support/SKILL.md': skillFile('support', 'Look up a customer account.', 'Read the tickets and complaints.'),
    'weather/SKILL.md': skillFile('weather', 'Gives the forecast for a city.'),
  });
}

/** Sends whatever mentions a customer to `billing`, and the rest to `weather`. */
export function favoursBilling({ prompt, results }: Asked): Said {
  if (results.length > 0) return 'Done.';
  return { calls: [['read_skill', { name: prompt.includes('customer') ? 'billing' : 'weather' }]] };
}
