// Each test runs the command in Linux namespaces of its own, where the disk really is full or the network absent.
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { CLI, folder, SAMPLE, SAMPLE_TEXT } from './support/harness.js';

const UNSHARE = ['--map-root-user', '--mount', '--net'];
const { failed } = await execa('unshare', [...UNSHARE, 'true'], { reject: false });

const isolated = (lines, env = {}) =>
  execa('unshare', [...UNSHARE, 'sh', '-ec', [`see() { "${process.execPath}" "${CLI}" "$@"; }`, ...lines].join('\n')], {
    env: { SK_VISION_CACHE_DIR: folder(), HF_HUB_OFFLINE: '', SAMPLE, ...env },
    all: true,
  });

describe.skipIf(failed)('in isolation', () => {
  test('once set up, no default call needs a network', async () => {
    const calls = [
      'inspect examples/editor.png',
      'ocr examples/terminal.png --kind error',
      'detect examples/editor.png --target Help',
      'point examples/editor.png --target Help',
      'metadata $SAMPLE',
      'crop $SAMPLE --bbox 0,0,9,9',
      'zoom $SAMPLE --analyze ocr',
      'colors $SAMPLE',
      'diff examples/editor.png --otherPath examples/terminal.png',
      'annotate examples/web-page.png',
      'reverse examples/editor.png --dir examples',
      'status',
    ];
    const { stdout, stderr } = await isolated(calls.map((call) => `see ${call}`));
    expect(stdout.match(/^<\/SK-VISION>/gm)).toHaveLength(calls.length);
    expect(stdout + stderr).not.toMatch(/download|unavailable|SK_VISION_ERROR/i);
  });

  test('a question without a network still gives the measurements, and the cause', async () => {
    const { stdout } = await isolated(['see inspect $SAMPLE --question "What is it?"'], { HF_HUB_CACHE: folder() });
    expect(stdout).toContain(SAMPLE_TEXT);
    expect(stdout).toMatch(/Cannot download vikhyatk\/moondream2.*sk-vision setup --model/);
  });

  test('a full disk is named, leaves no scrap, and the next call works once there is room', async () => {
    const { stdout, stderr } = await isolated([
      'cd "$SK_VISION_CACHE_DIR" && mount -t tmpfs -o size=1m none . && cd "$PWD"',
      'cat /dev/zero > filler 2> /dev/null || true',
      '! see ocr $SAMPLE',
      'echo "left: $(find . -type f)"',
      '! SK_VISION_VENV_DIR=venv see setup',
      'rm filler',
      'see ocr $SAMPLE',
    ]);
    expect(stderr).toMatch(/STORAGE_FAILED.*ENOSPC.*Free some disk space/);
    expect(stderr).toMatch(/PROVISION_FAILED.*needs 200 MB of disk/);
    expect(stdout).toContain('left: ./filler\n');
    expect(stdout).toContain(SAMPLE_TEXT);
  });
});
