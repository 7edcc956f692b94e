import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { best } from '@/core/search/vector-space';
import { parseSkill } from '@/core/skills/parse-skill';
import { checkRouting } from './check-routing';
import { confusionMatrix, similarityMatrix } from './matrices';
import { profilesOf } from './profile';
import type { Candidate, Method, RoutedPrompt } from './routing';
import { findTakeovers } from './takeovers';
import { withDescription } from './with-description';

const SEEDED = { seed: 6, numRuns: 100 };

const skills = (descriptions: Record<string, string>, more: Record<string, Partial<Candidate>> = {}): Candidate[] =>
  Object.entries(descriptions).map(([name, description]) => ({
    name,
    kind: 'skill',
    description,
    examples: [],
    ...more[name],
  }));

const route = (candidates: Candidate[], text: string, method?: Method) =>
  checkRouting(candidates, [{ text, expected: null }], { method }).prompts[0] as RoutedPrompt;

const SHOP = { refunds: 'Refunds a payment for a returned item.', shipping: 'Tracks a parcel that has been shipped.' };

describe('the default method', () => {
  it.each([
    ['stems', SHOP, 'tracking my parcels', 'shipping'],
    ['typing slips', SHOP, 'I want a refnd on this paymnet', 'refunds'],
    ['names', { fetchWeather: 'Calls the service.', fetchNews: 'Calls the service.' }, 'the news', 'fetchNews'],
    ['Chinese', { a: '查询订单的物流状态', b: '为客户办理退款' }, '我想申请退款', 'b'],
    [
      'Japanese',
      { a: '注文の配送状況を確認します', b: '請求書を作成して送ります' },
      '先月の請求書を作ってください',
      'b',
    ],
    ['full-width letters', { a: 'Reads a CSV', b: 'Reads a PDF' }, 'ＰＤＦを読む', 'b'],
    [
      'pointers',
      { ads: 'Buys ads. For landing page headlines, see copy.', copy: 'Writes the text of any page of a site.' },
      'landing page headlines',
      'copy',
    ],
    [
      'disclaimers',
      { a: 'Sends mail. Do not use for invoices.', b: 'Handles payments, invoices and receipts.' },
      'invoices',
      'b',
    ],
  ])('reads %s', (_, descriptions, text, expected) => {
    expect(route(skills(descriptions), text)).toMatchObject({ route: expected, conflict: false });
  });

  it('gives no route to a prompt that matches nothing, until an example does', () => {
    expect(route(skills(SHOP), 'money back')).toMatchObject({ route: null, conflict: false, risk: null });
    expect(route(skills(SHOP, { refunds: { examples: ['I want my money back'] } }), 'money back').route).toBe(
      'refunds',
    );
  });

  it('flags a prompt that goes elsewhere than expected, without being swayed by it', () => {
    const { prompts, pairs } = checkRouting(skills(SHOP), [{ text: 'My parcel arrived broken', expected: 'refunds' }]);
    expect(prompts[0]).toMatchObject({ route: 'shipping', risk: 'misrouted', conflict: false });
    expect(pairs[0]).toMatchObject({ conflict: true, prompts: 1, collide: ['parcel'], fix: { skill: 'refunds' } });
    expect(pairs[0]?.fix?.description).toContain('Use for: arrived, broken.');
  });

  it('keeps scores between 0 and 1 and in order, on any text', () => {
    const text = fc.oneof(fc.string({ unit: 'binary' }), fc.lorem());
    fc.assert(
      fc.property(
        fc.array(text, { maxLength: 6 }),
        text,
        fc.constantFrom('default', 'jaccard'),
        (texts, prompt, method) => {
          const candidates = skills(Object.fromEntries(texts.map((each, at) => [`s${at}`, each])));
          const scores = route(candidates, prompt, method).candidates.map(({ score }) => score);
          expect(scores).toEqual(scores.filter((score) => score >= 0 && score <= 1).sort((a, b) => b - a));
        },
      ),
      SEEDED,
    );
  });
});

describe('template siblings', () => {
  const template = (kind: string, ending: string) =>
    `Converts ${kind} (${ending}) files into Markdown, so that their contents can be searched, summarised and compared. Run the bundled script on each ${ending} file first, and keep headings, tables, images and links.`;
  const siblings = skills({
    'convert-pdf-to-md': template('PDF', '.pdf'),
    'convert-word-to-md': template('Word', '.docx'),
  });
  const ask = (what: string) =>
    route(
      siblings,
      `Convert ${what} into Markdown with the script, keeping headings, tables, images and links, so that the contents can be searched, summarised and compared. Run the bundled script on each file first`,
    );

  it('are no conflict for a prompt that says which', () => {
    expect(ask('this Word file')).toMatchObject({ route: 'convert-word-to-md', conflict: false });
    expect(ask('a.docx')).toMatchObject({ route: 'convert-word-to-md', conflict: false, decided_by: 'docx' });
    expect(checkRouting(siblings, []).pairs).toMatchObject([{ siblings: true, conflict: false }]);
  });

  it('are one for a prompt that names neither, or both', () => {
    expect([ask('this file').conflict, ask('the PDF or Word file').conflict]).toEqual([true, true]);
  });
});

it('scores by the classic rule with jaccard', () => {
  const candidates = skills({ x: 'one two three', y: 'one four five six' });
  expect(route(candidates, 'One, two!', 'jaccard')).toMatchObject({
    candidates: [{ score: 0.5 }, { score: 0.1667 }],
    conflict: false,
  });
  expect(route(candidates, 'one', 'jaccard')).toMatchObject({ route: 'x', conflict: true });
  expect(checkRouting(candidates, []).pairs[0]?.jaccard).toBe(0.1667);
});

it('explains a collision, with a fix that settles its prompts', () => {
  const same = 'Look up a customer account';
  const bodies = { a: { body: 'List invoices with `GET /v1/x`.' }, b: { body: 'List tickets.' } };
  const candidates = skills({ a: same, b: same }, bodies);
  const [pair] = checkRouting(candidates, []).pairs;
  expect(pair).toMatchObject({
    conflict: true,
    jaccard: 1,
    collide: ['look', 'customer', 'account'],
    tell_a: ['invoices'],
    tell_b: ['tickets'],
  });
  expect(pair?.fix).toEqual({ skill: 'a', description: `${same}. Use for: invoices. For tickets, use b.` });
  expect(route(candidates, 'customer invoices').conflict).toBe(true);
  expect(route(skills({ a: pair?.fix?.description ?? '', b: same }), 'customer invoices')).toMatchObject({
    route: 'a',
    conflict: false,
  });
});

it('keeps the pairs and the heat map of a large library small, and its collision in both', () => {
  const many = Object.fromEntries(
    Array.from({ length: 300 }, (_, at) => [`s${at}`, `topic${at} area${at} field${at % 7}`]),
  );
  const candidates = skills({ ...many, twin: 'topic150 area150 field3' });
  const { pairs } = checkRouting(candidates, []);
  expect(pairs.length).toBeLessThan(1300);
  expect(pairs.filter(({ conflict }) => conflict)).toMatchObject([{ a: 's150', b: 'twin' }]);
  const { rows, total } = similarityMatrix(profilesOf(candidates), pairs, 'default');
  expect([rows.length, total, ...rows.slice(0, 2)]).toEqual([20, 301, 's150', 'twin']);
});

it('counts what a new or reworded skill takes, but not what is meant for it', () => {
  const candidates = skills(
    { ...SHOP, courier: 'Finds a late or lost parcel.' },
    { shipping: { examples: ['My parcel is lost'] } },
  );
  const probes = [
    { text: 'Find my late parcel', expected: null },
    { text: 'A lost, late parcel', expected: 'courier' },
    { text: 'Refund my payment', expected: null },
  ];
  const taken = [{ skill: 'courier', from: 'shipping', prompts: ['Find my late parcel'] }];
  expect(findTakeovers(candidates, probes, new Map([['courier', null]]))).toEqual(taken);
  expect(findTakeovers(candidates, probes, new Map([['courier', 'Books a van.']]))).toEqual(taken);
  expect(findTakeovers(candidates, probes, new Map([['courier', 'Finds a lost or late parcel.']]))).toEqual([]);
});

it('counts no prompt as taken that the router, having learnt from examples, leaves where it was', () => {
  const lost = ['Oslo', 'Rome', 'Bern'].map((city) => `My parcel to ${city} is lost`);
  const candidates = skills({ ...SHOP, courier: 'Books a van for a lost parcel.' }, { shipping: { examples: lost } });
  const probes = ['My parcel to Riga is lost', 'Book a van for a parcel'].map((text) => ({
    text,
    expected: 'shipping',
  }));
  expect(route(candidates, 'My parcel to Riga is lost').route).toBe('shipping');
  expect(findTakeovers(candidates, probes, new Map([['courier', null]]))).toEqual([
    { skill: 'courier', from: 'shipping', prompts: ['Book a van for a parcel'] },
  ]);
});

it('tallies expected against actual routes, the most missed first', () => {
  const outcomes = [
    ['a', 'a'],
    ['b', 'a'],
    ['b', null],
    ['b', 'b'],
  ] as const;
  expect(confusionMatrix(outcomes.map(([expected, actual]) => ({ expected, actual })))).toEqual({
    rows: ['b', 'a'],
    columns: ['b', 'a', null],
    cells: [
      [1, 1, 1],
      [0, 1, 0],
    ],
    total: 2,
  });
});

it('picks the best scores as a stable sort would', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(5)), (scores) => {
      const sorted = [...scores.keys()].sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0));
      expect(best(Float64Array.from(scores), 3)).toEqual(sorted.slice(0, 3));
    }),
    SEEDED,
  );
});

it('writes any description into frontmatter, and leaves the rest', () => {
  const text = '---\r\nname: x\r\ndescription: >\r\n  Old: and\r\n  folded\r\nlicense: MIT\r\n---\r\nBody\r\n';
  fc.assert(
    fc.property(
      fc.string({ minLength: 1 }).filter((each) => each.trim() !== ''),
      (description) => {
        const edited = withDescription(text, description);
        expect(parseSkill(edited, '')).toEqual({
          name: 'x',
          description: description.replace(/\s+/g, ' ').trim(),
          body: 'Body\n',
        });
        expect(edited).toContain('\nlicense: MIT\n');
      },
    ),
    SEEDED,
  );
});
