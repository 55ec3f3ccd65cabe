import { VisionError } from '../errors.js';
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
import { jsonSchemaOf, type Tool } from './tool.js';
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
const publicName = (name: ToolName): string => `sk_vision_${name}`;

export const definitionOf = (name: ToolName): { name: string; description: string; inputSchema: object } => ({
  name: publicName(name),
  description: tools[name].description,
  inputSchema: jsonSchemaOf(tools[name].input, 'input'),
});

export function toolNamed(wanted: string): Tool {
  const tool = toolEntries.find(([name]) => publicName(name) === wanted)?.[1];
  if (tool) return tool;
  throw new VisionError(
    'INVALID_INPUT',
    `There is no tool "${wanted}". Use one of ${toolEntries.map(([name]) => publicName(name)).join(', ')}.`,
  );
}
