// Draws text as outlines, so that test pictures are the same on every machine, whatever fonts it has.
import { openSync } from 'fontkit';
import sharp from 'sharp';

const load = (family, subset = 'latin', weight = 400) =>
  openSync(`node_modules/@fontsource/${family}/files/${family}-${subset}-${weight}-normal.woff`);

export const FONTS = {
  mono: load('geist-mono'),
  ligatures: load('fira-code'),
  sans: load('public-sans'),
  light: load('public-sans', 'latin', 200),
  bold: load('public-sans', 'latin', 800),
  cyrillic: load('nunito-sans', 'cyrillic'),
};

export function text(content, x, y, { font = FONTS.mono, size = 15, fill = '#1f2328', pitch = 1.45 } = {}) {
  const scale = size / font.unitsPerEm;
  const paths = content.split('\n').flatMap((line, row) => {
    const { glyphs, positions } = font.layout(line, font === FONTS.ligatures ? {} : { liga: false, calt: false });
    let pen = x;
    return glyphs.map((glyph, at) => {
      const place = `translate(${pen} ${Math.round(y + row * size * pitch)}) scale(${scale} ${-scale})`;
      pen += positions[at].xAdvance * scale;
      return `<path transform="${place}" d="${glyph.path.toSVG()}"/>`;
    });
  });
  return `<g fill="${fill}">${paths.join('')}</g>`;
}

export const rect = (x, y, width, height, fill, extra = '') =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${fill}" ${extra}/>`;

export const svg = (width, height, parts, background = '#fff') =>
  Buffer.from(
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${rect(0, 0, width, height, background)}${parts.join('')}</svg>`,
  );

export const draw = (...args) =>
  sharp(svg(...args), { unlimited: true })
    .png()
    .toBuffer();

export function page(content, { background = '#fff', ...style } = {}) {
  const lines = content.split('\n');
  const size = style.size ?? 15;
  const width = Math.ceil(Math.max(...lines.map((line) => line.length)) * size * 0.7) + 40;
  return draw(width, Math.ceil(lines.length * size * 1.45) + 30, [text(content, 16, 12 + size, style)], background);
}

/** Lays a camera's noise over a drawing. */
export async function photograph(drawing) {
  const { data, info } = await sharp(await drawing)
    .removeAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  let seed = 1;
  const grainy = Uint8ClampedArray.from(data, (value) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return value + (seed >>> 28) - 8;
  });
  return sharp(grainy, { raw: info }).jpeg({ quality: 92 }).toBuffer();
}

export const dataUrl = (bytes) => `data:image/png;base64,${bytes.toString('base64')}`;
