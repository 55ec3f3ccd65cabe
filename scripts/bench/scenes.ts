// Screens as HTML, in font families that the reader was never trained on, with the text that each must yield.
import { readFileSync } from 'node:fs';
import { codeLines, fileName, label, sentence, terminalLines } from './content.js';
import type { Random } from './random.js';

export interface Scene {
  html: string;
  /** Runs of lines that belong together, with their indentation. */
  blocks: string[][];
  labels: string[];
}

const MONOSPACE = ['commit-mono', 'geist-mono', 'pt-mono', 'red-hat-mono'];
const PROPORTIONAL = ['figtree', 'nunito-sans', 'public-sans', 'pt-serif'];
const ICONS = [
  'home',
  'settings',
  'search',
  'folder',
  'file',
  'bell',
  'user',
  'chevron-right',
  'git-branch',
  'trash',
  'star',
  'mail',
];
export const THEMES = [
  {
    back: '#282c34',
    side: '#21252b',
    text: '#abb2bf',
    dim: '#636d83',
    line: '#3b4048',
    tokens: ['#c678dd', '#98c379', '#d19a66', '#7f848e'],
  },
  {
    back: '#ffffff',
    side: '#f6f8fa',
    text: '#1f2328',
    dim: '#8c959f',
    line: '#d0d7de',
    tokens: ['#cf222e', '#0a3069', '#0550ae', '#6e7781'],
  },
  {
    back: '#282a36',
    side: '#1e1f29',
    text: '#f8f8f2',
    dim: '#6272a4',
    line: '#44475a',
    tokens: ['#ff79c6', '#f1fa8c', '#bd93f9', '#6272a4'],
  },
  {
    back: '#fbf1c7',
    side: '#ebdbb2',
    text: '#3c3836',
    dim: '#a89984',
    line: '#d5c4a1',
    tokens: ['#9d0006', '#79740e', '#8f3f71', '#928374'],
  },
  {
    back: '#002b36',
    side: '#00212b',
    text: '#93a1a1',
    dim: '#586e75',
    line: '#0a4452',
    tokens: ['#859900', '#2aa198', '#d33682', '#657b83'],
  },
];
const TOKENS =
  /(\b(?:const|let|return|if|else|import|export|function|for|new|error|ERROR)\b)|('[^']*'|"[^"]*")|(\b\d+\b)|(\/\/.*|^\s*\/?\*.*)|./g;

const escapeHtml = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

function fontFaces(name: string, family: string): string {
  const face = (weight: number): string => {
    const file = readFileSync(
      `node_modules/@fontsource/${family}/files/${family}-latin-${weight}-normal.woff2`,
      'base64',
    );
    return `@font-face{font-family:${name};font-weight:${weight};src:url(data:font/woff2;base64,${file})}`;
  };
  return (family === 'pt-mono' ? [400] : [400, 700]).map(face).join('');
}

export class SceneBuilder {
  private readonly blocks: string[][] = [];
  private readonly labels: string[] = [];
  private readonly size;

  constructor(
    private readonly random: Random,
    private readonly theme = random.pick(THEMES),
  ) {
    this.size = random.between(12, 15);
  }

  code(lines = codeLines(this.random, 30)): Scene {
    return this.finish(this.editor(lines));
  }

  terminal(lines = terminalLines(this.random, 28)): Scene {
    return this.finish(this.console(lines));
  }

  window(
    files = this.random.some(this.random.pick([1, 1, 2]), () => codeLines(this.random, 20)),
    output = terminalLines(this.random, 9),
    treeSize = 14,
  ): Scene {
    const { random, theme } = this;
    const item = (indent: number): string =>
      `<div style="padding:2px 12px 2px ${10 + 12 * indent}px">${this.icon()}${this.text(fileName(random))}</div>`;
    const bar = (items: string[], style: string): string =>
      `<div style="display:flex;gap:22px;padding:7px 14px;${style}">${items.join('')}</div>`;
    const editors = files.map((lines) => this.editor(lines));
    return this.finish(`
      ${bar(
        ['File', 'Edit', 'View', 'Run', 'Help'].map((menu) => this.text(menu)),
        `background:${theme.side}`,
      )}
      <div style="display:flex;border-top:1px solid ${theme.line}">
        <div style="background:${theme.side};min-width:220px;padding-top:8px">${random.some(treeSize, () => item(random.between(0, 2))).join('')}</div>
        <div style="flex:1">
          ${bar(
            random.some(3, () => `<span>${this.icon()}${this.text(fileName(random))}</span>`),
            `border-bottom:1px solid ${theme.line}`,
          )}
          <div style="display:flex">${editors.map((editor, at) => `<div style="flex:1;border-left:${at}px solid ${theme.line}">${editor}</div>`).join('')}</div>
          ${bar(
            ['PROBLEMS', 'OUTPUT', 'TERMINAL'].map((tab) => this.text(tab)),
            `border-top:1px solid ${theme.line};font-size:11px`,
          )}
          ${this.console(output)}
        </div>
      </div>
      ${bar(
        ['main*', `Ln ${random.between(1, 99)}, Col 7`, 'UTF-8'].map((status) => this.text(status)),
        'background:#007acc;color:#fff;font-size:12px',
      )}`);
  }

  page(prose = this.random.some(3, () => sentence(this.random))): Scene {
    const { random, theme } = this;
    const border = `border:1px solid ${theme.line};border-radius:${random.pick([0, 4, 8])}px`;
    const button = (): string =>
      `<span style="padding:7px 14px;margin-right:8px;${border};${random.pick(['', 'background:#2563eb;color:#fff', 'background:#facc15;color:#000;font-weight:700'])}">${this.text(label(random))}</span>`;
    const badge = (): string =>
      `<span style="font-size:11px;padding:2px 8px;border-radius:12px;background:#16a34a;color:#fff">${this.text(random.pick(['Paid', 'New', '12', 'Active']))}</span>`;
    const amount = (): string => this.text(`$${random.between(1, 99)},${random.between(100, 999)}.50`);
    const card = (): string =>
      `<div style="flex:1;padding:14px;${border};box-shadow:0 2px 8px #0003"><div style="color:${theme.dim}">${this.text(label(random))}</div><b style="font-size:28px">${amount()}</b></div>`;
    const row = (): string =>
      `<tr>${[this.text(fileName(random)), this.text(label(random)), amount(), badge()].map((cell) => `<td style="padding:7px 30px 7px 8px;border-bottom:1px solid ${theme.line}">${cell}</td>`).join('')}</tr>`;
    return this.finish(`<div style="display:flex;font-size:${this.size + 1}px">
      <div style="background:linear-gradient(#4338ca,#0f172a);color:#e0e7ff;padding:16px;min-width:190px">${random.some(8, () => `<div style="padding:8px 0">${this.icon()}${this.text(label(random))}</div>`).join('')}</div>
      <div style="padding:10px 28px 28px;min-width:900px"><h1 style="font-size:${random.pick([24, 36, 56])}px;margin:12px 0">${this.text(label(random))}</h1>
        ${prose.map((line) => `<div style="line-height:1.5">${this.text(line)}</div>`).join('')}
        <p><a style="text-decoration:underline;color:${theme.tokens[2]}">${this.text(label(random))}</a></p>
        <div style="display:flex;gap:16px">${random.some(3, card).join('')}</div>
        <table style="margin:18px 0 28px;border-collapse:collapse">${random.some(5, row).join('')}</table>${random.some(3, button).join('')}
      </div></div>`);
  }

  private text(text: string): string {
    this.labels.push(text);
    return `<span>${escapeHtml(text)}</span>`;
  }

  private icon(): string {
    const svg = readFileSync(`node_modules/feather-icons/dist/icons/${this.random.pick(ICONS)}.svg`, 'utf8');
    return svg.replace('<svg', '<svg style="width:16px;height:16px;margin-right:6px;vertical-align:-3px"').trim();
  }

  private highlighted(line: string): string {
    return line.replace(TOKENS, (token, ...groups) => {
      const colour = this.theme.tokens[groups.slice(0, 4).findIndex(Boolean)];
      return colour ? `<span style="color:${colour}">${escapeHtml(token)}</span>` : escapeHtml(token);
    });
  }

  private monospace(lines: string[], spacing: number, row: (line: string, at: number) => string): string {
    this.blocks.push(lines.filter((line) => line.trim()));
    const height = Math.round(this.size * spacing);
    const rows = lines.map((line, at) => `<div style="height:${height}px">${row(line, at)}</div>`);
    return `<div style="font:${this.size}px/${height}px mono,monospace;padding:10px 14px">${rows.join('')}</div>`;
  }

  private editor(lines: string[]): string {
    const { random, theme } = this;
    const [first, gutter, guides, current] = [
      random.pick([1, 88, 412]),
      random.next() < 0.7,
      random.next() < 0.5,
      random.between(0, lines.length),
    ];
    return this.monospace(lines, random.pick([1.2, 1.35, 1.5, 1.6]), (line, at) => {
      const number = gutter
        ? `<span style="display:inline-block;width:3ch;margin-right:22px;text-align:right;color:${theme.dim}">${first + at}</span>`
        : '';
      const [, indent = '', rest = ''] = /^((?: {2})*)(.*)/.exec(line) ?? [];
      const guide = `<span style="display:inline-block;box-shadow:inset 1px 0 ${theme.line}">  </span>`;
      return `<div style="${at === current ? `background:${theme.line}` : ''}">${number}${guides ? guide.repeat(indent.length / 2) : indent}${this.highlighted(rest)}</div>`;
    });
  }

  private console(lines: string[]): string {
    return this.monospace(lines, this.random.pick([1.15, 1.2, 1.3]), (line) => {
      const [prompt = ''] = /^sam@\S+/.exec(line) ?? [];
      return `<b style="color:${this.theme.tokens[1]}">${prompt}</b>${this.highlighted(line.slice(prompt.length))}`;
    });
  }

  private finish(body: string): Scene {
    const { random, theme } = this;
    const fonts = fontFaces('mono', random.pick(MONOSPACE)) + fontFaces('ui', random.pick(PROPORTIONAL));
    const style = `${fonts}body{margin:0;width:max-content;min-width:100%;font:13px ui;white-space:nowrap;background:${theme.back};color:${theme.text}}[style*=mono] div{white-space:pre}`;
    return { html: `<meta charset="utf-8"><style>${style}</style>${body}`, blocks: this.blocks, labels: this.labels };
  }
}
