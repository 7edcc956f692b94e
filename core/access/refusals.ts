interface RefusalWording {
  /** For the audit log. */
  reason: string;
  title: string;
  advice: string;
  /** The fault may lie with the account that the provider remembers, so the page offers to choose another. */
  ofAccount?: true;
}

/** Why single sign-on let nobody in. An address carries only the key, so that no link can put words on the page. */
export const REFUSALS = {
  unavailable: {
    reason: 'the provider did not answer',
    title: 'Your identity provider did not answer',
    advice: 'If it stays so for more than a moment, tell whoever runs this server.',
  },
  failed: {
    reason: 'the provider’s answer was not accepted',
    title: 'Single sign-on did not work',
    advice: 'Tell whoever runs this server. Its audit log has the cause.',
  },
  expired: {
    reason: 'used already, too old or from another browser',
    title: 'That sign-in has expired',
    advice: 'It was used already, took over ten minutes, or began in another browser.',
  },
  denied: {
    reason: 'denied at the provider',
    title: 'Your identity provider did not let you in',
    advice: 'If you did not cancel, ask its admin to give you access to Skillgauge.',
    ofAccount: true,
  },
  unverified: {
    reason: 'no verified email address',
    title: 'Your email address is not verified',
    advice: 'Use your work account. If you did, tell whoever runs this server. Its audit log has the cause.',
    ofAccount: true,
  },
  domain: {
    reason: 'the email domain is not allowed',
    title: 'Your email domain has no access here',
    advice: 'Use your work account.',
    ofAccount: true,
  },
  no_group: {
    reason: 'in no group that has access',
    title: 'None of your groups has access here',
    advice: 'Ask to be added to your team’s group, or ask an admin of your team for an invitation.',
    ofAccount: true,
  },
  too_many_groups: {
    reason: 'too many groups for the provider to list',
    title: 'You are in too many groups',
    advice: 'Your identity provider lists none of them. Ask its admin to send only the groups assigned to Skillgauge.',
  },
  removed: {
    reason: 'the account was removed',
    title: 'Your account was removed',
    advice: 'To come back through single sign-on, ask a server admin for an invitation.',
    ofAccount: true,
  },
  taken: {
    reason: 'the email address belongs to another account',
    title: 'Your email address belongs to another account',
    advice: 'If that account is no longer in use, ask a server admin to remove it and to invite you.',
    ofAccount: true,
  },
  invitation: {
    reason: 'the invitation is closed, or is for someone else',
    title: 'That invitation is not open to you',
    advice: 'It was made for another email address, or it no longer works. Ask for a new one.',
  },
} as const satisfies Record<string, RefusalWording>;

export type Refusal = keyof typeof REFUSALS;

export function refusalWording(key: string): RefusalWording | undefined {
  return Object.hasOwn(REFUSALS, key) ? REFUSALS[key as Refusal] : undefined;
}

/** A sign-in that ended at the provider, or on the way to or from it. Its message is for the server's admins. */
export class ProviderRefusal extends Error {
  constructor(
    readonly refusal: Refusal,
    message: string,
  ) {
    super(message);
  }
}
