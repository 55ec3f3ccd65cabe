// How agents name the things on a screen.
import type { Role } from './element.js';

const TEXTUAL: Role[] = ['text', 'heading', 'link', 'badge'];
const CLICKABLE: Role[] = ['button', 'icon', 'link', 'text', 'select', 'badge', 'heading'];

export interface Noun {
  /** The roles that it may mean, likeliest first. */
  roles: Role[];
  /** True if only the first role is a sure match. */
  exclusive?: boolean;
}

const NOUN_GROUPS: [string, Noun][] = [
  ['button,btn,cta', { roles: CLICKABLE, exclusive: true }],
  [
    'field,input,textbox,text box,text field,input field,input box,textarea,text area,box',
    { roles: ['input', 'select', 'checkbox'], exclusive: true },
  ],
  [
    'dropdown,drop down,select,combobox,combo box,picker,selector,dropdown menu',
    { roles: ['select', 'input', 'button'], exclusive: true },
  ],
  ['checkbox,check box,tickbox', { roles: ['checkbox', 'switch', 'radio'], exclusive: true }],
  ['radio,radio button', { roles: ['radio', 'checkbox'], exclusive: true }],
  ['switch,toggle,toggle switch', { roles: ['switch', 'checkbox', 'button', 'icon'], exclusive: true }],
  ['icon,symbol,glyph', { roles: ['icon', 'button'] }],
  ['logo,avatar', { roles: ['icon', 'image', 'button', ...TEXTUAL] }],
  ['image,picture,photo,thumbnail,illustration', { roles: ['image', 'icon'] }],
  ['link,hyperlink,breadcrumb', { roles: ['link', 'text', 'heading', 'button'] }],
  ['heading,title,headline,header,column header', { roles: ['heading', 'text', 'link'] }],
  ['badge,tag,pill,chip', { roles: ['badge', 'button', 'text'] }],
  ['text,label,caption,paragraph,message,cell,value,line,word,sentence,name,number,amount,count', { roles: TEXTUAL }],
  [
    'tab,item,entry,option,menu,menu item,folder,file,page,control,element',
    { roles: [...TEXTUAL, 'button', 'icon', 'radio', 'select'] },
  ],
  ['row', { roles: TEXTUAL }],
  ['dialog,modal,popup,pop up', { roles: ['dialog', 'group'], exclusive: true }],
  ['sidebar,side bar,side panel,side menu,drawer', { roles: ['sidebar'] }],
  ['bar,navbar,nav bar,toolbar,navigation,footer', { roles: ['bar', 'input'] }],
  ['table,grid,list', { roles: ['table', 'group'] }],
  ['card,panel,section,form,tile,widget,pane,area,banner,pagination', { roles: ['group', 'table', 'dialog', 'code'] }],
];

export const NOUNS = new Map(NOUN_GROUPS.flatMap(([names, noun]) => names.split(',').map((name) => [name, noun])));
export const NUMERIC_NOUNS = ['number', 'amount', 'count'];

export const FILLERS = new Set(
  'the a an this that its it is of in on at to for with and just directly immediately very labelled labeled named called titled reading saying says starting containing shaped round small little big large main corner side hand most screen window source per'.split(
    ' ',
  ),
);

export const POSITIONS = new Set(
  'top upper bottom lower left leftmost right rightmost middle center centre first second third fourth fifth last footer'.split(
    ' ',
  ),
);

export const VERBS =
  /^(please )?(double[ -]|right[ -])?(click|press|tap|hit|choose|select|open|find|locate|go|navigate|view|show|use|check|pick|switch)( (on|to|at))? /i;

/** Verbs that would suit any control, and so say nothing of which. */
export const PLAIN_VERBS = new Set(
  'click double press tap hit choose select open locate go navigate view show use check pick switch see look read display launch start turn enable disable toggle uncheck change set adjust make apply enter type visit access manage get'.split(
    ' ',
  ),
);

export const SMALL_WORDS = new Set(
  'my me i your our these those some all only current selected by from as into or if be can'.split(' '),
);

/** The role that a verb suggests. */
export const ACTIONS = new Map<string, Role>([
  ...['type', 'enter', 'fill', 'input', 'write'].map((verb): [string, Role] => [verb, 'input']),
  ...['turn', 'toggle', 'enable', 'disable'].map((verb): [string, Role] => [verb, 'switch']),
  ['uncheck', 'checkbox'],
]);

/** In "the appearance settings", these say only what kind of thing it is. */
export const CATEGORIES = new Set(
  'settings options information info details document style mode app application tool tools feature content items'.split(
    ' ',
  ),
);

export const SYNONYMS = [
  'add new create insert',
  'delete remove erase',
  'search find',
  'close exit quit',
  'settings preferences options',
  'edit modify rename',
  'refresh reload restart',
  'photo picture image',
  'account profile',
  'confirm ok accept',
  'mail email',
  'bold b',
  'underline u',
  'minimize minimise hide',
  'maximize maximise enlarge fullscreen',
].map((group) => group.split(' '));

export type Relation = 'row' | 'below' | 'above' | 'left' | 'right' | 'beside' | 'inside' | 'between' | 'purpose';

/** Longest first. */
export const RELATIONS: [string, Relation][] = [
  ...['in', 'on', 'of']
    .flatMap((word) => [`${word} the row`, `${word} the same row as`, `${word} row`])
    .map((words): [string, Relation] => [words, 'row']),
  ['left of', 'left'],
  ['right of', 'right'],
  ['next to', 'beside'],
  ...['beside', 'near', 'by'].map((word): [string, Relation] => [word, 'beside']),
  ...['below', 'under', 'beneath', 'underneath'].map((word): [string, Relation] => [word, 'below']),
  ...['above', 'over'].map((word): [string, Relation] => [word, 'above']),
  ['before', 'left'],
  ['after', 'right'],
  ['between', 'between'],
  ...['in', 'inside', 'within', 'of', 'on', 'for'].map((word): [string, Relation] => [word, 'inside']),
  ...['that', 'which'].map((word): [string, Relation] => [word, 'purpose']),
];
