"""The manual's pages, taken apart into code, links and headings."""

import re
import shlex
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent
SHELLS = ("", "bash", "sh", "console")


class Page:
    def __init__(self, path):
        self.path, self.text = path, path.read_text(encoding="utf-8")
        self._blocks = MarkdownIt().enable("table").parse(self.text)
        self._inline = [token for block in self._blocks for token in block.children or ()]

    def __str__(self):
        return str(self.path.relative_to(ROOT))

    def code(self, *languages):
        fences = (block for block in self._blocks if block.type == "fence")
        return [fence.content for fence in fences if fence.info in languages]

    def quoted(self):
        return [token.content for token in self._inline if token.type == "code_inline"]

    def links(self):
        targets = (token.attrs.get("href") or token.attrs.get("src") for token in self._inline)
        return [target for target in targets if target and "://" not in target]

    def anchors(self):
        pairs = zip(self._blocks, self._blocks[1:], strict=False)
        titles = (text.content for block, text in pairs if block.type == "heading_open")
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}

    def commands(self):
        """The words after `edgecount`, for each time that a block of shell runs it."""
        for line in "".join(self.code(*SHELLS)).replace("\\\n", " ").splitlines():
            for found in re.finditer(r"(?:^|[|;&$]\s+|bin/|-m )edgecount ([a-z-].*)", line):
                words = shlex.split(found[1], comments=True)
                ends = (i for i, word in enumerate(words) if re.match(r"\d?[|<>&;]", word))
                yield words[: next(ends, None)]


PAGES = [Page(path) for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")))]
