import { afterAll, beforeAll, expect, test } from 'vitest';
import { withSkillText } from '@/core/skills/snapshot';
import { listenOnLoopback, type RunningServer, sendJson } from '@/demo/loopback';
import { type SampleApi, startSampleApi } from '@/demo/shop/server';
import { type Example, loadExample, proposeFrom, runExample } from '@/testing/example-skills';
import { FAULTS } from './faults';
import { variantText } from './variant';

const backwards = (word: string) => [...word].reverse().join('');

let shop: SampleApi;
/** The same shop, with the first part of every path spelt backwards. */
let mirror: RunningServer;
beforeAll(async () => {
  shop = await startSampleApi();
  mirror = await listenOnLoopback(0, async ({ url = '', headers }, response) => {
    const reply = await fetch(shop.url + url.replace(/\w+/, backwards), {
      headers: { 'x-api-key': String(headers['x-api-key']) },
    });
    sendJson(response, reply.status, await reply.json());
  });
});
afterAll(() => Promise.all([shop.close(), mirror.close()]));

const disguise = (text: string) =>
  text
    .replace(/(?<=GET \/)\w+/g, backwards)
    .replace(/(?<=^name: ).*/m, backwards)
    .replaceAll('SHOP_', 'ZOO_');

function disguised({ benchmark, skills, text }: Example): Example {
  const entries = benchmark.skills.map((entry) => ({ ...entry, name: undefined, env: entry.env.map(disguise) }));
  return {
    benchmark: { ...benchmark, skills: entries },
    skills: skills.map((skill) => withSkillText({ ...skill, name: backwards(skill.name) }, disguise(skill.text))),
    text: disguise(text),
  };
}

async function repliesBeforeAndAfterFix(example: Example, faulty: string, env: Record<string, string>) {
  const before = await runExample(example, faulty, env);
  const { edited } = proposeFrom(example.skills[0]?.name ?? '', faulty, before);
  return [before, await runExample(example, edited, env)].map((trials) => trials.map(({ text }) => text));
}

test.each(Object.entries(FAULTS))('renaming skills, endpoints and variables changes nothing: %s', async (_, fault) => {
  const example = await loadExample(fault.skill);
  const faulty = variantText(example.text, fault);
  const env = { ZOO_URL: mirror.url, ZOO_API_KEY: shop.env.SHOP_API_KEY };
  expect(await repliesBeforeAndAfterFix(disguised(example), disguise(faulty), env)).toEqual(
    await repliesBeforeAndAfterFix(example, faulty, shop.env),
  );
});
