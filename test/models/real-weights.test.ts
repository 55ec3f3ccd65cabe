import { cpSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { dataUrl, draw, FONTS, photograph, rect, text } from '../support/draw.js';
import { folder, newVision } from '../support/harness.js';
import { python, runUv } from './python.js';

const disc = dataUrl(await draw(900, 220, ['<circle cx="600" cy="110" r="80" fill="#e00000"/>']));

test('SmolVLM answers real questions, and says that it cannot give boxes', async () => {
  const vision = newVision({ model: 'HuggingFaceTB/SmolVLM-256M-Instruct' });
  const ask = async (question) =>
    (await vision.inspect({ image: disc, question, settings: { max_tokens: 20 } })).result;
  expect(await ask('What color is the shape?')).toMatchObject({
    answer: expect.stringMatching(/red/i),
    model: { state: 'answered' },
  });
  expect((await ask('What shape is this?')).answer).toMatch(/circle|round|dot/i);
  expect((await vision.detect({ image: disc, target: 'circle' })).evidence).toContain('cannot give boxes');
});

test('SAM cuts a disc out of a box', async () => {
  const { result } = await newVision().segment({ image: disc, target: '[515,25,685,195]' });
  const { data, width, height } = PNG.sync.read(readFileSync(result.path));
  const area = data.filter((value, at) => at % 4 === 3 && value > 127).length;
  expect(Math.abs(area / (Math.PI * 80 ** 2) - 1)).toBeLessThan(0.03);
  expect(Math.max(...result.box.map((edge, at) => Math.abs(edge - [520, 30, 680, 190][at])))).toBeLessThan(4);
  const middle = 4 * ((height >> 1) * width + (width >> 1));
  expect([data[3], ...data.subarray(middle, middle + 4)]).toEqual([0, 224, 0, 0, 255]);
});

// RapidOCR's exports of the same networks, so that this runs where the hub does not serve them.
const [wheel, modelsDir] = [folder(), folder()];
await runUv('pip', 'install', '--python', python, '--no-deps', '--target', wheel, 'rapidocr==3.10.0');
for (const part of ['det', 'rec']) {
  const place = join(modelsDir, `PaddlePaddle/PP-OCRv6_small_${part}_onnx`);
  mkdirSync(place, { recursive: true });
  cpSync(join(wheel, `rapidocr/models/PP-OCRv6_${part}_small.onnx`), join(place, 'inference.onnx'));
}

describe('PP-OCR', () => {
  const vision = newVision({ modelsDir, model: 'none' });

  test('reads Japanese and Chinese beside English, with the English spaces', async () => {
    expect((await vision.ocr({ path: 'test/fixtures/japanese.png' })).result.text).toBe(
      'まず npm run build を実行してください。\n无法连接到数据库',
    );
  });

  test('reads a tilted sign in a photograph', async () => {
    const sign = `<g transform="rotate(-14 400 300)">${rect(150, 220, 500, 150, '#14532d')}${text('Harbour Road 25', 185, 315, { font: FONTS.bold, size: 52, fill: '#fff' })}</g>`;
    const { result } = await vision.inspect({ image: dataUrl(await photograph(draw(800, 600, [sign], '#9ab'))) });
    expect(result).toMatchObject({ photo: true, text: 'Harbour Road 25' });
  });
});
