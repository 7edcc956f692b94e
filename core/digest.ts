import { hash } from 'node:crypto';

/** 128 bits of SHA-256 as 32 hex digits, which Postgres stores as a uuid. */
export function digest(text: string): string {
  return hash('sha256', text, 'hex').slice(0, 32);
}

/** 64 bits of it, for keys that only find candidates within one team. */
export function shortDigest(text: string): bigint {
  return BigInt.asIntN(64, BigInt(`0x${hash('sha256', text, 'hex').slice(0, 16)}`));
}

/** A digest as Postgres prints a uuid. */
export function asUuid(hex: string): string {
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
}

export function isUuid(text: string): boolean {
  return /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text);
}
