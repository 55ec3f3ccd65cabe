import type { Reading } from './reading.js';

export interface Location {
  file: string;
  line: number;
  column?: number;
}

export interface Problems {
  errors: string[];
  locations: Location[];
}

const MOST = 20;
const DEFINITE = [
  /^\W*(Uncaught |Unhandled |Caused by: |E +|Exception in thread \S+ )?[\w.$]*(Error|Exception|Fault|Interrupt)( \[\w+\])?(:|$)/,
  /(^|[:)\]-] )(fatal error|error|fatal|panic)( ?\[?[A-Z]{1,4}\d+\]?)?:/i,
  /^\W*(\[?[\d:.TZ /,-]{8,}\]? )?\[?(ERROR|FATAL|FAIL|FAILED|CRITICAL)\b/,
  /^npm (ERR!|error)|panicked at|Segmentation fault|command not found|Permission denied|No such file or directory|^[✗×] |\bFailed to \w+/,
];
const POSSIBLE =
  /\b(errors?|failed|failure|cannot|can't|could not|couldn't|unable to|not found|denied|invalid|refused|timed out|went wrong|warning)\b/i;
const FILE = String.raw`(?:file://|https?://[\w.:-]+|[A-Za-z]:(?=[\\/]))?[\w@~./\\+-]*\.[A-Za-z]\w{0,7}`;
const LOCATIONS = [
  /File "(?<file>[^"]+)", line (?<line>\d+)/g,
  new RegExp(
    String.raw`(?<![\w@~./\\+:-])(?<file>${FILE})(?:\?[\w=&]+)?(?::(?:line )?|\((?=\d+,\d+\))| on line )(?<line>\d+)(?:[:,](?<column>\d+))?`,
    'g',
  ),
];
const HOST_AND_PORT = /^(https?:\/\/)?[\w.-]+\.(com|org|net|io|dev|local|app)$/;

function locationsIn(text: string): Location[] {
  return LOCATIONS.flatMap((pattern) => [...text.matchAll(pattern)]).flatMap(({ groups = {} }) =>
    HOST_AND_PORT.test(groups.file)
      ? []
      : [{ file: groups.file, line: Number(groups.line), ...(groups.column && { column: Number(groups.column) }) }],
  );
}

export const formatLocation = ({ file, line, column }: Location): string =>
  `${file}:${line}${column ? `:${column}` : ''}`;

/** The error messages on screen and the places that they name. Code in an editor is not searched. */
export function findProblems(reading: Reading): Problems {
  const lines = reading
    .flatMap((block) => block.lines)
    .filter(({ number }) => number === undefined)
    .map(({ text }) => text.trim());
  const definite = lines.filter((text) => DEFINITE.some((pattern) => pattern.test(text)));
  const errors = definite.length > 0 ? definite : lines.filter((text) => POSSIBLE.test(text));
  const located = errors.length > 0 ? [...errors, ...lines].flatMap(locationsIn) : [];
  return {
    errors: [...new Set(errors)].slice(0, MOST),
    locations: [...new Map(located.map((location) => [formatLocation(location), location])).values()].slice(0, MOST),
  };
}
