// Redraws the pictures in examples/, and the self-test and fixture pictures. Needs Chromium and the Noto CJK fonts.
import { shoot } from './bench/pictures.js';
import { Random } from './bench/random.js';
import { SceneBuilder, THEMES } from './bench/scenes.js';

const CODE = `import { readFile } from "node:fs/promises";

export async function loadCart(path: string) {
  const cart = JSON.parse(await readFile(path, "utf8"));
  for (const item of cart.line_items) {
    if (item.qty <= 0) {
      throw new RangeError(\`Bad quantity: \${item.qty}\`);
    }
  }
  return cart.totl;
}`;
const COMPILER = `sam@build-01:~/shop$ npx tsc --noEmit
src/cart.ts:10:15 - error TS2551: Property 'totl' does not exist on type 'Cart'.

Found 1 error in src/cart.ts:10`;
const TRACEBACK = `sam@build-01:~/shop$ git log --oneline -2
9f3c1e0 Round prices half up
4b7ad52 Add the __init__ for reports
sam@build-01:~/shop$ python report.py --month 2026-11
Traceback (most recent call last):
  File "/srv/shop/report.py", line 48, in <module>
    print(summarise(orders))
  File "/srv/shop/totals.py", line 17, in summarise
    return rates[order["currency"]] * order["net"]
KeyError: 'BRL'`;

const builder = (seed: number, theme: number): SceneBuilder => new SceneBuilder(new Random(seed), THEMES[theme]);
const plain = (text: string): string =>
  `<meta charset="utf-8"><body style="margin:12px;font:18px/1.6 sans-serif;white-space:pre">${text}`;
const small = { width: 420, height: 40 };

await shoot([
  {
    path: 'examples/editor.png',
    ratio: 1,
    html: builder(12, 0).window([CODE.split('\n')], COMPILER.split('\n'), 9).html,
  },
  {
    path: 'examples/terminal.png',
    ratio: 2,
    viewport: small,
    html: builder(4, 2).terminal(TRACEBACK.split('\n')).html,
  },
  {
    path: 'examples/web-page.png',
    ratio: 1,
    html: builder(2, 1).page([
      'Invoices are sent on the first day of each month.',
      'Questions? Write to billing@example.com.',
    ]).html,
  },
  { path: 'vision-runtime/models/self-test.png', ratio: 1, viewport: small, html: plain('sk-vision reads 0123456789') },
  {
    path: 'test/fixtures/japanese.png',
    ratio: 1,
    viewport: small,
    html: plain('まず npm run build を実行してください。\n无法连接到数据库'),
  },
  { path: 'test/fixtures/korean.png', ratio: 1, viewport: small, html: plain('Error 404\n파일을 찾을 수 없습니다') },
]);
