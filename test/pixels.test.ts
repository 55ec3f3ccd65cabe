import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { dataUrl, draw, photograph, rect, text } from './support/draw.js';
import { cli, newVision, SAMPLE, save } from './support/harness.js';

const vision = newVision();
const open = (path) => PNG.sync.read(readFileSync(path));
const pixel = ({ data, width }, x, y) => data.subarray(4 * (y * width + x), 4 * (y * width + x) + 4).toString('hex');

describe('colors', () => {
  const colors = async (picture, region = undefined) =>
    (await vision.colors({ image: dataUrl(await picture), region })).result;

  test('tells near-white from white', async () => {
    expect(await colors(draw(200, 100, [rect(100, 0, 100, 100, '#f6f8fa')]))).toMatchObject({
      palette: expect.arrayContaining([
        { hex: '#ffffff', share: 0.5 },
        { hex: '#f6f8fa', share: 0.5 },
      ]),
      luminance: { dark: 0, mid: 0, bright: 1 },
      average: [251, 252, 253],
    });
  });

  test('counts no transparent pixel', async () => {
    const picture = draw(200, 100, [rect(0, 0, 20, 20, '#2563eb')], 'none');
    expect((await colors(picture)).palette).toEqual([{ hex: '#2563eb', share: 1 }]);
    await expect(colors(picture, '50,50,90,90')).rejects.toMatchObject({ code: 'EMPTY_RESULT' });
  });

  test("a photograph's palette holds only colours that occur in it", async () => {
    const png = await sharp(await photograph(sharp('examples/web-page.png').blur(9).toBuffer()))
      .png()
      .toBuffer();
    const present = new Set(PNG.sync.read(png).data.toString('hex').match(/.{8}/g));
    const { palette } = await colors(png);
    expect(palette).toHaveLength(8);
    for (const { hex } of palette) expect(present.has(`${hex.slice(1)}ff`)).toBe(true);
  });

  test('gives sRGB for Display P3, and does not clip 16-bit grey', async () => {
    const p3 = sharp(await draw(20, 20, [], '#c83232'))
      .withIccProfile('p3')
      .png()
      .toBuffer();
    expect(
      Math.max(...(await colors(p3)).average.map((value, at) => Math.abs(value - [200, 50, 50][at]))),
    ).toBeLessThan(2);
    expect(
      (
        await colors(
          sharp(await draw(20, 20, [], '#808080'))
            .toColourspace('grey16')
            .png()
            .toBuffer(),
        )
      ).palette[0].hex,
    ).toBe('#808080');
  });

  test('takes a 100-megapixel photograph', async () => {
    const path = save(
      await sharp({ create: { width: 12000, height: 8400, channels: 3, background: '#808080' } })
        .jpeg()
        .toBuffer(),
    );
    expect((await vision.colors({ path })).result).toMatchObject({ width: 12000, palette: [{ hex: '#808080' }] });
  });
});

describe('crop and zoom', () => {
  const source = open(SAMPLE);

  test('a crop has the original pixels, and leaves its source alone', async () => {
    const path = save(readFileSync(SAMPLE));
    const { result } = await vision.crop({ path, bbox: '[10, 12, 90, 900]' });
    expect(result).toMatchObject({ width: 80, height: source.height - 12, box: [10, 12, 90, source.height] });
    const expected = new PNG({ width: 80, height: result.height });
    PNG.bitblt(source, expected, 10, 12, 80, result.height, 0, 0);
    expect(open(result.path).data.equals(expected.data)).toBe(true);
    expect(readFileSync(path).equals(readFileSync(SAMPLE))).toBe(true);
  });

  test('a zoom makes each pixel a square', async () => {
    const zoomed = open((await vision.zoom({ path: SAMPLE, region: '10,12,60,40', scale: 3 })).result.path);
    expect([zoomed.width, zoomed.height]).toEqual([150, 84]);
    for (let at = 0; at < 150 * 84; at += 7) {
      const [x, y] = [at % 150, Math.floor(at / 150)];
      expect(pixel(zoomed, x, y)).toBe(pixel(source, 10 + Math.floor(x / 3), 12 + Math.floor(y / 3)));
    }
  });

  test("a zoom's text has boxes in source pixels", async () => {
    const path = save(await draw(600, 300, [text('inside words', 400, 250)]));
    const { stdout } = await cli([
      'zoom',
      path,
      '--region',
      '0.5,0.5,1,1',
      '--scale',
      '4',
      '--analyze',
      'ocr',
      '--json',
    ]);
    expect(JSON.parse(stdout)).toMatchObject({
      width: 1200,
      analysis: { lines: (await vision.ocr({ path })).result.lines },
    });
  });

  test('refuses a bad scale, a query without a question, and too large a result', async () => {
    await expect(vision.zoom({ path: SAMPLE, scale: 9 })).rejects.toThrow('"scale"');
    await expect(vision.zoom({ path: SAMPLE, analyze: 'query' })).rejects.toThrow('needs a "question"');
    await expect(vision.zoom({ path: save(await draw(2000, 2000, [])), scale: 8 })).rejects.toThrow(
      'At scale 8, the result is 16000x16000',
    );
  });
});

describe('annotate', async () => {
  const image = dataUrl(await draw(500, 200, []));

  test('draws boxes and points in either form, and nothing else', async () => {
    const boxes = JSON.stringify([{ x1: 0.1, y1: 0.5, x2: 0.2, y2: 0.75 }, [300, 100, 350, 150]]);
    const drawn = open(
      (await vision.annotate({ image, boxes, points: [{ x: 450, y: 50 }], color: 'blue' })).result.path,
    );
    expect(
      [
        [49, 120],
        [299, 120],
        [450, 50],
        [75, 120],
      ].map(([x, y]) => pixel(drawn, x, y)),
    ).toEqual(['0000ffff', '0000ffff', '0000ffff', 'ffffffff']);
  });

  test('a label is drawn as text, whatever it holds', async () => {
    const tagWidth = async (label) => {
      const drawn = open(
        (await vision.annotate({ image, boxes: [{ x1: 20, y1: 100, x2: 30, y2: 150, label }], color: '#000' })).result
          .path,
      );
      const row = Array.from({ length: 500 }, (_, x) => pixel(drawn, x, 97));
      const inside = Array.from({ length: 500 }, (_, x) => pixel(drawn, x, 90)).slice(
        row.indexOf('000000ff'),
        row.lastIndexOf('000000ff'),
      );
      expect(new Set(inside).size).toBeGreaterThan(2);
      return inside.length;
    };
    expect(await tagWidth('<b>text</b> & "\u0000\ud800')).toBeGreaterThan(2 * (await tagWidth('text')));
  });

  test('with no marks, draws the elements that inspect numbers', async () => {
    const { elements } = (await vision.inspect({ path: SAMPLE })).result;
    const boxes = elements.map(({ id, box: [x1, y1, x2, y2] }) => ({ x1, y1, x2, y2, label: String(id) }));
    const drawn = async (marks) =>
      sharp((await vision.annotate({ path: SAMPLE, ...marks })).result.path)
        .raw()
        .toBuffer();
    expect((await drawn({})).equals(await drawn({ boxes }))).toBe(true);
    expect(boxes).toHaveLength(1);
  });

  test('names a bad colour, point or list', async () => {
    await expect(vision.annotate({ image, points: [{ x: 5, y: 5 }], color: '"/><script>' })).rejects.toThrow(
      'is not a colour',
    );
    await expect(vision.annotate({ image, points: [{ x: 900, y: 5 }] })).rejects.toThrow('which is 500x200');
    await expect(vision.annotate({ image, boxes: '[{"x1":1' })).rejects.toThrow('"boxes"');
  });
});
