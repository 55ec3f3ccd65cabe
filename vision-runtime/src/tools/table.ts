import { annotate } from './annotate.js';
import { colors } from './colors.js';
import { crop } from './crop.js';
import { detect } from './detect.js';
import { diff } from './diff.js';
import { inspect } from './inspect.js';
import { metadata } from './metadata.js';
import { ocr } from './ocr.js';
import { point } from './point.js';
import { reverse } from './reverse.js';
import { segment } from './segment.js';
import { status } from './status.js';
import type { Tool } from './tool.js';
import { zoom } from './zoom.js';

/** Every tool. The command, the MCP server, the library and the manual all derive from this. */
export const tools = {
  inspect,
  ocr,
  detect,
  point,
  segment,
  metadata,
  crop,
  zoom,
  colors,
  diff,
  annotate,
  reverse,
  status,
};

export type ToolName = keyof typeof tools;

export const toolEntries = Object.entries(tools) as [ToolName, Tool][];

/** The name by which a chat model knows a tool. */
export const publicName = (name: ToolName): string => `sk_vision_${name}`;
