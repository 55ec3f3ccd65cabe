"""The text that training lines show: source code, terminal output, interface wording and random strings."""

import gettext
import random
import re
import string
import unicodedata
from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path

from reader.alphabet import ALPHABET, classes_of

SOURCE_SHARES = {"py": 9, "ts": 8, "tsx": 1, "js": 7, "go": 4, "h": 4, "html": 2, "scss": 3, "json": 2, "yml": 2}
LANGUAGES = {
    "latin": "de de de fr fr fr es es pt_BR pt_BR it nl pl cs tr sv da ro hu vi is lt",
    "cyrillic": "ru ru ru uk bg",
    "greek": "el",
    "cjk": "zh_CN zh_TW ja ja",
    "other": "ko ko ko ar ar he th hi bn ta ka hy km te fa",
}
SYMBOLS = "".join(char for char in ALPHABET if ord(char) > 127 and unicodedata.category(char)[0] in "SPN") + "ℹ✔✘✖►"
OPERATORS = """
=> => -> <= >= == === != !== && || => -> === !== == != <= >= && || ?? ?. :: ... ++ -- += <- |> </ /> <!-- -->
/* */ /** // := << >> __ ** www
"""
LONE_LINES = '} { }, }; }); ] ], ) ); )) }) * */ /** | ^ # // """ - > $ ... ; ~ + </> }} ]);'.split()
CONFUSABLE = (
    "Il1|i!",
    "O0oQD",
    "S5s$",
    "B8&",
    "rnm",
    "cC(",
    "'`\"",
    ".,:;",
    "-_~=",
    "{([",
    "})]",
    "vVwWuU",
    "Z2z7",
    "g9q",
)
TERMINAL_TEMPLATES = """
{user}@{word}:~/{path}$ {word} -{letters} --{word}={word} {file}
{path}/{file}:{n}:{n} - error TS{n}{n}: '{name}' {words}.
{file}:{n}:{n}: warning: ‘{name}’ {words} [-W{word}-{word}]
File "/{path}/{file}", line {n}, in {name}
at {Word}.{name} (file:///{path}/{file}:{n}:{n})
at {name} (node:internal/{path}:{n}:{n})
{Word}Error: {words} '{name}'
{date}T{time}.{n}Z {LEVEL} {VERB} /{path}/{n} {n} {n}ms {name}={hex}
[{time}] {LEVEL} {name}: {words}
{mode} {n} {user} {user} {n} {Month} {n} {time} {file}
{hex}{hex}{hex} {file}
* {hex} ({WORD} -> {word}/{word}, tag: v{n}.{n}.{n}) {Word} {words}
@@ -{n},{n} +{n},{n} @@ {name}
diff --git a/{path}/{file} b/{file}
{uuid} {base64}
https://{word}.{word}.com/{path}?{word}={base64}&{word}={n}#{word}
{n}.{n}.{n}.{n}:{n} {n}% {n}.{n} MB/s
PS C:\\Users\\{Word}\\{word}> .\\{file} /{WORD}
{n} | {name}({name}, {n});
{n} │ {words}
| {marks} | {marks}
{marks}
{marks} {words} {marks}
{symbol} {words} ({n}ms)
{symbol} {word} git:({word}) {symbol} {word} {word}
{tree} {file}
{WORD}_{WORD}={base64}
{word}/v{n}/{mixed} {n}{word} [{n}:] {hex}
{ones}
{ones}
{word}/{ones}
{name} {operator} {name} {operator} {n}
({name}) {operator} {name}[{n}] {operator} {name};
""".strip().splitlines()
INTERFACE_TEMPLATES = """
{Word} {Word}
{Word} {Word}
{Word}
{WORD}
{WORD} {WORD}
{file}
{file}
{name}
{n}
{n}
{n}
{money}
{n}%
{n}/{n}
{n}.{n}
{date}
{date} {time}
{Month} {n}, {year} {clock}
{n} {word} ago
{user}@{word}.com
© {year} {Word} {Word}. All rights reserved.
{Word} {symbol} {Word} {n}
{word} {crumb} {word} {crumb} {file}
{n}°C {symbol} {money}
{Word} ({n})
{Word}: {n}
Ctrl+Shift+{letters} ⇧⌘{letters} ⌥
“{Word} {words}” — {Word}’s {word}…
Ln {n}, Col {n}
v{n}.{n}.{n}
{acronym} {Word} {acronym}
{word} {capitals} {word}, {capitals}
{Word} {word}...
{word}_{mixed} {mixed}
{Word} {acronym}
""".strip().splitlines()


def clean(lines: Iterable[str]) -> list[str]:
    tidy = {unicodedata.normalize("NFC", " ".join(line.split())) for line in lines if len(line) < 200}
    return sorted(line for line in tidy if line and all(map(classes_of, line)))


def lines_in(paths: Iterable[Path], rng: random.Random) -> list[str]:
    files = sorted(path for path in paths if path.is_file())
    chosen = rng.sample(files, min(len(files), 700))
    return clean(line for path in chosen for line in path.read_text("utf-8", "replace").splitlines()[:500])


def catalogue(root: Path, language: str) -> dict[str, str]:
    messages: dict[str, str] = {}
    for path in sorted(root.glob(f"*/usr/share/locale/{language}/LC_MESSAGES/*.mo")):
        with path.open("rb") as file:
            entries = vars(gettext.GNUTranslations(file))["_catalog"]
        messages |= {key.split("\x04")[-1]: text for key, text in entries.items() if key and isinstance(key, str)}
    return messages


def wording(messages: Iterable[str]) -> list[str]:
    markup = re.compile(r"%\S*?[a-z]|<[^>]*>|\([_&]\w\)|[_&](?=\w)")
    return clean(markup.sub("", line) for message in messages for line in message.splitlines())


class Texts:
    def __init__(self, root: Path, rng: random.Random) -> None:
        self.rng = rng
        self.sources = [lines_in(root.rglob(f"*.{suffix}"), rng) for suffix in SOURCE_SHARES]
        self.sources.append(lines_in(root.glob("bash-completion/**/completions/*"), rng))
        self.prose = lines_in(root.glob("fortunes/**/games/fortunes/*[!t8]"), rng)
        self.prose += lines_in(root.rglob("*.md"), rng)
        self.english = wording(catalogue(root, "de"))
        languages = set(" ".join(LANGUAGES.values()).split())
        self.foreign = {language: wording(catalogue(root, language).values()) for language in sorted(languages)}
        self.dictionary = (root / "wamerican/usr/share/dict/american-english").read_text("utf-8").split()
        self.words = re.findall(r"\b[a-z]{2,12}\b", " ".join(self.english))
        self.names = sorted(set(re.findall(r"[A-Za-z_]\w{2,24}", " ".join(self.sources[0] + self.sources[3]))))
        western = set(
            " ".join(chain(*(self.foreign[each] for each in ("de", "fr", "es", "pt_BR", "it", "da")))).split()
        )
        # Words by their accented letter, so that the rare letters are seen as often as the common ones.
        self.rare_words = [
            words
            for char in "àâäåæçéèêëîïôöõøœùûüñßãáíóúÀÉÄÖÜ¡¿'«"
            if (words := sorted(w for w in western if char in w))
        ]
        self.fields = self.field_makers()

    def string_of(self, characters: str, shortest: int, longest: int) -> str:
        return "".join(self.rng.choices(characters, k=self.rng.randint(shortest, longest)))

    def word(self) -> str:
        return self.rng.choice(self.words if self.rng.random() < 0.6 else self.dictionary).removesuffix("'s")

    def field_makers(self) -> dict[str, Callable[[], str]]:
        rng, word, string_of = self.rng, self.word, self.string_of

        def one_of(options: str) -> Callable[[], str]:
            return lambda: rng.choice(options.split())

        hexadecimal = "0123456789abcdef"
        suffix = one_of("ts tsx js json py md yml html css go rs c cpp java txt csv png toml lock sh ipynb")
        return {
            "word": lambda: word().lower(),
            "user": lambda: word().lower(),
            "Word": lambda: word().capitalize(),
            "WORD": lambda: word().upper(),
            "words": lambda: " ".join(word() for _ in range(rng.randint(1, 4))),
            "name": lambda: rng.choice(self.names),
            "n": lambda: str(rng.randrange(10 ** rng.choice((1, 2, 2, 3, 4)))),
            "letters": lambda: string_of(string.ascii_letters, 1, 3),
            "ones": lambda: " ".join(
                string_of(word().lower() + "1l0O", 2, 6) + rng.choice("1111ll0") for _ in range(4)
            ),
            "capitals": lambda: string_of(string.ascii_uppercase + "IIIOO", 2, 4),
            "mixed": lambda: re.sub(
                "[ilo]", lambda match: rng.choice((match[0], "0" if match[0] == "o" else "1")), word()
            ),
            "file": lambda: (
                rng.choice(("",) * 4 + (".",)) + rng.choice((word(), rng.choice(self.names))) + "." + suffix()
            ),
            "path": lambda: "/".join(word().lower() for _ in range(rng.randint(1, 3))),
            "hex": lambda: string_of(hexadecimal, 7, 12),
            "uuid": lambda: "-".join(string_of(hexadecimal, size, size) for size in (8, 4, 4, 4, 12)),
            "base64": lambda: string_of(string.ascii_letters + string.digits + "+/_-", 6, 24),
            "year": lambda: str(rng.randint(1990, 2035)),
            "date": lambda: rng.choice("--/.").join(
                f"{rng.randint(*span):02}" for span in ((1990, 2035), (1, 12), (1, 31))
            ),
            "time": lambda: ":".join(f"{rng.randrange(limit):02}" for limit in (24, 60, 60)),
            "clock": lambda: f"{rng.randint(1, 12)}:{rng.randrange(60):02} {rng.choice(('AM', 'PM', 'am', 'pm'))}",
            "money": lambda: f"{rng.choice('$$$€£¥+-')}{10 ** rng.uniform(0, 6):,.{rng.choice((0, 2))}f}",
            "mode": lambda: rng.choice("-dl") + "".join(rng.choice((bit, bit, "-")) for bit in "rwx" * 3),
            "marks": lambda: "".join(
                rng.choice("~~~^^^-=_*#.+─") * rng.choice((1, 1, 2, 3, 5, 8, 13)) for _ in range(rng.randint(1, 3))
            ),
            "symbol": lambda: rng.choice(SYMBOLS + "✓✗❯➜•·—×"),
            "crumb": one_of("/ › > » | · -"),
            "tree": one_of("├── └── ├─ └─ ┌─┬─┐ ╰─┴─╯ ├─┼─┤ ╭──╮ |-- `--"),
            "operator": one_of(OPERATORS),
            "acronym": one_of(
                "UI API AI ID IP CI CLI IDE URL HTML XML SQL I/O OK II III iOS CPU UTF-8 LF I All Id i18n"
            ),
            "Month": one_of("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec April July"),
            "LEVEL": one_of("INFO WARN ERROR DEBUG FAIL PASS OK"),
            "VERB": one_of("GET POST PUT DELETE PATCH"),
        }

    def fill(self, templates: list[str]) -> str:
        return re.sub(r"\{(\w+)\}", lambda match: self.fields[match[1]](), self.rng.choice(templates))

    def code(self) -> str:
        if self.rng.random() < 0.07:
            return self.rng.choice(
                [
                    "}",
                    "{",
                    "},",
                    "};",
                    "});",
                    "]",
                    "],",
                    ")",
                    ");",
                    "))",
                    "})",
                    "*",
                    "*/",
                    "/**",
                    "|",
                    "^",
                    "#",
                    "//",
                    '"""',
                    "-",
                    ">",
                    "$",
                    "...",
                    ";",
                    "~",
                    "+",
                    "</>",
                    "}}",
                    "]);",
                ]
            )
        line = self.rng.choice(self.rng.choices(self.sources, [*SOURCE_SHARES.values(), 3])[0])
        return self.misspell(line) if self.rng.random() < 0.12 else line

    def misspell(self, line: str) -> str:
        """Swaps in look-alikes, so that the reader trusts a clear shape over a likely word."""
        groups = [next((group for group in CONFUSABLE if char in group), char) for char in line]
        return "".join(
            self.rng.choice(group) if self.rng.random() < 0.15 else char
            for char, group in zip(line, groups, strict=True)
        )

    def scrambled(self) -> str:
        rng = self.rng
        pools = (
            ALPHABET[1:95],
            string.punctuation,
            string.ascii_letters + string.digits,
            "".join(CONFUSABLE),
            "Il1O0o|",
        )
        pool = rng.choices(pools, (4, 2, 3, 1.5, 0.2))[0]
        return " ".join(self.string_of(pool, 1, 10) for _ in range(rng.randint(1, 5)))

    def interface(self) -> str:
        rng = self.rng
        if rng.random() < 0.5:
            return re.sub("[❯➜]", "·", self.fill(INTERFACE_TEMPLATES))
        return rng.choices((str, str.title, str.upper), (8, 2, 1))[0](rng.choice(self.english))

    def operators(self) -> str:
        """Code that is dense with what programming fonts draw as ligatures."""
        field = self.fields
        parts = [field[self.rng.choice(("word", "n", "letters"))]() + self.rng.choice(" " * 6 + ")") for _ in range(5)]
        return "".join(f"{part.strip()} {field['operator']()} " for part in parts).strip()

    def maker(self, monospace: bool) -> Callable[[], str]:
        """A source of lines that suit one kind of font."""
        makers: list[Callable[[], str]] = [
            self.code,
            lambda: self.fill(TERMINAL_TEMPLATES),
            self.interface,
            lambda: self.rng.choice(self.prose),
            self.scrambled,
        ]
        shares = (42, 29, 10, 5, 14) if monospace else (9, 8, 60, 19, 4)
        return lambda: self.rng.choices(makers, shares)[0]()

    def foreign_maker(self, script: str) -> Callable[[], str]:
        lines = self.foreign[self.rng.choice(LANGUAGES[script].split())] or self.english
        if script == "latin" and self.rng.random() < 0.4:
            return lambda: " ".join(self.rng.choice(self.rng.choice(self.rare_words)) for _ in range(5))
        return lambda: self.rng.choices((str, str.upper), (12, 1))[0](self.rng.choice(lines))
