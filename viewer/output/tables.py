"""Tables for the terminal."""


def aligned(rows: list[list[str]], names: int = 0) -> list[str]:
    """Lines with the first `names` columns aligned left, and the others right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(cell.ljust(widths[k]) if k < names else cell.rjust(widths[k]) for k, cell in enumerate(row))
        for row in rows
    ]
