"""Counts and tables for the terminal."""


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 robot" or "1,000 robots"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def aligned(rows: list[list[str]], names: int = 0) -> list[str]:
    """Lines with the first `names` columns aligned left, and the others right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(cell.ljust(widths[k]) if k < names else cell.rjust(widths[k]) for k, cell in enumerate(row))
        for row in rows
    ]
