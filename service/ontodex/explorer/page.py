"""The explorer's files, and one page that holds them together with its data."""

import re
from html import escape
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

import orjson

STATIC = Path(__file__).with_name("static")
D3 = Path(str(files("xstatic.pkg.d3"))) / "data" / "d3.js"

_STYLE = re.compile(r"styles/\w+\.css")
_IMPORT = re.compile(r'(?<= from ")\.[./\w-]+(?=";)')
# The page can run what it holds, and can reach nothing.
_POLICY = "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'"


def standalone_page(data: object) -> str:
    """The views that `report.js` gives of `data`, as HTML that needs no other file."""
    modules = {name: _script_url(code) for name, code in _modules(STATIC / "report.js").items()}
    sheets = _STYLE.findall((STATIC / "index.html").read_text("utf-8"))
    styles = "".join((STATIC / name).read_text("utf-8") for name in sheets)
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>Ontodex</title>
<style>{styles}</style>
<body>
<script type="application/json" id="data">{_script_json(data)}</script>
<script>{D3.read_text("utf-8")}</script>
<script type="importmap">{_script_json({"imports": modules})}</script>
<script type="module">import "report.js";</script>
</html>
"""


def framed(page: str) -> str:
    """For a notebook. The sandbox keeps the page and the notebook out of each other's reach."""
    return (
        '<iframe title="Ontodex" sandbox="allow-scripts allow-downloads" '
        f'style="width: 100%; height: 640px; border: 0" srcdoc="{escape(page)}"></iframe>'
    )


def _modules(entry: Path) -> dict[str, str]:
    """A module and all that it imports. A data URL has no folder, so imports become bare names."""
    found: dict[str, str] = {}
    waiting = [entry.resolve()]

    def name_of(path: Path) -> str:
        return path.relative_to(STATIC.resolve()).as_posix()

    def follow(relative: re.Match[str]) -> str:
        waiting.append((module.parent / relative[0]).resolve())
        return name_of(waiting[-1])

    while waiting:
        if name_of(module := waiting.pop()) not in found:
            found[name_of(module)] = _IMPORT.sub(follow, module.read_text("utf-8"))
    return found


def _script_url(code: str) -> str:
    return "data:text/javascript;charset=utf-8," + quote(code, safe=" (){}[],;:=.'/")


def _script_json(value: object) -> str:
    """Without a "<", no text in it can end its element."""
    return orjson.dumps(value, option=orjson.OPT_NON_STR_KEYS).decode().replace("<", "\\u003c")
