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
LINK_OUT_OF_DOCS = re.compile(r"\]\(\.\./([^)#]+)\)")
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


def on_files(files, config):
    """Add a page for each file or folder that the manual links to outside docs/."""
    if searching := files.get_file_from_path("search.md"):
        searching.dest_uri = "searching.html"  # The theme shows its results in search.html.
    root = Path(config.docs_dir).parent
    pages = files.documentation_pages()
    for name in {name for page in pages for name in LINK_OUT_OF_DOCS.findall(page.content_string)}:
        path = root / name
        if path.is_dir():
            members = sorted(member for member in path.iterdir() if member.is_file())
            for member in members:
                copy = f"files/{name}/{member.name}"
                files.append(File.generated(config, copy, abs_src_path=str(member)))
            body = "\n".join(f"- [{one.name}]({path.name}/{one.name})" for one in members)
        elif path.is_file():
            body = f"````\n{path.read_text(encoding='utf-8')}\n````"
        else:
            continue  # MkDocs reports the broken link.
        content = f"---\ntitle: {name}\n---\n# `{name}`\n\n{body}\n"
        unlisted = InclusionLevel.NOT_IN_NAV
        files.append(File.generated(config, f"files/{name}.md", content=content, inclusion=unlisted))


def on_page_markdown(markdown, page, **_):
    if page.file.generated_by:
        return markdown
    return LINK_OUT_OF_DOCS.sub(r"](files/\1.md)", markdown)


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
