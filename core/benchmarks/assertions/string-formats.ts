import { domainToASCII } from 'node:url';
import type { Format } from 'ajv';
import { fullFormats } from 'ajv-formats/dist/formats.js';

function fits(name: 'email' | 'hostname' | 'uri' | 'uri-reference', text: string): boolean {
  const format = fullFormats[name] as RegExp | ((text: string) => boolean);
  return format instanceof RegExp ? format.test(text) : format(text);
}

/** An internationalised form fits where its ASCII form would, with a letter for each other character. */
const inAscii = (text: string, letter: string): string => text.replace(/[\u00a0-\uffff]/g, letter);

/** The library's formats, and the standard's four that it lacks. */
export const FORMATS: Record<string, Format> = {
  ...fullFormats,
  // The library's own pattern for this one can backtrack for minutes.
  url: (text) => /^(?:https?|ftp):\/\/\S+$/i.test(text) && URL.canParse(text),
  iri: (text) => fits('uri', inAscii(text, '%41')),
  'iri-reference': (text) => fits('uri-reference', inAscii(text, '%41')),
  'idn-email': (text) => fits('email', inAscii(text, 'a')),
  'idn-hostname': (text) => text.length <= 253 && fits('hostname', domainToASCII(text)),
};
