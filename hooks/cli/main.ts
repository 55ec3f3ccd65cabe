#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { asVisionError, VisionError } from '../../vision-runtime/src/errors.js';
import { packageVersion } from '../../vision-runtime/src/package.js';
import { readSettings } from '../../vision-runtime/src/settings.js';
import { Session } from '../../vision-runtime/src/tools/session.js';
import { clean, doctor, setup } from './maintenance.js';
import { addToolCommands } from './tool-commands.js';

function program(session: Session): Command {
  const command = new Command('sk-vision')
    .description('Exact text and measurements from screenshots, on your own machine.')
    .version(packageVersion())
    .exitOverride()
    .configureOutput({ outputError: () => {} });
  addToolCommands(command, session);
  command
    .command('mcp')
    .description('Serve the tools to an MCP client on standard input and output.')
    .action(async () => (await import('../mcp/server.js')).serveMcp(session));
  command
    .command('check <request.json>')
    .description('Judge screenshots for CI. Exits 1 on a fail or an error, and 2 on an undecided verdict.')
    .action(async (file) => (await import('./check.js')).runCheck(session, file));
  for (const verb of ['install', 'uninstall']) {
    command
      .command(`${verb} <host>`)
      .description(
        `${verb === 'install' ? 'Add sk-vision to' : 'Remove sk-vision from'} opencode, pi, cursor, devin, claude or codex.`,
      )
      .option('--user', 'for every project, not just this folder')
      .action(async (host, { user }) =>
        (await import('../install/install.js')).configureHost(session, host, verb === 'install', user),
      );
  }
  command
    .command('setup')
    .description('Install the Python environment now, not on first use.')
    .option('--model', 'add the large downloads: the generative model, SAM and PP-OCR')
    .action(({ model }) => setup(session, model));
  command
    .command('doctor')
    .description('Check each part, and name the remedy for any fault.')
    .action(() => doctor(session));
  command
    .command('clean')
    .description('Remove stored images and results.')
    .option('--all', 'remove the Python environments and downloaded models too')
    .action(({ all }) => clean(session, all));
  return command;
}

function report(error: unknown): void {
  const isUsage = error instanceof CommanderError;
  process.exitCode = isUsage ? error.exitCode : 1;
  if (!isUsage) console.error(asVisionError(error).message);
  else if (error.message.startsWith('error: '))
    report(new VisionError('INVALID_INPUT', `${error.message.slice(7).replace(/\.$/, '')}. See "sk-vision --help".`));
}

try {
  const session = new Session(readSettings());
  await program(session).parseAsync();
} catch (error) {
  report(error);
}
