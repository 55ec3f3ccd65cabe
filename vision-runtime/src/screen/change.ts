import type { Rect } from '../image/rect.js';

export const CHANGE_KINDS = ['moved', 'added', 'removed', 'recolored', 'text', 'resized', 'changed'] as const;

export interface Change {
  kind: (typeof CHANGE_KINDS)[number];
  /** In the later picture; in the earlier one for `removed`. */
  rect: Rect;
  /** The same place in the earlier picture, where a move has shifted it. */
  earlier?: Rect;
  /** Whether it is only strokes on its background, which a change of wording could explain. */
  strokes?: boolean;
  label?: string;
  dx?: number;
  dy?: number;
  from?: string;
  to?: string;
}
