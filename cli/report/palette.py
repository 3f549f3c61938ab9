"""The page's colours, for the files that cannot read CSS."""

import re
from pathlib import Path


def light_colours() -> dict[str, str]:
    """`#rrggbb`, by the name of its CSS variable."""
    css = (Path(__file__).with_name("web") / "palette.css").read_text("utf-8")
    return dict(re.findall(r"--([\w-]+): light-dark\((#\w{6}),", css))
