import { expect, test } from 'vitest';
import { findProblems, formatLocation } from '../vision-runtime/src/text/problems.js';

const problemsIn = (...texts) => findProblems([{ lines: texts.map((text) => ({ text })) }]);

test.each([
  ["ring.c:5:15: error: 'struct ring' has no member", ['ring.c:5:15']],
  ['src\\app.ts(12,3): error TS2304: Cannot find name', ['src\\app.ts:12:3']],
  ['panic: runtime error at C:\\work\\main.go:88', ['C:\\work\\main.go:88']],
  [
    'Uncaught TypeError: x is null at http://localhost:5173/src/main.js?t=17:9:4',
    ['http://localhost:5173/src/main.js:9:4'],
  ],
  ['Fatal error: Call to undefined function in /var/www/index.php on line 7', ['/var/www/index.php:7']],
  ['Error: connect ECONNREFUSED api.example.com:443', []],
])('finds the error and its places in %s', (line, places) => {
  const { errors, locations } = problemsIn('$ make', line);
  expect(errors).toEqual([line]);
  expect(locations.map(formatLocation)).toEqual(places);
});

test('falls back to the wording of a dialog, and invents nothing', () => {
  expect(problemsIn('Settings', 'The file could not be saved.').errors).toEqual(['The file could not be saved.']);
  expect(problemsIn('All tests passed', 'see notes.md:4')).toEqual({ errors: [], locations: [] });
});
