"""Hooks for MkDocs, which builds docs/ as a site (docs/development.md).

The build is strict, so each warning that is logged here fails it.
"""

import logging
import re
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

from mkdocs.structure.files import File, InclusionLevel

log = logging.getLogger("mkdocs.hooks.manual")
LINK_OUT_OF_DOCS = re.compile(r"\]\(\.\./([^)#]+?)/?\)")
SHOWN_AS_A_PAGE = {"", ".json", ".md", ".py", ".toml", ".v"}
HEADING_OR_ROW = re.compile(r"^## (.*)|^\| \[(.*?)\]\((.*?)\)", re.M)


def on_config(config):
    """Each heading of the index is a section of the navigation, and each row under it a page."""
    config.theme.static_templates.discard("404.html")  # Its links work only on a server.
    config.nav = [{"All pages": "index.md"}]
    index = Path(config.docs_dir, "index.md").read_text(encoding="utf-8")
    for heading, title, page in HEADING_OR_ROW.findall(index):
        if heading:
            config.nav.append({heading: (section := [])})
        else:
            section.append({title: page})


def _place(name):
    """Where the site has a file from outside docs/. Code, and a folder, get a page."""
    return f"files/{name}.md" if Path(name).suffix in SHOWN_AS_A_PAGE else f"files/{name}"


def on_files(files, config):
    """Add each file or folder outside docs/ that the manual links to, and a folder's files."""
    if searching := files.get_file_from_path("search.md"):
        searching.dest_uri = "searching.html"  # The theme shows its results in search.html.
    root = Path(config.docs_dir).parent
    pages = files.documentation_pages()
    linked = {name for page in pages for name in LINK_OUT_OF_DOCS.findall(page.content_string)}
    added = {}
    for name in linked:
        path = root / name
        if path.is_dir():
            members = sorted(one.name for one in path.iterdir() if one.is_file())
            added |= {f"files/{name}/{one}": (path / one).read_bytes() for one in members}
            listing = "\n".join(f"- [{one}]({path.name}/{one})" for one in members)
            added[_place(name)] = f"# {name}/\n\n{listing}\n"
        elif not path.is_file():
            continue  # MkDocs reports the broken link.
        elif path.suffix in SHOWN_AS_A_PAGE:
            added[_place(name)] = f"# {name}\n\n````\n{path.read_text(encoding='utf-8')}\n````\n"
        else:
            added[_place(name)] = path.read_bytes()
    for place, content in added.items():
        unlisted = InclusionLevel.NOT_IN_NAV
        files.append(File.generated(config, place, content=content, inclusion=unlisted))


def on_page_markdown(markdown, page, **_):
    if page.file.generated_by:
        return markdown
    return LINK_OUT_OF_DOCS.sub(lambda link: f"]({_place(link[1])})", markdown)


class _Links(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.links, self.anchors = set(), {""}
        self.feed(page.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.links |= {value for key, value in attrs if key in ("href", "src", "action")}
        self.anchors |= {value for key, value in attrs if key == "id"}


def on_post_build(config):
    """Check the finished pages, since MkDocs sees no link of the theme or of a docstring."""
    site = Path(config.site_dir).resolve()
    pages = {page: _Links(page) for page in site.rglob("*.html")}
    for page, parsed in pages.items():
        for link in sorted(parsed.links):
            url = urlsplit(link)
            target = (page.parent / unquote(url.path)).resolve() if url.path else page
            if url.scheme or url.netloc or not target.is_relative_to(site):
                log.warning("%s: the link %s leaves the site", page.name, link)
            elif not target.exists() or (
                target in pages and unquote(url.fragment) not in pages[target].anchors
            ):
                log.warning("%s: the link %s leads nowhere", page.name, link)
