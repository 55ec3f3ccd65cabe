import { toRect } from '../image/rect.js';
import type { Line, Reading } from '../text/reading.js';

export const MASK = '[secret masked]';

const TOKEN = String.raw`[\w+/=.-]`;
// Lengths are loose, and look-alike letters allowed, since a misread key is still nearly the key.
const KNOWN_KEYS = [
  String.raw`[sr]k[-_](?:[l1I]ive|test|ant|proj|or|svcacct)[-_]${TOKEN}{12,}`,
  String.raw`sk-(?=[\w-]*\d)[A-Za-z0-9]{16}[\w-]*`,
  String.raw`(?:gh[pousr]|github_pat|hf|npm|whsec|gsk|dop_v1|shpat|sbp)_(?=\w*\d)(?=[A-Za-z0-9]{12}|\d\d)\w{18,}`,
  String.raw`(?:g[l1I]pat|xox[abeprs]|xapp|xai|pypi)-(?=${TOKEN}*\d)${TOKEN}{18,}`,
  'A[KS][Il1]A[A-Z0-9l]{14,}',
  String.raw`A[Il1]za[\w-]{28,}`,
  String.raw`(?:eyJ[\w-]{8,}|SG\.[\w-]{16,})\.${TOKEN}{12,}`,
];
const SECRET_NAME = String.raw`(?:secret|token|passw(?:or)?d|api[_ -]?key|(?:access|private|secret|auth|account)[_ -]?key)(?:_[a-z]+)?`;
const PATTERNS = [
  new RegExp(String.raw`(?<![A-Za-z0-9])(?:${KNOWN_KEYS.join('|')})`, 'g'),
  new RegExp(String.raw`(?<=\b(?:Bearer|Basic) )(?=${TOKEN}*\d)${TOKEN}{16,}`, 'g'),
  /(?<=:\/\/[^\s:/@]*:)(?![${<])[^\s@/]{3,}(?=@)/g,
  // A line from the middle of a private key, whose first and last lines are out of sight.
  /(?<=^\s*)(?=\S*[A-Z])(?=\S*[a-z])[A-Za-z0-9+/]{60,76}(?=\s*$)/g,
  /(?<=hooks\.slack\.com\/services\/)\S+/g,
  // A value with digits in it after a telling name, but not the code that computes one.
  new RegExp(
    String.raw`(?<=${SECRET_NAME}["']? {0,4}[:=] {0,4}["']?)(?![a-z_]+\.[a-z_]|[/$])(?=[^\s"',;]*\d)[\w+/=.!@#%*-]{12,}(?![\w(.[])`,
    'gi',
  ),
  /(?<=\b[A-Z_]*(?:PASSWORD|PASSWD|SECRET)=["']?)(?![$<{[])[^\s"']{4,}(?![^\s"'])/g,
];
const KEY_BEGINS = /BEG[Il1]N [A-Z0-9 ]*PR[Il1]VATE KEY/;
const KEY_ENDS = /END [A-Z0-9 ]*PR[Il1]VATE KEY/;
const KEY_BODY = /^\W*[\w+/=| ]{30,}(\\n)?\W*$/;

export const maskSecrets = (text: string): string =>
  PATTERNS.reduce((masked, pattern) => masked.replace(pattern, MASK), text);

function withText(line: Line, text: string): Line {
  if (text === line.text) return line;
  const uncertain = line.uncertain.filter((doubt) => text.split(/\s+/).includes(doubt.text));
  return { ...line, text, words: [{ text: text.trim(), ...toRect(line.box) }], uncertain };
}

/** Whether each line is inside a private key, even when its first or last line is off the screen. */
function privateKeyLines(lines: Line[]): Set<Line> {
  const inside = new Set<Line>();
  lines.forEach(({ text }, at) => {
    const step = KEY_BEGINS.test(text) ? 1 : KEY_ENDS.test(text) ? -1 : 0;
    for (
      let next = at + step;
      step && lines[next] && !KEY_BEGINS.test(lines[next].text) && !KEY_ENDS.test(lines[next].text);
      next += step
    ) {
      const isLastOfKey = KEY_ENDS.test(lines[next + 1]?.text ?? '');
      if (KEY_BODY.test(lines[next].text) || isLastOfKey) inside.add(lines[next]);
      else if (!/^\s*([\w-]+: .*)?$/.test(lines[next].text)) break;
    }
  });
  return inside;
}

/** Masks keys in the lines from which every result is built, and drops the doubts that would spell them out. */
export function maskReading(reading: Reading): Reading {
  const inKey = privateKeyLines(reading.flatMap(({ lines }) => lines));
  return reading.map((block) => {
    let runsOn = false;
    const lines = block.lines.map((line) => {
      let text = inKey.has(line) ? MASK : maskSecrets(line.text);
      if (KEY_BEGINS.test(text)) text = text.replace(/(?<=KEY[^\w]*(\\n)?)[\w+/=\\]{20,}/, MASK);
      // A long key wraps at the edge of a terminal.
      if (runsOn) text = text.replace(/^(?=[\w+/.-]*\d)[\w+/.-]{6,}=*(?=["',;]*$)/, MASK);
      runsOn = text.endsWith(MASK) && line.box[2] >= block.box[2] - (line.box[3] - line.box[1]);
      return withText(line, text);
    });
    return { ...block, lines };
  });
}
