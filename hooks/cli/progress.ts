let lastStep = '';

/** On a terminal a step's counter updates in place; in a log, each step is one line. */
export function showProgress(message: string): void {
  const step = message.replace(/\d+/g, '');
  const percent = /(\d+)%$/.exec(message)?.[1];
  if (step === lastStep && !process.stderr.isTTY) return;
  if (step === lastStep) process.stderr.write('\x1b[1A\x1b[2K');
  const bar = percent && process.stderr.isTTY ? ` [${'#'.repeat(Number(percent) / 5).padEnd(20)}]` : '';
  console.error(`sk-vision: ${message}${bar}`);
  lastStep = step;
}
