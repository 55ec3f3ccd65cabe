import * as z from 'zod';
import { toBox } from '../image/rect.js';
import { hexOf } from '../pixels/colour.js';
import { type Element, type Layout, ROLES } from '../screen/element.js';
import { findLayout } from '../screen/layout.js';
import type { Screen } from '../text/read.js';
import { boxOutput, type OpenImage } from './image-input.js';
import { entryName, readScreen } from './screen-text.js';
import type { ToolContext } from './tool.js';

/** Capitals rise about this share of a font's size. */
export const CAP_HEIGHT = 0.73;

export const elementOutput = z.object({
  id: z.int(),
  role: z.enum(ROLES),
  text: z.string(),
  box: boxOutput,
  parent: z.int().optional(),
  label: z.string().optional(),
  checked: z.boolean().optional(),
  selected: z.boolean().optional(),
  disabled: z.boolean().optional(),
  fill: z.string().optional(),
  color: z.string().optional(),
  fontSize: z.int().optional(),
});

export function elementResult(element: Element): z.output<typeof elementOutput> {
  const { id, role, text, parent, label, checked, selected, disabled, ascent } = element;
  const [fill, color] = [element.fill, element.ink].map((colour) => (colour === undefined ? undefined : hexOf(colour)));
  return {
    id,
    role,
    text,
    box: toBox(element),
    parent,
    label,
    checked,
    selected,
    disabled,
    fill,
    color,
    fontSize: ascent && Math.round(ascent / CAP_HEIGHT),
  };
}

/** Analyses a picture once. The layout is built from the masked text, so it holds no secret. */
export async function understand(image: OpenImage, context: ToolContext): Promise<{ screen: Screen; layout: Layout }> {
  const screen = await readScreen(image, undefined, context);
  const name = entryName(image, context.settings.showSecrets, 'layout');
  let layout = screen.missing ? undefined : await context.store.readJson<Layout>(name);
  if (!layout) {
    layout = await findLayout(image.picture, screen, context);
    if (!screen.missing) await context.store.writeJson(name, layout);
  }
  return { screen, layout };
}
