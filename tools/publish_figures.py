#!/usr/bin/env python3
"""Writes the output of `./dev bench --json` into docs/performance.md, and draws its chart.

Takes one or more files. For a row in several of them, the median ratio or cost is used.
"""

import json
import math
import re
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
BEGIN, END = "<!-- figures: written by tools/publish_figures.py -->\n", "<!-- end of figures -->\n"


@dataclass
class Row:
    benchmark: str
    work: str
    unit: str
    karst: float
    spread: float
    beside: str = ""
    peer: float = 0
    ratio: float = 0
    target: float = 0

    @property
    def title(self) -> str:
        title = re.sub(r"(?<=\d)x(?=\d)", "×", self.work.replace("^3", "³"))
        needs_suffix = self.unit == "wall_seconds" and "wall time" not in title
        return title + ", wall time" if needs_suffix else title

    @property
    def missed(self) -> bool:
        return self.ratio < self.target

    def format_value(self, value: float) -> str:
        if self.unit == "fraction":
            return f"{value:.1%}"
        if self.unit == "bytes":
            return f"{value / 1000:.1f} kB" if value < 2**20 else f"{value / 2**20:.0f} MiB"
        scale = min(3, max(0, -math.floor(math.log10(value) / 3)))
        value *= 1000**scale
        return f"{value:.{(value < 100) + (value < 10)}f} {('s', 'ms', 'µs', 'ns')[scale]}"

    @property
    def ratio_text(self) -> str:
        """Rounded down, so that a missed target never appears met."""
        digits = 1 if self.ratio >= 1 else 2
        return f"{math.floor(self.ratio * 10**digits) / 10**digits:.{digits}f}×"


def format_table(heading: str, rule: str, lines: list[list[str]]) -> str:
    return "\n".join([heading, rule, *("| " + " | ".join(line) + " |" for line in lines)]) + "\n"


def format_comparisons(rows: list[Row]) -> str:
    lines = []
    for row in rows:
        target = f"{row.target:g}×" + ", **missed**" * row.missed if row.target else ""
        lines.append([f"`{row.benchmark}`", row.title, row.format_value(row.karst), row.beside,
                      row.format_value(row.peer), row.ratio_text, f"{row.spread:.0%}", target])
    return format_table("| Name | Work | Karst | Peer | Its cost | Ratio | Spread | Target |",
                 "|---|---|--:|---|--:|--:|--:|--:|", lines)


def format_standalone(rows: list[Row]) -> str:
    lines = [[f"`{row.benchmark}`", row.title, row.format_value(row.karst), f"{row.spread:.0%}"]
             for row in rows]
    return format_table("| Name | Work | Karst | Spread |", "|---|---|--:|--:|", lines)


def draw_chart(rows: list[Row]) -> str:
    """A bar for each ratio on a logarithmic scale, with a mark at its target."""
    left, width, top, step = 510, 400, 46, 22
    bottom = top + step * len(rows)

    def get_x(ratio: float) -> int:
        return left + round(width * math.log(max(ratio, 0.5)) / math.log(100))

    def format_text(x: int, y: int, anchor: str, words: str) -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="980" height="{bottom + 30}" '
        'font-family="sans-serif" font-size="12" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        format_text(left, 24, "start", "The peer's cost over Karst's. A black mark is the target."),
    ]
    for ratio in (1, 2, 5, 10, 20, 50, 100):
        parts.append(f'<path d="M{get_x(ratio)} {top - 6}V{bottom}" stroke="#ddd"/>')
        parts.append(format_text(get_x(ratio), bottom + 16, "middle", f"{ratio}×"))
    for y, row in zip(range(top, bottom, step), rows):
        end, mark = get_x(row.ratio), get_x(row.target)
        peer = f'<tspan fill="#777"> · {escape(row.beside)}</tspan>'
        colour = "#e0903c" if row.missed else "#4c9a78"
        parts += [
            format_text(left - 10, y + 11, "end", escape(row.title) + peer),
            f'<path d="M{left} {y}H{end}v14H{left}z" fill="{colour}"/>',
            f'<path d="M{mark} {y - 2}v18" stroke="#000" stroke-width="2"/>',
            format_text(max(end, mark) + 6, y + 11, "start", row.ratio_text),
        ]
    return "\n".join(parts) + "\n</svg>\n"


def select_median(rows: list[Row]) -> Row:
    """For an even count, the worse of the two middle rows."""
    return sorted(rows, key=lambda row: (row.ratio, -row.karst))[(len(rows) - 1) // 2]


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit("usage: tools/publish_figures.py FIGURES.json...")
    runs: dict[tuple[str, str, str], list[Row]] = {}
    for path in sys.argv[1:]:
        run = json.loads(Path(path).read_text(encoding="utf-8"))
        for row in (Row(**fields) for fields in run["rows"]):
            runs.setdefault((row.benchmark, row.work, row.beside), []).append(row)
    rows = sorted(map(select_median, runs.values()), key=lambda row: row.benchmark)
    targets = [row for row in rows if row.beside and row.target > 1]

    sections = [
        f"Processor: {run['processor']}, {run['cores']} cores, {run['instruction_set']} kernels. "
        f"Compiler: {run['compiler']}. Seed: {run['seed']}.\n",
        "![Each ratio beside its target](pictures/performance.svg)\n",
        format_comparisons(targets),
        "### Worst cases, and other peers\n",
        format_comparisons([row for row in rows if row.beside and row.target <= 1]),
        "### With no peer\n",
        format_standalone([row for row in rows if not row.beside]),
    ]
    page = DOCS / "performance.md"
    before, rest = page.read_text(encoding="utf-8").split(BEGIN)
    after = rest.split(END)[1]
    page.write_text(before + "\n".join([BEGIN, *sections, END]) + after, encoding="utf-8")
    (DOCS / "pictures/performance.svg").write_text(draw_chart(targets), encoding="utf-8")


if __name__ == "__main__":
    main()
