// The four tables of better-auth, which finds their fields by its own camelCase names.
import { boolean, index, pgTable, text, timestamp } from 'drizzle-orm/pg-core';

const ZONED = { withTimezone: true } as const;

const record = {
  id: text().primaryKey(),
  createdAt: timestamp('created_at', ZONED).notNull().defaultNow(),
  updatedAt: timestamp('updated_at', ZONED).notNull().defaultNow(),
};

export const users = pgTable('users', {
  ...record,
  name: text().notNull(),
  email: text().notNull().unique(),
  emailVerified: boolean('email_verified').notNull().default(false),
  image: text(),
  admin: boolean().notNull().default(false),
  /** A server admin by a group at the identity provider, whether or not also by hand. */
  group_admin: boolean().notNull().default(false),
  home_team: text(),
  signed_in_at: timestamp(ZONED),
});

const ofUser = {
  userId: text('user_id')
    .notNull()
    .references(() => users.id, { onDelete: 'cascade' }),
};

export const userSessions = pgTable(
  'user_sessions',
  {
    ...record,
    ...ofUser,
    token: text().notNull().unique(),
    expiresAt: timestamp('expires_at', ZONED).notNull(),
    ipAddress: text('ip_address'),
    userAgent: text('user_agent'),
  },
  (table) => [index().on(table.userId)],
);

/** One row a person, under their own id: a password, or else the issuer and the subject by which they sign in. */
export const userAccounts = pgTable(
  'user_accounts',
  {
    ...record,
    ...ofUser,
    accountId: text('account_id').notNull(),
    providerId: text('provider_id').notNull(),
    password: text(),
    accessToken: text('access_token'),
    refreshToken: text('refresh_token'),
    idToken: text('id_token'),
    accessTokenExpiresAt: timestamp('access_token_expires_at', ZONED),
    refreshTokenExpiresAt: timestamp('refresh_token_expires_at', ZONED),
    scope: text(),
  },
  (table) => [index().on(table.userId)],
);

/** Sign-in links live here, under the hash of their token. */
export const verifications = pgTable(
  'verifications',
  {
    ...record,
    identifier: text().notNull(),
    value: text().notNull(),
    expiresAt: timestamp('expires_at', ZONED).notNull(),
  },
  (table) => [index().on(table.identifier)],
);
