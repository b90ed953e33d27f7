"""A picture that shows itself in a notebook."""

import html
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Picture:
    """A page, an SVG or a PNG. notes tells what it leaves out and how to read it. data is empty if it went to a file."""

    format: str
    notes: list[str]
    data: bytes = field(repr=False)

    def _repr_html_(self) -> str | None:
        if self.format != "html" or not self.data:
            return None
        page = html.escape(self.data.decode())  # in a sandbox, whose scripts cannot reach the notebook
        allowed = "allow-scripts allow-downloads allow-modals"  # printing opens a modal dialog
        return f'<iframe sandbox="{allowed}" style="width:100%;height:640px;border:0" srcdoc="{page}"></iframe>'

    def _repr_svg_(self) -> str | None:
        return self.data.decode() if self.format == "svg" and self.data else None

    def _repr_png_(self) -> bytes | None:
        return self.data if self.format == "png" and self.data else None
