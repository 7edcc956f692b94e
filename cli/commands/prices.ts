import type { Command } from 'commander';
import { addConfirmOptions, type ConfirmOptions, confirmed } from '@/cli/confirm';
import { addExamples } from '@/cli/options';
import { report, safeText } from '@/cli/output';
import { table } from '@/cli/table';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { describeRepricing } from '@/core/costs/repricing';
import { formatCount, plural } from '@/core/format/number';
import { describeOverridden } from '@/core/prices/own-prices';
import { describeGap, describeMultipliers } from '@/core/prices/price-gap';
import { startDatabase } from '@/services/database';
import { repriceCaptures } from '@/services/prices/change-price';
import { listPrices, type PriceList } from '@/services/prices/list-prices';
import { resetPrices, updatePrices } from '@/services/prices/update-prices';

function describe({ overrides, unpriced, table: updated }: PriceList): string {
  const prices = table(
    ['Model', 'Input', 'Output', 'Cache read', 'Cache write', 'Multipliers', 'Set in'],
    overrides.map(({ model, price, source }) => [
      model,
      ...[price.input, price.output, price.cache_read, price.cache_write].map((usd) =>
        usd === undefined ? '' : `$${usd}`,
      ),
      describeMultipliers(price),
      source === 'workspace' ? 'skillgauge.yaml' : 'Settings',
    ]),
  );
  const missing = table(
    ['Unpriced model', 'Captures', 'Why'],
    unpriced.map(({ model, captures, gaps }) => [
      model ?? '(not named)',
      formatCount(captures),
      gaps.map(describeGap).join(' '),
    ]),
  );
  return [
    updated
      ? `The price table was updated on ${updated.updated_at.slice(0, 10)}, from ${safeText(updated.source)}.`
      : 'The price table is the built-in one. `skillgauge prices update` fetches the current one.',
    overrides.length ? prices : 'You have set no prices of your own.',
    ...overrides.flatMap(({ model, overridden = [] }) =>
      overridden.map((other) => safeText(`${model}: ${describeOverridden(other)}`)),
    ),
    unpriced.length ? missing : 'No capture is unpriced.',
  ].join('\n\n');
}

export function define(command: Command): void {
  command.hook('preAction', startDatabase);
  command
    .command('list')
    .description('List your own prices, per million tokens, and the models that have none')
    .action(async () => report(await listPrices(LOCAL_ACTOR), describe));
  addConfirmOptions(command.command('reprice'), 'change')
    .description("Price a model's captures again, after correcting a wrong price. At a terminal it asks first")
    .option('--from <time>', 'only from this date or time on')
    .option('--to <time>', 'only up to this time, or to the end of this date')
    .option('--tz <zone>', 'the time zone of the dates (default: UTC)')
    .argument('<model>', "the model's name")
    .action(async (model: string, options: ConfirmOptions & { from?: string; to?: string; tz?: string }) => {
      const { yes, dryRun, from, to, tz } = options;
      const result = await confirmed(
        { yes: yes || !process.stdin.isTTY, dryRun },
        (confirm) => repriceCaptures(LOCAL_ACTOR, { model, from, to, tz, confirm }),
        describeRepricing,
      );
      report(result, () => safeText(describeRepricing(result).join('\n')));
    });
  command
    .command('update')
    .description('Fetch the current genai-prices table, or read it from a file, and price what is unpriced')
    .argument('[source]', "a file or URL with the table (default: genai-prices' own, on GitHub)")
    .action(async (source?: string) => {
      const result = await updatePrices(LOCAL_ACTOR, source);
      const stored = `Stored the prices of ${plural(result.models, 'model')} from ${safeText(result.source)}`;
      report(result, () => `${stored}, and priced ${plural(result.repriced, 'capture')} that had no cost.`);
    });
  command
    .command('reset')
    .description('Go back to the built-in price table')
    .action(async () => report(await resetPrices(LOCAL_ACTOR), () => 'The built-in price table is in use.'));
  addExamples(command, [
    'prices list',
    'prices update',
    'prices update data.json',
    'prices reset',
    'prices reprice my-model --dry-run',
    'prices reprice my-model --from 2027-01-15',
  ]);
}
