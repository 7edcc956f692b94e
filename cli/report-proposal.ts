import { describeProposal } from '@/cli/reporters/proposal';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { isSkillgaugeError } from '@/core/errors';
import { proposalHref } from '@/core/links';
import type { Proposal } from '@/core/proposals/proposal';
import { STAGE_LABELS } from '@/core/proposals/wording';
import { dashboardUrl } from '@/services/dashboard-address';
import { getProposal, getProposalWithChanges } from '@/services/proposals/get-proposal';
import { interruptSignal } from './interrupt';
import { EXIT, note, report, setExitCode } from './output';

export async function reportProposal(id: string): Promise<Proposal> {
  const { proposal, changes } = await getProposalWithChanges(LOCAL_ACTOR, id);
  const url = (await dashboardUrl()) + proposalHref(id);
  report(proposal, () => describeProposal(proposal, changes, url));
  return proposal;
}

/** Tests a new proposal in this process. A discarded one is an answer like any other; a failed one is not. */
export async function prepareAndReport(id: string): Promise<void> {
  const { prepareProposal } = await import('@/services/proposals/prepare-proposal');
  let shown: string | undefined;
  await prepareProposal(LOCAL_ACTOR, id, {
    signal: interruptSignal(),
    onStage(stage) {
      if (stage !== shown) note(`${STAGE_LABELS[stage]}…`);
      shown = stage;
    },
  });
  const { status, reason } = await reportProposal(id);
  if (status !== 'failed') return;
  note(`Error: ${reason}`);
  setExitCode(EXIT.couldNotRun);
}

/** A proposal that is not open to the decision fails the check, and is reported as it stands. */
export async function reportDecision(
  id: string,
  decision: Promise<Proposal>,
  describe: (proposal: Proposal) => string,
): Promise<void> {
  try {
    report(await decision, describe);
  } catch (error) {
    if (!isSkillgaugeError(error) || error.code !== 'conflict') throw error;
    note(error.message);
    report(await getProposal(LOCAL_ACTOR, id), () => 'Nothing was changed.');
    setExitCode(EXIT.checkFailed);
  }
}
