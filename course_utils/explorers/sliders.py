"""Sliders around a figure that is drawn once, after which only its moving parts are redrawn."""

import base64
import html
import io
import textwrap
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets
import matplotlib as mpl
import numpy as np
from IPython.display import display
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from ..presentation import SCREEN_DPI, SHARP_DPI
from ..style import INK, STYLE

WIDTH, PLOT_HEIGHT, CAPTION_HEIGHT = 9, 3.5, 0.75  # inches; only the still has the caption
MOST_LIVE = 8  # of each kind: ipywidgets frees nothing when a cell is run again

in_course_style = mpl.rc_context(STYLE)
live: defaultdict[str, list["Explorer"]] = defaultdict(list)


def panels(*widths: float) -> tuple[Figure, Any]:
    """Return a figure that pyplot does not know of, and a row of axes with these width ratios."""
    height = PLOT_HEIGHT + CAPTION_HEIGHT
    figure = Figure((WIDTH, height), dpi=SHARP_DPI, layout="none")  # fixed margins draw faster
    margins = {"left": 0.085, "right": 0.98, "wspace": 0.11 * len(widths)}
    margins |= {"bottom": (CAPTION_HEIGHT + 0.55) / height, "top": 1 - 0.4 / height}
    FigureCanvasAgg(figure)
    return figure, figure.subplots(1, len(widths), width_ratios=widths, gridspec_kw=margins)


def slider(name: str, options: dict[str, Any], start: int) -> widgets.SelectionSlider:
    """Return a slider over labelled values, set to the one at position `start`."""
    return widgets.SelectionSlider(
        description=name,
        options=list(options.items()),
        index=start,
        style={"description_width": "10em"},
        layout={"width": "95%"},
    )


@dataclass(eq=False)
class Explorer:
    """`move` takes the sliders' values, updates the `moving` artists and returns a sentence."""

    figure: Figure
    moving: Sequence[Artist]
    sliders: Sequence[widgets.SelectionSlider]
    move: Callable[..., str]
    prompt: str
    description: str

    def show(self) -> None:
        """Display one output: the widget for a live kernel, and a still for everyone else."""
        self.canvas: Any = self.figure.canvas
        for artist in self.moving:
            artist.set_animated(True)
        self.canvas.draw()
        self.background = self.canvas.copy_from_bbox(self.figure.bbox)
        width = WIDTH * SCREEN_DPI
        self.picture = widgets.Image(tooltip=self.description, layout={"max_width": "99%"})
        self.sentence = widgets.HTML()
        parts = [widgets.HTML(_paragraph("Try this:", self.prompt)), *self.sliders]
        self.box = widgets.VBox(
            [*parts, self.picture, self.sentence], layout={"max_width": f"{width}px"}
        )
        for control in self.sliders:
            # The browser sends a slider's next value only once the last is drawn: no backlog.
            control.observe(lambda _: self.redraw(), "value")
        display(
            self.box._repr_mimebundle_()
            | {"image/png": self.still(self.redraw()), "text/plain": self.description},
            metadata={"image/png": {"alt": self.description, "width": width}},
            raw=True,
        )
        same_kind = live[self.description]
        same_kind.append(self)
        if len(same_kind) > MOST_LIVE:
            same_kind.pop(0).close()

    @in_course_style
    def redraw(self) -> str:
        sentence = self.move(*(control.value for control in self.sliders))
        self.canvas.restore_region(self.background)
        for artist in self.moving:
            self.figure.draw_artist(artist)
        self.picture.value = self.png(PLOT_HEIGHT, compress_level=1)
        self.sentence.value = _paragraph("", sentence)
        return sentence

    def still(self, sentence: str) -> str:
        """Return the picture with what the widget says in words written below it."""
        settings = "; ".join(f"{control.description}: {control.label}" for control in self.sliders)
        caption = textwrap.fill(f"{settings}. {sentence}", 120)
        caption += "\nRun this cell to change the settings yourself."
        self.figure.draw_artist(self.figure.text(0.02, 0.025, caption, color=INK, animated=True))
        return base64.b64encode(self.png(PLOT_HEIGHT + CAPTION_HEIGHT)).decode()

    def png(self, height: float, **options: Any) -> bytes:
        pixels = np.asarray(self.canvas.buffer_rgba())[: round(height * SHARP_DPI)]
        file = io.BytesIO()
        Image.fromarray(pixels).convert("RGB").save(file, "png", **options)
        return file.getvalue()

    def close(self) -> None:
        """Free the figure, and leave a note in case this explorer is still on the page."""
        note, *parts = self.box.children
        note.value = "Newer explorers have replaced this one. Run its cell again to bring it back."
        self.box.children = [note]
        for part in parts:
            for widget in (part, part.layout, getattr(part, "style", part)):
                widget.close()


def _paragraph(lead: str, text: str) -> str:
    return f'<p role="status" style="line-height:1.5"><b>{lead}</b> {html.escape(text)}</p>'
