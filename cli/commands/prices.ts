import type { Command } from 'commander';
import { addExamples } from '@/cli/options';
import { report } from '@/cli/output';
import { table } from '@/cli/table';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { formatCount, plural } from '@/core/format/number';
import { repriceCaptures } from '@/services/prices/change-price';
import { listPrices, type PriceList } from '@/services/prices/list-prices';
import { startDatabase } from '@/services/system/database';

function describe({ overrides, unpriced }: PriceList): string {
  const prices = table(
    ['Model', 'Input', 'Output', 'Cache read', 'Cache write', 'Set in'],
    overrides.map(({ model, price, source }) => [
      model,
      ...[price.input, price.output, price.cache_read, price.cache_write].map((usd) =>
        usd === undefined ? '' : `$${usd}`,
      ),
      source === 'workspace' ? 'skillgauge.yaml' : 'Settings',
    ]),
  );
  const missing = table(
    ['Unpriced model', 'Captures'],
    unpriced.map(({ model, captures }) => [model ?? '(not named)', formatCount(captures)]),
  );
  return [
    overrides.length ? prices : 'Only the built-in prices are in use.',
    unpriced.length ? missing : 'No capture is unpriced.',
  ].join('\n\n');
}

export function define(command: Command): void {
  command.hook('preAction', () => startDatabase());
  command
    .command('list')
    .description('List your own prices, per million tokens, and the models that have none')
    .action(async () => {
      const prices = await listPrices(LOCAL_ACTOR);
      report(prices, () => describe(prices));
    });
  command
    .command('reprice')
    .description("Price all of a model's captures again, after mending a wrong price")
    .argument('<model>', "the model's name")
    .action(async (model: string) => {
      const result = await repriceCaptures(LOCAL_ACTOR, model, { past: true });
      report(result, () => `The cost of ${plural(result.repriced, 'capture')} changed.`);
    });
  addExamples(command, ['prices list', 'prices reprice my-model']);
}
