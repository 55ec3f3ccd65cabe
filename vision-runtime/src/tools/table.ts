import { detect } from './detect.js';
import { inspect } from './inspect.js';
import { metadata } from './metadata.js';
import { ocr } from './ocr.js';
import { point } from './point.js';
import { segment } from './segment.js';
import { status } from './status.js';
import type { Tool } from './tool.js';

/** Every tool. The command, the MCP server, the library and the manual all derive from this. */
export const tools = { inspect, ocr, detect, point, segment, metadata, status };

export type ToolName = keyof typeof tools;

export const toolEntries = Object.entries(tools) as [ToolName, Tool][];

/** The name by which a chat model knows a tool. */
export const publicName = (name: ToolName): string => `sk_vision_${name}`;
