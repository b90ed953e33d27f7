"""Prints Markdown tables row by row, and keeps count of the targets met and missed."""


def cell(figure) -> str:
    if isinstance(figure, float):
        return f"{figure:,.0f}" if abs(figure) >= 1000 else f"{figure:.4g}"
    return f"{figure:,}" if isinstance(figure, int) else "" if figure is None else str(figure)


class Report:
    def __init__(self) -> None:
        self.suite = ""
        self.met = 0
        self.missed: list[str] = []

    def heading(self, suite: str) -> None:
        self.suite = suite
        print(f"\n## {suite}", flush=True)

    def table(self, *columns: str) -> None:
        print()
        self.row(*columns)
        print("|---" * len(columns) + "|", flush=True)

    def row(self, *figures) -> None:
        print("| " + " | ".join(map(cell, figures)) + " |", flush=True)

    def check(self, what: str, met: bool, target: str) -> str:
        """Records a target, and returns the cell that says how it went."""
        if met:
            self.met += 1
        else:
            self.missed.append(f"{self.suite}, {what}: {target}")
        return f"{target}: {'met' if met else '**missed**'}"

    def speedup(self, what: str, ratio: float, least: float | None) -> tuple[str, str]:
        """Returns the two cells of a ratio and its target, if it has one."""
        return f"{ratio:,.1f}x", self.check(what, ratio >= least, f"{least:g}x") if least else ""

    def summary(self) -> None:
        print(f"\n{self.met} targets met, {len(self.missed)} missed.")
        for line in self.missed:
            print(f"- {line}")
