import * as z from 'zod';
import type { ModelOptions } from '../call.js';
import { VisionError } from '../errors.js';
import { wrap } from '../evidence/wrap.js';
import type { Guard } from '../image/permission.js';
import type { Models } from '../model/models.js';
import type { Settings } from '../settings.js';
import type { TextContext } from '../text/paddle.js';

export interface ToolContext extends TextContext, ModelOptions, Guard {
  settings: Settings;
  models: Models;
  /** Tool calls so far, this one included. */
  requests: number;
}

interface Definition<Input extends z.ZodObject, Output extends z.ZodObject> {
  /** Names the evidence wrapper. */
  title: string;
  description: string;
  input: Input;
  output: Output;
  run(input: z.output<Input>, context: ToolContext): Promise<z.output<Output>>;
  evidence(result: z.output<Output>): string;
}

export interface Outcome<Result> {
  result: Result;
  /** The result as text for a model. */
  evidence: string;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodObject = z.ZodObject> {
  description: string;
  input: Input;
  output: Output;
  call(args: unknown, context: ToolContext): Promise<Outcome<z.output<Output>>>;
}

/** Models often send `null` for a parameter that they mean to leave out. */
const withoutNulls = (args: unknown): unknown =>
  typeof args === 'object'
    ? Object.fromEntries(Object.entries(args ?? {}).filter(([, value]) => value !== null))
    : (args ?? {});

/** Names each field that is wrong. */
export const faultsOf = ({ issues }: z.ZodError): string =>
  issues.map(({ path, message }) => (path.length ? `"${path.join('.')}": ${message}` : message)).join('; ');

function parseIfJson(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

/** Also accepts the value as a JSON string, as a command line and some models give it. */
export const jsonInput = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value: z.input<Schema> | string) => parseIfJson(value), schema);

export function defineTool<Input extends z.ZodObject, Output extends z.ZodObject>(
  definition: Definition<Input, Output>,
): Tool<Input, Output> {
  const { title, description, input, output, run, evidence } = definition;
  async function call(args: unknown, context: ToolContext): Promise<Outcome<z.output<Output>>> {
    const parsed = input.safeParse(withoutNulls(args));
    if (!parsed.success) {
      throw new VisionError(
        'INVALID_INPUT',
        `${faultsOf(parsed.error)}. The parameters are: ${Object.keys(input.shape).join(', ') || 'none'}.`,
      );
    }
    const result = await run(parsed.data, context);
    return { result, evidence: wrap(title, evidence(result)) };
  }
  return { description, input, output, call };
}

export function jsonSchemaOf(
  schema: z.ZodObject,
  io: 'input' | 'output',
): z.core.JSONSchema.BaseSchema & { type: 'object' } {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io, target: 'draft-7' });
  return { ...rest, type: 'object' };
}
