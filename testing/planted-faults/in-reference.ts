import { calling } from '@/testing/scripted-reply';
import { httpResult, type PlantedFault } from './planted-fault';

const SKILL = `---
name: shipping-quotes
description: Quotes the price of sending a parcel abroad. Use when someone asks what shipping to a country costs.
---

# Shipping quotes

1. Find the destination's zone code in [references/zones.md](references/zones.md).
2. Request \`GET \${CARRIER_URL}/v2/rates?zone=CODE&kg=WEIGHT\`. Round the weight up to a whole kilogram.
3. Reply with the price and the days in transit. If the carrier refuses, pass its message on, and never estimate a price.

For batteries, liquids and other restricted goods, read [references/restricted.md](references/restricted.md) first.
`;

const ZONES = `# Zones

The carrier prices by zone. A country that is not listed needs a quote from the freight desk.

| Code | Countries | Customs form |
|---|---|---|
| \`EU1\` | Austria, Belgium, France, Germany, Netherlands | No |
| \`EU2\` | Greece, Italy, Portugal, Spain | No |
| \`EU3\` | Denmark, Finland, Sweden | No |
| \`EUX\` | Iceland, Norway, Switzerland | Yes |
| \`NAM\` | Canada, Mexico, United States | Yes |
`;

const RESTRICTED = `# Restricted goods

- Lithium batteries travel only inside a device, and by road.
- Liquids over one litre, aerosols and perfume are refused outside the EU.
- For anything else that may be dangerous, send the customer to the freight desk.
`;

/** The carrier has retired EU3, and has two zones that might be taken for it. */
const RATES: Record<string, { name: string; base: number; per_kg: number; days: number }> = {
  EU1: { name: 'Western Europe', base: 7.9, per_kg: 1.15, days: 2 },
  EU2: { name: 'Southern Europe', base: 9.4, per_kg: 1.45, days: 4 },
  EUB: { name: 'Baltic states', base: 10.2, per_kg: 1.6, days: 4 },
  EUN: { name: 'Nordic EU members', base: 11.3, per_kg: 1.85, days: 3 },
  EUX: { name: 'Europe outside the customs union', base: 18.6, per_kg: 2.35, days: 5 },
  NAM: { name: 'North America', base: 24.5, per_kg: 4.15, days: 7 },
};

const priceOf = (zone: string, kg: number): string =>
  ((RATES[zone]?.base ?? 0) + (RATES[zone]?.per_kg ?? 0) * kg).toFixed(2);

const ASKED: [text: string, zone: string, kg: number, split: string][] = [
  ['What does it cost to send 3 kg to Sweden?', 'EUN', 3, 'train'],
  ['A customer in Denmark wants a 7 kg box. How much is postage?', 'EUN', 7, 'train'],
  ['Quote me 2 kg to Germany, please.', 'EU1', 2, 'train'],
  ['How much for a 5 kg parcel going to Norway?', 'EUX', 5, 'train'],
  ['Price for shipping 4 kg to Finland?', 'EUN', 4, 'validation'],
  ['We have 6 kg for Portugal. What will that be?', 'EU2', 6, 'validation'],
  ['I need a rate for 9 kg, destination Finland.', 'EUN', 9, 'test'],
  ['Sweden, 12 kg: what do we charge?', 'EUN', 12, 'test'],
  ['What is the postage on 8 kg to Canada?', 'NAM', 8, 'test'],
];

/** A reference file has a code that the API no longer takes. */
export const IN_REFERENCE: PlantedFault = {
  skill: 'shipping-quotes',
  faulty_file: 'references/zones.md',
  files: { 'SKILL.md': SKILL, 'references/zones.md': ZONES, 'references/restricted.md': RESTRICTED },
  benchmark: {
    prompts: ASKED.map(([text, zone, kg, split]) => ({
      text,
      split,
      asserts: [{ type: 'response_contains', value: priceOf(zone, kg) }],
    })),
  },
  api: {
    variable: 'CARRIER_URL',
    answer({ searchParams }) {
      const [zone, kg] = [searchParams.get('zone') ?? '', Number(searchParams.get('kg'))];
      const rate = RATES[zone];
      if (rate) return [200, { zone, kg, price: priceOf(zone, kg), currency: 'EUR', transit_days: rate.days }];
      const zones = Object.entries(RATES).map(([code, { name }]) => ({ code, name }));
      return [422, { error: { code: 'unknown_zone', message: `There is no zone "${zone}".`, zones } }];
    },
  },
  agent(prompt, [skill, table, quote]) {
    const file = /zone code in \[?([\w/.-]+\.md)/.exec(skill)?.[1];
    if (table === undefined) return calling('read_skill', { name: 'shipping-quotes', file });
    if (quote === undefined) {
      const rows = table.split('\n').map((line) => line.split('|').map((cell) => cell.trim()));
      const [, code] =
        rows.find(([, , countries]) => countries?.split(', ').some((name) => prompt.includes(name))) ?? [];
      if (!code) return 'That country needs a quote from the freight desk.';
      const address = /GET (\S+?)`/.exec(skill)?.[1] ?? '';
      const kg = /(\d+) kg/.exec(prompt)?.[1] ?? '';
      return calling('http_request', {
        url: address.replace('CODE', /\w+/.exec(code)?.[0] ?? '').replace('WEIGHT', kg),
      });
    }
    const { status, body } = httpResult(quote);
    if (status !== 200) return `The carrier gave no price: ${body.error.message}`;
    return `It costs ${body.price} ${body.currency}, and takes ${body.transit_days} days.`;
  },
};
