import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { dataUrl, draw, FONTS, page, rect, text } from './support/draw.js';
import { newVision } from './support/harness.js';

const vision = newVision();
const ocr = async (picture, options = {}) => (await vision.ocr({ image: dataUrl(await picture), ...options })).result;

const PYTHON = `class Ledger:
    def __init__(self, rows):
        self.totals = {
            "net": 0,
        }

    def add(self, row):
        if row.amount >= 100 and not row.void:
            return \`done\``;

describe('code', () => {
  test.each([
    ['light', {}],
    ['dark', { background: '#1e1e1e', fill: '#d4d4d4' }],
    ['small', { size: 12 }],
    ['retina', { size: 30 }],
  ])('keeps indentation, blank lines and a lone brace: %s', async (_, style) => {
    expect((await ocr(page(PYTHON, style), { kind: 'code' })).text).toBe(PYTHON);
  });

  test('sets a gutter apart, and ignores guides and the current line', async () => {
    const numbers = PYTHON.split('\n').map((_, at) => String(98 + at).padStart(3));
    const parts = [
      rect(0, 58, 600, 22, '#e8eef5'),
      rect(70, 38, 1, 175, '#d0d7de'),
      text(numbers.join('\n'), 8, 30, { fill: '#8c959f' }),
      text(PYTHON, 70, 30),
    ];
    const result = await ocr(draw(600, 230, parts), { kind: 'code' });
    expect(result.text).toBe(PYTHON);
    expect(result.lines.map(({ number }) => number)).toEqual([98, 99, 100, 101, 102, 104, 105, 106]);
  });

  test('gives the characters that were typed for ligatures', async () => {
    const code = 'const same = (left, right) => left !== right;\nif (count <= limit && ready === true) return;';
    expect((await ocr(page(code, { font: FONTS.ligatures }))).text).toBe(code);
  });

  test('reads two editors side by side one after the other', async () => {
    const [left, right] = [
      'const first = load(path);\nconst total = first.rows.length;\nexport default total;',
      'def second(path):\n    with open(path) as source:\n        return source.read()',
    ];
    const parts = [
      text('1\n2\n3', 8, 30),
      text(left, 40, 30),
      rect(380, 0, 1, 110, '#ccc'),
      text('1\n2\n3', 392, 30),
      text(right, 424, 30),
    ];
    expect((await ocr(draw(780, 110, parts), { kind: 'code' })).text).toBe(`${left}\n\n${right}`);
  });
});

test("keeps a docstring's quotes at every size", async () => {
  const code = 'def parse(line):\n    """Return one hit, or None for a bad line."""\n    return line';
  for (const size of [14, 26, 40]) expect((await ocr(page(code, { size }), { kind: 'code' })).text).toBe(code);
});

test('the dots that an editor shows for spaces are spaces', async () => {
  const code = 'export default {\n  name: "Welcome to the app",\n}';
  const dots = [...code.split('\n').entries()].flatMap(([row, line]) =>
    [...line.matchAll(/ /g)].map(
      ({ index }) => `<circle cx="${25 + 18 * index}" cy="${31 + 43.5 * row}" r="2" fill="#9a9a9a"/>`,
    ),
  );
  expect((await ocr(draw(620, 160, [text(code, 16, 40, { size: 30 }), ...dots]), { kind: 'code' })).text).toBe(code);
});

describe('terminals', () => {
  test('keeps hashes, marks and a compiler excerpt exact', async () => {
    const output = `src/a.ts:41:7 - error TS2304: Cannot find name 'usr'.
   41 | const name = usr.name;
      |              ^~~
   42 | return name;
id 3f2b8c1e-77aa-4d09-b5c6-e41f9a2d7c58`;
    expect((await ocr(page(output))).text).toBe(output);
  });

  test('never corrects a word: it is exact or listed as uncertain', async () => {
    const result = await ocr(page('call recieve_t0ken with Il1O0 now'));
    for (const word of ['recieve_t0ken', 'Il1O0']) {
      expect([...result.text.split(' '), ...result.uncertain.flatMap(({ alternatives }) => alternatives)]).toContain(
        word,
      );
    }
  });

  test('reads inverse video', async () => {
    const parts = [
      rect(16, 36, 18, 40, '#ddd'),
      text('src/cart.ts has an error', 16, 24, { fill: '#ddd' }),
      text('15', 16, 51, { fill: '#111' }),
      text('return total;', 52, 51, { fill: '#ddd' }),
    ];
    expect((await ocr(draw(320, 90, parts, '#111'))).text).toMatch(/^15 +return total;$/m);
  });

  test("keeps a compiler's lone bars", async () => {
    const excerpt =
      'main.c:8:13: error: expected a value\n    8 |     return limit\n      |            |\n      |            int';
    expect((await ocr(page(excerpt))).text).toBe(excerpt);
  });

  test('does not turn tree lines or box borders into letters', async () => {
    const branches = [52, 74, 96].map((y) => rect(20, y - 6, 22, 1, '#222'));
    const parts = [
      rect(4, 4, 290, 110, 'none', 'stroke="#222"'),
      rect(20, 36, 1, 55, '#222'),
      ...branches,
      text('project\n    index.html\n    style.css\n    readme.txt', 16, 30),
    ];
    const { text: read } = await ocr(draw(300, 120, parts));
    expect(read.match(/[\w.]+/g)).toEqual(['project', 'index.html', 'style.css', 'readme.txt']);
  });
});

describe('interfaces', () => {
  const sans = { font: FONTS.sans };

  test('reads light and dark together, buttons and badges', async () => {
    const parts = [
      rect(0, 0, 170, 200, '#111827'),
      text('Dashboard\nCustomers\nReports', 16, 40, { ...sans, fill: '#e5e7eb', pitch: 2.2 }),
      text('Monthly revenue', 200, 58, { font: FONTS.bold, size: 34 }),
      rect(200, 90, 130, 36, '#2563eb', 'rx="6"'),
      text('Save changes', 216, 113, { ...sans, fill: '#fff' }),
      rect(200, 150, 44, 18, '#dc2626', 'rx="9"'),
      text('New', 210, 163, { ...sans, size: 11, fill: '#fff' }),
    ];
    expect((await ocr(draw(560, 200, parts))).lines.map((line) => line.text)).toEqual([
      'Dashboard',
      'Customers',
      'Reports',
      'Monthly revenue',
      'Save changes',
      'New',
    ]);
  });

  test.each(['light', 'bold'])('reads a very large %s heading', async (weight) => {
    expect(
      (await ocr(draw(1100, 200, [text('Hello Board age', 20, 140, { font: FONTS[weight], size: 120 })]))).text,
    ).toBe('Hello Board age');
  });

  test('reads a bordered table row by row', async () => {
    const columns = ['Name\nApples\nPears', 'Count\n120\n45', 'Price\n$3.50\n$12.00'];
    const borders = [0, 1, 2, 3].flatMap((at) => [
      rect(10 + 120 * at, 10, 1, 91, '#bbb'),
      rect(10, 10 + 30 * at, 361, 1, '#bbb'),
    ]);
    const cells = columns.map((column, at) => text(column, 22 + 120 * at, 31, { ...sans, pitch: 2 }));
    expect((await ocr(draw(390, 115, [...borders, ...cells]))).text).toBe(
      'Name  Count  Price\nApples  120  $3.50\nPears  45  $12.00',
    );
  });

  test('reads accents and currency signs', async () => {
    const line = 'Größe für café: 25 € or £20 © 2026';
    expect((await ocr(page(line, { ...sans, size: 20 }))).text).toBe(line);
  });

  test('reads Cyrillic in its own letters', async () => {
    expect((await ocr(page('Сохранить новый документ', { font: FONTS.cyrillic, size: 18 }))).text).toBe(
      'Сохранить новый документ',
    );
  });

  test('reads small labels beside a large one', async () => {
    const label = (words, x, y, size) => text(words, x, y, { font: FONTS.sans, size });
    const parts = [label('Normal', 20, 46, 15), label('Headline', 110, 52, 32), label('Replace', 280, 45, 15)];
    expect((await ocr(draw(380, 80, parts))).text.split(/\s+/)).toEqual(['Normal', 'Headline', 'Replace']);
  });

  test('reads a label with a shadow, as on a desktop', async () => {
    const label = (fill, by) => text('Recycle Bin', 30 + by, 40 + by, { font: FONTS.sans, size: 16, fill });
    const shadow = `<filter id="soft"><feGaussianBlur stdDeviation="1"/></filter><g filter="url(#soft)">${label('#000', 1).repeat(3)}</g>`;
    expect((await ocr(draw(200, 70, [shadow, label('#fff', 0)], '#8fb0cc'))).text).toBe('Recycle Bin');
  });

  test('reports a script that it lacks as unread', async () => {
    const { result, evidence } = await vision.ocr({ path: 'test/fixtures/korean.png' });
    expect(result.text).toBe('Error 404\n[unread]');
    expect(evidence).toContain('a script that the reader lacks');
  });

  test('finds no text in shapes or noise', async () => {
    const shapes = [
      rect(20, 20, 200, 90, '#2563eb', 'rx="12"'),
      '<circle cx="320" cy="80" r="50" fill="#f59e0b"/>',
      rect(20, 150, 360, 1, '#999'),
      '<path d="M30 260L90 180L150 260Z"/>',
    ];
    expect((await ocr(draw(400, 280, shapes))).text).toBe('');
    const noise = Buffer.from(
      Array.from({ length: 300 * 300 }, (_, at) => (Math.imul(at * at + 7, 2654435761) >>> 11) & 255),
    );
    expect(
      (
        await ocr(
          sharp(noise, { raw: { width: 300, height: 300, channels: 1 } })
            .blur(1.5)
            .normalise()
            .png()
            .toBuffer(),
        )
      ).text,
    ).toBe('');
  });
});

describe('sizes', () => {
  test('reads every line of a very tall page once, and says how to get what the evidence cut', async () => {
    const lines = Array.from(
      { length: 50 },
      (_, at) => `request ${4200 + at} took ${at * 7}ms and returned the cached page`,
    );
    const tile = await draw(1280, 1000, [text(lines.join('\n'), 16, 15, { pitch: 20 / 15 })]);
    const image = dataUrl(
      await sharp(Array(40).fill(tile), { join: { across: 1 } })
        .png()
        .toBuffer(),
    );
    const { result, evidence } = await vision.ocr({ image });
    expect([result.width, result.height]).toEqual([1280, 40000]);
    expect(result.lines.map((line) => line.text)).toEqual(Array(40).fill(lines).flat());
    const [, left, region] = /Cut: (\d+) more lines\. Call ocr with region "([\d,]+)"/.exec(evidence);
    expect((await vision.ocr({ path: result.handle, region })).result.lines).toHaveLength(Number(left));
  });

  test('reads a thin strip, a wide desktop and a single pixel', async () => {
    expect((await ocr(draw(3000, 18, [text('status ready', 2800, 13, { size: 13 })]))).text).toBe('status ready');
    expect((await ocr(draw(5120, 1440, [text('far corner', 4900, 1400)]))).lines).toMatchObject([
      { text: 'far corner' },
    ]);
    expect((await ocr(draw(1, 1, []))).text).toBe('');
  });

  test('gives boxes in source pixels for a region', async () => {
    const picture = draw(600, 300, [text('outside words', 20, 40), text('inside words', 400, 250)]);
    const { lines } = await ocr(picture, { region: '0.5,0.5,1,1' });
    expect(lines).toMatchObject([{ text: 'inside words' }]);
    expect(Math.max(...lines[0].box.map((edge, at) => Math.abs(edge - [400, 238, 508, 253][at])))).toBeLessThan(4);
  });
});

describe('examples', () => {
  test('an editor window: the code alone, and the error first', async () => {
    const { result: code } = await vision.ocr({ path: 'examples/editor.png', kind: 'code' });
    expect(code.text).toMatch(
      /^import \{ readFile \} from "node:fs\/promises";\n\nexport async .*\n {4}if \(item\.qty <= 0\) \{\n.*\n {2}return cart\.totl;\n\}$/s,
    );
    const { result: error } = await vision.ocr({ path: 'examples/editor.png', kind: 'error' });
    expect(error.text.split('\n')[0]).toBe(
      "src/cart.ts:10:15 - error TS2551: Property 'totl' does not exist on type 'Cart'.",
    );
    expect(error.locations[0]).toEqual({ file: 'src/cart.ts', line: 10, column: 15 });
  });

  test('a traceback', async () => {
    const { result } = await vision.ocr({ path: 'examples/terminal.png', kind: 'error' });
    expect(result.errors).toEqual(["KeyError: 'BRL'"]);
    expect(result.locations).toEqual([
      { file: '/srv/shop/report.py', line: 48 },
      { file: '/srv/shop/totals.py', line: 17 },
    ]);
  });

  test('a web page', async () => {
    const { result } = await vision.inspect({ path: 'examples/web-page.png' });
    expect(result.text).toContain(
      'Invoices are sent on the first day of each month.\nQuestions? Write to billing@example.com.',
    );
  });
});
