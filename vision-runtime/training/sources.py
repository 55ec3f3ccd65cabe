"""Downloads the open fonts and text that training draws from. Needs apt-get, dpkg and npm."""

import subprocess
import tarfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from fontTools.ttLib import TTFont

DEBIAN_FONTS = """
agave anonymous-pro cantarell clear-sans crosextra-carlito dejavu-core dejavu-extra fantasque-sans firacode
font-awesome freefont-ttf go hack hermit inconsolata inter jetbrains-mono lato league-mono liberation liberation2
materialdesignicons-webfont monofur monoid mononoki naver-d2coding noto-cjk noto-core noto-mono open-sans powerline
roboto-unhinted symbola terminus urw-base35 wine wqy-microhei
""".split()
DEBIAN_TEXT = """
ansible-core bash-completion evolution-common fortunes git gnome-control-center-data golang-1.19-src libgtk-3-common
libstdc++-12-dev nautilus-data python3-django python3-sphinx vlc-l10n wamerican
""".split()
FONTSOURCE = """
albert-sans archivo asap assistant atkinson-hyperlegible atkinson-hyperlegible-mono azeret-mono b612-mono barlow
be-vietnam-pro bitter cabin cascadia-code chivo-mono comic-mono commissioner courier-prime crimson-pro dm-mono dm-sans
epilogue exo-2 fira-mono fira-sans fragment-mono geist-sans gelasio golos-text google-sans google-sans-code
hanken-grotesk heebo hind ia-writer-mono ibm-plex-mono ibm-plex-sans inconsolata instrument-sans iosevka jost karla
lekton lexend libre-baskerville libre-franklin lora manrope maple-mono merriweather mona-sans monaspace-krypton
monaspace-neon montserrat mukta mulish nunito onest open-sauce-sans oswald outfit overpass overpass-mono oxygen
playfair-display plus-jakarta-sans poppins pt-sans quicksand raleway recursive red-hat-text reddit-mono reddit-sans
roboto roboto-mono roboto-slab rubik sarabun schibsted-grotesk share-tech-mono sometype-mono sora source-code-pro
source-sans-3 source-serif-4 space-grotesk space-mono spline-sans-mono titillium-web ubuntu ubuntu-mono
ubuntu-sans-mono urbanist varela-round victor-mono wix-madefor-text work-sans
""".split()
# Never drawn in training: they show how a font that we cannot have, such as SF Mono or Segoe UI, will fare.
HELD_OUT = """
commit-mono geist-mono pt-mono red-hat-mono figtree nunito-sans public-sans pt-serif
""".split()
NPM_OTHERS = """
@primer/css @tanstack/react-query @vscode/codicons lucide-static rxjs webpack
""".split()
ICON_SETS = """@fortawesome/fontawesome-free@5.15.4 @mdi/font @phosphor-icons/web @tabler/icons-webfont bootstrap-icons
boxicons material-icons remixicon"""

WEIGHTS = ("300-normal", "400-normal", "400-italic", "500-normal", "600-normal", "700-normal")


def fetch_debian(package: str, folder: Path) -> None:
    subprocess.run(["apt-get", "download", "-qq", package], cwd=folder, check=True)
    for archive in folder.glob("*.deb"):
        subprocess.run(["dpkg", "-x", archive, folder], check=True)
        archive.unlink()


def fetch_npm(package: str, folder: Path) -> None:
    subprocess.run(["npm", "pack", "--silent", package], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    for archive in folder.glob("*.tgz"):
        with tarfile.open(archive) as tar:
            tar.extractall(folder, filter="data")
        archive.unlink()


def unpack(packed: Path, folder: Path) -> None:
    font = TTFont(packed)
    font.flavor = None
    font.save(folder / f"{packed.stem}.ttf")


def fetch_fontsource(family: str, folder: Path) -> None:
    fetch_npm(f"@fontsource/{family}", folder)
    for weight in WEIGHTS:
        for packed in folder.glob(f"package/files/{family}-latin-{weight}.woff"):
            unpack(packed, folder)


def fetch_icons(package: str, folder: Path) -> None:
    fetch_npm(package, folder)
    if not any(folder.rglob("*.ttf")):
        for packed in folder.rglob("*.woff"):
            unpack(packed, folder)


def fetch_once(fetch: Callable[[str, Path], None], name: str, folder: Path) -> None:
    done = folder / ".complete"
    if not done.exists():
        print("fetching", name, flush=True)
        folder.mkdir(parents=True, exist_ok=True)
        fetch(name, folder)
        done.touch()


def fetch_all(root: Path) -> None:
    wanted = [
        *((fetch_debian, f"fonts-{name}", f"fonts/debian-{name}") for name in DEBIAN_FONTS),
        *((fetch_debian, name, f"text/{name}") for name in DEBIAN_TEXT),
        *((fetch_fontsource, name, f"fonts/{name}") for name in FONTSOURCE),
        *((fetch_fontsource, name, f"held-out/{name}") for name in HELD_OUT),
        *((fetch_npm, name, f"text/{name.split('/')[-1]}") for name in NPM_OTHERS),
        *((fetch_icons, name, f"icons/{name.split('/')[-1]}") for name in ICON_SETS.split()),
    ]
    with ThreadPoolExecutor(6) as pool:
        for download in [pool.submit(fetch_once, fetch, name, root / place) for fetch, name, place in wanted]:
            download.result()
