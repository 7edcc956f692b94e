import { CAPTURE_OPERATIONS } from './capture-operations';
import { COST_OPERATIONS } from './cost-operations';
import type { Operation } from './operation';
import { PROPOSAL_OPERATIONS } from './proposal-operations';
import { RUN_OPERATIONS } from './run-operations';
import { SYSTEM_OPERATIONS } from './system-operations';

/** The public API. A test holds this list to the route files. */
export const OPERATIONS: Operation[] = [
  ...CAPTURE_OPERATIONS,
  ...COST_OPERATIONS,
  ...RUN_OPERATIONS,
  ...PROPOSAL_OPERATIONS,
  ...SYSTEM_OPERATIONS,
];
