import type { Rect } from '../image/rect.js';
import type { Word } from '../text/reading.js';

export const CONTROL_ROLES = ['button', 'input', 'select', 'checkbox', 'radio', 'switch'] as const;
export const REGION_ROLES = ['bar', 'sidebar', 'dialog', 'table', 'code', 'group'] as const;
export const ROLES = [...CONTROL_ROLES, ...REGION_ROLES, 'text', 'heading', 'link', 'badge', 'icon', 'image'] as const;
export type Role = (typeof ROLES)[number];

export const isControl = ({ role }: { role: Role }): boolean => CONTROL_ROLES.some((each) => each === role);
export const isRegion = ({ role }: { role: Role }): boolean => REGION_ROLES.some((each) => each === role);

export interface Element extends Rect {
  id: number;
  role: Role;
  /** What it shows, or else its label or its icon's name. */
  text: string;
  words: Word[];
  /** The text beside a control that says what it is for. */
  label?: string;
  /** The names that its icons may have, likeliest first, with their probabilities. */
  icons: [string, number][];
  checked?: boolean;
  selected?: boolean;
  disabled?: boolean;
  /** Colours as RGBA words: its own fill, and its lettering with what lies behind that. */
  fill?: number;
  ink?: number;
  paper?: number;
  /** The height of its capitals. */
  ascent?: number;
  parent?: number;
}

export interface Layout {
  width: number;
  height: number;
  /** The usual height of capitals here. Other sizes are judged by it, whatever the pixel ratio. */
  unit: number;
  background: string;
  elements: Element[];
  /** True when there are pictures or unread text, in which something could be without our seeing it. */
  partlySeen: boolean;
}

export const element = (role: Role, { x1, y1, x2, y2 }: Rect, more: Partial<Element> = {}): Element => ({
  id: 0,
  role,
  x1,
  y1,
  x2,
  y2,
  text: '',
  words: [],
  icons: [],
  ...more,
});
