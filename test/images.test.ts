import { mkdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import fc from 'fast-check';
import { PNG } from 'pngjs';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { toBox } from '../vision-runtime/src/image/rect.js';
import { parseRegion } from '../vision-runtime/src/image/region.js';
import { dataUrl, draw, page, svg, text } from './support/draw.js';
import { folder, newVision, SAMPLE, SAMPLE_TEXT, save } from './support/harness.js';

const vision = newVision();
const sample = readFileSync(SAMPLE);
const read = async (path, options = undefined) => (await vision.ocr({ path }, options)).result.text;

describe('paths', () => {
  const path = save(sample, 'a b.png');

  test.each([
    ['escaped', path.replace(' ', '\\ ')],
    ['single-quoted', `'${path}'`],
    ['double-quoted, with a newline', `"${path}"\n`],
    ['a mention', `@${path}`],
    ['a file URL', pathToFileURL(path).href],
    ['from the home folder', `~/${relative(homedir(), path)}`],
  ])('opens a path that is %s', async (_, typed) => expect(await read(typed)).toBe(SAMPLE_TEXT));

  test('starts a relative path from the given directory', async () => {
    expect(await read('a b.png', { directory: join(path, '..') })).toBe(SAMPLE_TEXT);
  });

  test('finds macOS names as they are typed; an exact match wins, and two candidates are named', async () => {
    const place = join(folder(), 'Café'.normalize('NFD'));
    mkdirSync(place);
    const typed = join(place.normalize('NFC'), 'Shot 9.41 AM.png');
    save(sample, 'Shot 9.41\u202fAM.png', place);
    expect(await read(typed)).toBe(SAMPLE_TEXT);
    save(sample, 'Shot 9.41\u00a0AM.png', place);
    await expect(read(typed)).rejects.toThrow(/could be .*(202f.*a0|a0.*202f)/);
    expect(await read(save(await page('exact name'), 'Shot 9.41 AM.png', place))).toBe('exact name');
  });

  test('reads an overwritten file anew, and each handle outlives its file', async () => {
    const place = folder();
    const handles = [];
    for (const word of ['first paste', 'second paste']) {
      const { result } = await vision.inspect({ path: save(await page(word), 'image.png', place) });
      handles.push(result.handle);
    }
    rmSync(place, { recursive: true });
    expect(await Promise.all(handles.map((handle) => read(handle)))).toEqual(['first paste', 'second paste']);
  });

  test('names a missing file, a directory, a pipe and a device', async () => {
    const pipe = join(folder(), 'pipe.png');
    await execa('mkfifo', [pipe]);
    await expect(read('nowhere.png')).rejects.toThrow(
      /^SK_VISION_ERROR \(FILE_NOT_FOUND\): There is no file "nowhere.png"/,
    );
    await expect(read(folder())).rejects.toThrow('is a directory');
    await expect(read(pipe)).rejects.toThrow('is a pipe');
    await expect(read('/dev/zero')).rejects.toThrow('is a device');
    await expect(vision.ocr({})).rejects.toThrow('No image was given');
  });

  test('a data URL wins over a path', async () => {
    expect((await vision.ocr({ path: 'nowhere.png', image: dataUrl(sample) })).result.text).toBe(SAMPLE_TEXT);
  });
});

describe('formats', () => {
  test.each([
    ['png', (image) => image.png({ progressive: true })],
    ['png', (image) => image.png({ palette: true, colours: 16 })],
    ['png', (image) => image.toColourspace('grey16').png()],
    ['jpeg', (image) => image.jpeg({ progressive: true })],
    ['jpeg', (image) => image.withIccProfile('cmyk').jpeg()],
    ['webp', (image) => image.webp()],
    ['gif', (image) => image.gif()],
    ['avif', (image) => image.avif({ effort: 0, quality: 70 })],
    ['tiff', (image) => image.tiff()],
  ])('reads %s by its content (%#)', async (format, encode) => {
    const path = save(await encode(sharp(SAMPLE)).toBuffer(), 'picture.dat');
    expect(await read(path)).toBe(SAMPLE_TEXT);
    expect((await vision.metadata({ path })).result.format).toBe(format);
  });

  test.each(['plain.bmp', 'palette.bmp', 'favicon.ico', 'phone.heic'])('reads %s under another name', async (name) => {
    const path = save(readFileSync(`test/fixtures/${name}`), 'picture.jpg');
    expect(await read(path)).toBe(SAMPLE_TEXT);
    expect((await vision.metadata({ path })).result.format).toBe(name.split('.')[1]);
  });

  test('reads SVG', async () =>
    expect(await read(save(svg(200, 40, [text('vector words', 10, 25)])))).toBe('vector words'));

  test('gives the same upright text and boxes for all eight orientations', async () => {
    const upright = (await vision.ocr({ path: SAMPLE })).result;
    const stored = [[0], [0, true], [180], [180, true], [270, true], [270], [90, true], [90]];
    for (const [at, [angle, mirrored]] of stored.entries()) {
      const turned = await sharp(SAMPLE).flop(Boolean(mirrored)).rotate(angle).toBuffer();
      const path = save(
        await sharp(turned)
          .withMetadata({ orientation: at + 1 })
          .png()
          .toBuffer(),
      );
      expect((await vision.ocr({ path })).result.lines, `orientation ${at + 1}`).toEqual(upright.lines);
      expect((await vision.ocr({ path, region: `0,0,300,${upright.height}` })).result.text).toBe(SAMPLE_TEXT);
    }
  });

  test('reads black and white text on one transparent picture', async () => {
    const picture = await draw(
      220,
      70,
      [text('black words', 10, 25, { fill: '#000' }), text('white words', 10, 47, { fill: '#fff' })],
      'none',
    );
    expect(await read(save(picture))).toBe('black words\nwhite words');
  });

  test('gives metadata with GPS tags', async () => {
    const gps = {
      GPSLatitudeRef: 'N',
      GPSLatitude: '51/1 30/1 0/1',
      GPSLongitudeRef: 'W',
      GPSLongitude: '0/1 6/1 0/1',
    };
    const bytes = await sharp(SAMPLE)
      .withMetadata({ orientation: 6, density: 144 })
      .withExifMerge({ IFD0: { Make: 'Acme' }, IFD3: gps })
      .jpeg()
      .toBuffer();
    const { width, height } = PNG.sync.read(sample);
    expect((await vision.metadata({ path: save(bytes) })).result).toMatchObject({
      width: height,
      height: width,
      format: 'jpeg',
      mode: 'RGB',
      bytes: bytes.length,
      dpi: 144,
      exif: { Make: 'Acme', latitude: 51.5, longitude: -0.1 },
    });
  });

  test.each([
    ['is empty', ''],
    ['truncated, damaged or unsupported PNG', sample.subarray(0, sample.length / 2)],
    ['truncated, damaged or unsupported BMP', readFileSync('test/fixtures/plain.bmp').subarray(0, 2000)],
    ['is an HTML page', '<!DOCTYPE html><html><body>Not found</body></html>'],
    ['is a PDF file', '%PDF-1.7\n1 0 obj\n<<>>\nendobj\n'],
    ['is text', 'version https://git-lfs.github.com/spec/v1'],
  ])('says that a file %s, and the next call works', async (what, content) => {
    await expect(read(save(content))).rejects.toMatchObject({
      code: 'NOT_AN_IMAGE',
      message: expect.stringContaining(what),
    });
    expect(await read(SAMPLE)).toBe(SAMPLE_TEXT);
  });

  test('refuses too many pixels or bytes from the header', async () => {
    await expect(read(save(svg(20000, 20000, [])))).rejects.toThrow('20000x20000, over the limit of 150 megapixels');
    const bitmap = readFileSync('test/fixtures/plain.bmp');
    bitmap.writeInt32LE(30000, 18);
    bitmap.writeInt32LE(30000, 22);
    await expect(read(save(bitmap))).rejects.toMatchObject({ code: 'IMAGE_TOO_LARGE' });
    const path = save(sample);
    truncateSync(path, 201e6);
    await expect(read(path)).rejects.toThrow('over the limit of 200 MB');
  });
});

describe('boxes', () => {
  const size = { width: 200, height: 100 };

  test.each([
    ['0,0,1,1', [0, 0, 200, 100]],
    ['[0.25, 0.5, 0.75, 1.0]', [50, 50, 150, 100]],
    ['(10 20 30 40)', [10, 20, 30, 40]],
    ['-10,-10,900,50', [0, 0, 200, 50]],
  ])('reads %s', (given, box) => expect(toBox(parseRegion(given, size))).toEqual(box));

  test.each([
    ['300,0,400,50', 'which is 200x100'],
    ['50,50,20,20', 'is empty'],
    ['1,2,3', 'not four numbers'],
    ['0,0,,5', 'not four numbers'],
    ['0,0,NaN,5', 'not four numbers'],
  ])('refuses %s', (given, why) => expect(() => parseRegion(given, size)).toThrow(why));

  test('accepts back any box that it prints', () => {
    const span = (most) =>
      fc
        .uniqueArray(fc.integer({ min: 0, max: most }), { minLength: 2, maxLength: 2 })
        .map((ends) => ends.sort((a, b) => a - b));
    fc.assert(
      fc.property(span(200), span(100), ([x1, x2], [y1, y2]) => {
        fc.pre(x2 > 1 || y2 > 1);
        expect(parseRegion(`[${[x1, y1, x2, y2]}]`, size)).toEqual({ x1, y1, x2, y2 });
      }),
      { seed: 1 },
    );
  });
});
