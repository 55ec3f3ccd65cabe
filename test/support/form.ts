import { readFileSync } from 'node:fs';
import { draw, FONTS, rect, text } from './draw.js';

const words = (content, x, y, fill = '#1f2328', size = 15) => text(content, x, y, { font: FONTS.sans, fill, size });
const field = (x, y, width) => rect(x + 0.5, y + 0.5, width - 1, 35, '#fff', 'rx="6" stroke="#8c959f"');
const button = (label, x, y, fill) => rect(x, y, 100, 36, fill, 'rx="6"') + words(label, x + 26, y + 23, '#fff');
const toggle = (x, y, on) =>
  `${rect(x, y, 44, 24, on ? '#2563eb' : '#c4c9d0', 'rx="12"')}<circle cx="${x + (on ? 32 : 12)}" cy="${y + 12}" r="9" fill="#fff"/>`;

export const icon = (name, x, y) =>
  readFileSync(`node_modules/feather-icons/dist/icons/${name}.svg`, 'utf8').replace(
    '<svg',
    `<svg x="${x}" y="${y}" color="#1f2328"`,
  );

/** A settings page of 900x600, with the box of each control. */
export const FORM = await draw(900, 600, [
  rect(0, 0, 900, 56, '#e8ecf1'),
  icon('search', 780, 16),
  icon('settings', 840, 16),
  text('Account', 393, 110, { font: FONTS.bold, size: 28 }),
  words('Name', 40, 160),
  field(40, 170, 320),
  words('Email', 40, 240),
  field(40, 250, 320),
  words('ada@example.com', 52, 273),
  toggle(40, 320, true),
  words('Weekly digest', 96, 337),
  toggle(40, 364, false),
  words('Beta features', 96, 381),
  words('Faint small print', 560, 273, '#b4b4b4'),
  button('Save', 40, 430, '#2563eb'),
  button('Delete', 160, 430, '#dc2626'),
]);

export const BOXES = {
  name: [40, 170, 360, 206],
  email: [40, 250, 360, 286],
  digest: [40, 320, 84, 344],
  save: [40, 430, 140, 466],
  remove: [160, 430, 260, 466],
  gear: [840, 16, 864, 40],
};
