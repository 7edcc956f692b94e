#!/usr/bin/env node
// Prints the sum of one column for each value of another, largest first. No field may hold a comma.
import { readFileSync } from 'node:fs';

function fail(message) {
  console.error(message);
  process.exit(1);
}

const [file, ...names] = process.argv.slice(2);
if (names.length !== 2) fail('Usage: totals.mjs FILE GROUP_COLUMN VALUE_COLUMN');

const lines = readFileSync(file, 'utf8').trim().split(/\r?\n/);
const [header, ...rows] = lines.map((line) => line.split(','));
const [group, value] = names.map((name) =>
  header.includes(name) ? header.indexOf(name) : fail(`There is no column "${name}". Columns: ${header.join(', ')}`),
);

const totals = new Map();
for (const [index, row] of rows.entries()) {
  if (row.length !== header.length) fail(`Line ${index + 2} has ${row.length} fields, and not ${header.length}.`);
  if (Number.isNaN(Number(row[value]))) fail(`Line ${index + 2}: "${row[value]}" is not a number.`);
  totals.set(row[group], (totals.get(row[group]) ?? 0) + Number(row[value]));
}

console.log(names.join(','));
for (const [name, total] of [...totals].sort((a, b) => b[1] - a[1])) console.log(`${name},${Number(total.toFixed(2))}`);
