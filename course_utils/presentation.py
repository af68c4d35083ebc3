"""Notebook output that is accessible and the same on every run."""

import base64
import html
import io
from collections.abc import Collection, Iterator
from typing import TypeVar

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import display

Item = TypeVar("Item")

SCREEN_DPI = 96
SHARP_DPI = 144


def show(description: str) -> None:
    """Show the current figure, as `plt.show()` does, with `description` as its alt text."""
    figure = plt.gcf()
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=SHARP_DPI)
    plt.close(figure)
    display(
        {"image/png": base64.b64encode(image.getvalue()).decode(), "text/plain": description},
        metadata={
            "image/png": {"alt": description, "width": round(figure.get_figwidth() * SCREEN_DPI)}
        },
        raw=True,
    )
    # JupyterLab ignores the alt text above, so screen readers get it from an empty element.
    label = f'<span role="img" aria-label="{html.escape(description)}"></span>'
    display({"text/html": label}, raw=True)


def highlight_rows(table: pd.DataFrame, chosen: pd.Series) -> None:
    """Show a table with the chosen rows marked, and say how many they are."""
    marked = table.assign(**{"": chosen.map({True: "◀", False: ""})})
    caption = f"{chosen.sum()} of {len(table)} rows"
    # Inline styles, because a Styler's style sheet needs a random id to keep tables apart.
    row_tags = ['<tr style="background:#FFE9A8;color:black">' if yes else "<tr>" for yes in chosen]
    head, body = marked.to_html(border=0).split("<tbody>")
    rows = "".join(tag + row for tag, row in zip(row_tags, body.split("<tr>")[1:], strict=True))
    page = f"{head}<tbody>{rows}<p>{caption}</p>"
    display({"text/html": page, "text/plain": f"{caption}\n{marked}"}, raw=True)


def progress(items: Collection[Item]) -> Iterator[Item]:
    """Yield the items while a progress bar fills. It prints no timings."""
    from ipywidgets import IntProgress  # slow to import, and most lessons have no bar

    bar = IntProgress(max=len(items), description="Working")
    display(bar._repr_mimebundle_() | {"text/plain": "(progress bar)"}, raw=True)
    for item in items:
        yield item
        bar.value += 1
    bar.description, bar.bar_style = "Done", "success"
