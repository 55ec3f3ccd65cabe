import { type Command, Option } from 'commander';
import type { Session } from '../../vision-runtime/src/tools/session.js';
import { toolEntries } from '../../vision-runtime/src/tools/table.js';
import { jsonSchemaOf } from '../../vision-runtime/src/tools/tool.js';
import { showProgress } from './progress.js';

/** `otherPath` is `--otherPath` or `--other-path`. A true-or-false flag needs no value. */
function flagFor(parameter: string, { type, enum: choices }: { type?: unknown; enum?: unknown[] }): string {
  const names = new Set([parameter, parameter.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)]);
  return `--${[...names].join(', --')} ${type === 'boolean' ? '[true|false]' : `<${choices?.join('|') ?? 'value'}>`}`;
}

/** One command for each tool, with a flag for each parameter. */
export function addToolCommands(program: Command, session: Session): void {
  for (const [name, tool] of toolEntries) {
    const command = program.command(name).description(tool.description);
    for (const [parameter, schema] of Object.entries(jsonSchemaOf(tool.input, 'input').properties ?? {})) {
      if (typeof schema !== 'object') continue;
      command.addOption(new Option(flagFor(parameter, schema), schema.description));
    }
    if ('path' in tool.input.shape) command.argument('[path]', 'the same as --path');
    command.option('--json', 'print the result as JSON, in place of the evidence').action(async () => {
      const { json, ...flags } = command.opts();
      const [path] = command.args;
      const { result, evidence } = await session.call(
        tool,
        { ...flags, ...(path && { path }) },
        { onProgress: showProgress },
      );
      console.log(json ? JSON.stringify(result) : evidence);
    });
  }
}
