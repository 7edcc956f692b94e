export type AlertKind = 'budget' | 'regression' | 'bloat' | 'proposal';

/** In a bloat alert, all that follows this is captured text. */
export const BLOAT_QUOTE = 'It begins: ';

/** `none`: no webhook was set up when the alert was raised, or it was closed before it could be sent. */
export type Delivery = 'none' | 'pending' | 'sent' | 'failed';

export interface AlertDraft {
  team: string;
  kind: AlertKind;
  subject: string;
  title: string;
  text: string;
  /** The dashboard's page for it. */
  path: string;
}

export interface Alert extends Omit<AlertDraft, 'subject'> {
  id: string;
  created_at: string;
  /** When it was dismissed, or its cause had gone. */
  closed_at: string | null;
  delivery: Delivery;
  delivery_error: string | null;
}
