import { type Variant, WITHOUT_FIELDS, WITHOUT_PAGING } from './variant';

/** One planted fault a skill, each of which leaves evidence in its benchmark's failing trials. */
export const FAULTS = {
  wrong_query_name: {
    skill: 'sales-reports',
    note: 'Asks for a report under a name that the API does not know.',
    changes: [{ find: 'revenue_by_month', replace: 'monthly_revenue' }],
  },
  missing_paging: {
    skill: 'stock-levels',
    note: 'Stops at the first page of a list.',
    changes: [WITHOUT_PAGING],
  },
  no_retry: {
    skill: 'parcel-tracking',
    note: 'Gives up when a carrier times out.',
    changes: [{ find: /- Carriers sometimes time out.*\r?\n/, replace: '' }],
  },
  misrouting_description: {
    skill: 'returns-desk',
    note: 'Has a description so vague that its questions go to another skill.',
    changes: [
      { find: /^description: .*/m, replace: 'description: Handles after-sales paperwork for the back office.' },
    ],
  },
  over_fetching: {
    skill: 'order-lookup',
    note: 'Reads a whole order, audit log and all, to report two fields.',
    changes: [WITHOUT_FIELDS],
  },
} satisfies Record<string, Variant>;
