"""Small charts as inline SVG: the same bytes each time, with no script, style sheet or font of their own."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape

from symbolic.system.text import plain

BLUE, ORANGE, RED, GREEN, GREY = "#2b7bba", "#c97a00", "#d1453b", "#1b9670", "#858c94"
_WIDTH, _HEIGHT, _LEFT, _RIGHT, _TOP, _BOTTOM, _LEGEND_ROW = 480, 290, 46, 468, 26, 244, 19

Point = tuple[float, float]


def element(tag: str, *children: str, **attributes: str | float) -> str:
    """The children are markup already. An underscore in an attribute's name stands for a hyphen."""
    texts = {name: value if isinstance(value, str) else f"{round(value, 2):g}" for name, value in attributes.items()}
    head = "".join(f' {name.replace("_", "-")}="{escape(plain(text))}"' for name, text in texts.items())
    return f"<{tag}{head}>{''.join(children)}</{tag}>"


def label(tag: str, text: str, **attributes: str | float) -> str:
    return element(tag, escape(plain(text)), **attributes)


def picture(width: int, height: int, title: str, parts: Iterable[str], role: str = "img") -> str:
    size: dict[str, str | float] = {"viewBox": f"0 0 {width} {height}", "width": width, "height": height}
    font = {"font_family": "sans-serif", "font_size": "13", "fill": "currentColor"}
    return element("svg", *parts, role=role, aria_label=title, **size, **font)


@dataclass
class Chart:
    """Linear axes, with the legend underneath so that it hides nothing."""

    xs: Point
    ys: Point
    parts: list[str] = field(default_factory=list)
    legend_rows: int = 0

    def _at(self, x: float, y: float) -> Point:
        across, up = ((value - low) / (high - low) for value, (low, high) in ((x, self.xs), (y, self.ys)))
        return _LEFT + across * (_RIGHT - _LEFT), _BOTTOM - up * (_BOTTOM - _TOP)

    def axes(self, x_name: str, x_ticks: Mapping[float, str], y_name: str, y_ticks: Iterable[float]) -> None:
        for tick in y_ticks:
            y = self._at(0, tick)[1]
            self.parts.append(element("path", d=f"M{_LEFT} {y:.1f}H{_RIGHT}", stroke="currentColor", opacity=0.15))
            self.parts.append(label("text", f"{tick:g}".replace("-", "−"), x=_LEFT - 6, y=y + 4, text_anchor="end"))
        for tick, text in x_ticks.items():
            self.parts.append(label("text", text, x=self._at(tick, 0)[0], y=_BOTTOM + 17, text_anchor="middle"))
        self.parts.append(label("text", x_name, x=(_LEFT + _RIGHT) / 2, y=_BOTTOM + 36, text_anchor="middle"))
        self.parts.append(label("text", y_name, x=4, y=14))

    def line(
        self, points: Sequence[Point], colour: str, name: str = "", dashes: str = "none", width: float = 2
    ) -> None:
        style: dict[str, str | float] = {"stroke": colour, "stroke_width": width, "stroke_dasharray": dashes}
        path = "M" + "L".join("{:.1f} {:.1f}".format(*self._at(*point)) for point in points)
        self.parts.append(element("path", d=path, fill="none", **style))
        if name:
            self.parts.append(element("path", d=f"M{_LEFT} {self._legend(name)}h24", **style))

    def dots(self, points: Sequence[tuple[float, float, str]], colour: str, name: str = "", radius: float = 4) -> None:
        """Each point has a text, which shows under the pointer."""
        for x, y, text in points:
            across, down = self._at(x, y)
            self.parts.append(element("circle", label("title", text), cx=across, cy=down, r=radius, fill=colour))
        if name:
            self.parts.append(element("circle", cx=_LEFT + 12, cy=self._legend(name), r=radius, fill=colour))

    def note(self, point: Point, text: str, anchor: str = "middle") -> None:
        x, y = self._at(*point)
        self.parts.append(label("text", text, x=x, y=y - 10, text_anchor=anchor))

    def _legend(self, name: str) -> int:
        y = _HEIGHT + 10 + _LEGEND_ROW * self.legend_rows
        self.legend_rows += 1
        self.parts.append(label("text", name, x=_LEFT + 32, y=y + 4))
        return y

    def svg(self, title: str) -> str:
        return picture(_WIDTH, _HEIGHT + 4 + _LEGEND_ROW * self.legend_rows, title, self.parts)
