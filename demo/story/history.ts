import { type Variant, WITHOUT_FIELDS, WITHOUT_PAGING } from './variant';

const skill = 'product-catalogue';

/** Versions 1 to 4 of one skill: a gain that costs tokens, a saving that breaks prompts, and its repair. */
export const HISTORY: Variant[] = [
  { skill, note: 'Reads whole records, and only the first page of a list.', changes: [WITHOUT_FIELDS, WITHOUT_PAGING] },
  { skill, note: 'Reads every page: more prompts pass, and more tokens are spent.', changes: [WITHOUT_FIELDS] },
  {
    skill,
    note: 'Selects fields to save tokens, but gets the names of two wrong.',
    changes: [
      { find: /price_eur/g, replace: 'price' },
      { find: /weight_g/g, replace: 'weight' },
    ],
  },
  { skill, note: 'Names the fields as the API does.', changes: [] },
];
