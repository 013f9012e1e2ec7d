"""The worked step as HTML."""

from gdcore.display import count
from gdcore.formulas import Line, loss_line, row_lines, stages, update_lines, update_rule, weights_line
from gdcore.markup import to_html, to_text
from gdcore.step import Step
from gdcore.worked import Column, columns
from gdui.browser import scrolling, text
from gdui.palette import weight_colours


def formula(source: str) -> str:
    """A narrow screen breaks a list of formulas between them before it breaks inside one."""
    parts = ";</span> <span>".join(map(to_html, source.split("; ")))
    return f'<span class="gd-formula"><span>{parts}</span></span>'


def formula_lines(step: Step, lines: list[Line]) -> str:
    colours = weight_colours(step.problem)
    return "".join(
        f"<li>{formula(line.formula)}</li>"
        if line.weight is None
        else f'<li style="--own: {colours[line.weight]}">{formula(line.formula)}</li>'
        for line in lines
    )


def section(title: str, lines: str) -> str:
    return f'<section><div class="gd-kicker">{title}</div><ul>{lines}</ul></section>'


def _width(worked: list[Column], digits: int) -> float:
    """About how many ems the table needs."""
    return 3 + sum(
        1.1
        + 0.5
        * max(
            min(len(column.name), 9),
            len(to_text(column.symbol)),
            digits + 1 if column.stage else 0,
            *map(len, column.cells(digits)),
        )
        for column in worked
    )


def _table(step: Step, worked: list[Column], shown: range, stage: int, row: int | None, digits: int) -> str:
    """Cells of later stages are blank. Stage 0 shows all."""
    colours = weight_colours(step.problem)

    def cell(value: str, due: int) -> str:
        if stage and due > stage:
            return f'<td class="gd-later">{value}</td>'
        return f'<td class="gd-new">{value}</td>' if stage and due == stage and value else f"<td>{value}</td>"

    def head(column: Column) -> str:
        own = "" if column.weight is None else f' style="--own: {colours[column.weight]}"'
        return (
            f'<th scope="col"{own}><div>{text(column.name).replace("_", "_<wbr>")}</div>{formula(column.symbol)}</th>'
        )

    cells = [[cell(value, column.stage) for value in column.cells(digits)] for column in worked]
    body = "".join(
        f'<tr data-pick="{place}"{" class=gd-chosen" * (place == row)}><th scope="row">'
        f'<button aria-label="Row {step.rows[place] + 1}" aria-pressed="{str(place == row).lower()}">'
        f"{step.rows[place] + 1}</button></th>{''.join(values)}</tr>"
        for place, *values in zip(shown, *cells, strict=True)
    )
    sums = "".join(cell(column.total_text(digits), column.total_stage) for column in worked)
    return scrolling(
        f'<table class="gd-table"><thead><tr><th scope="col">row</th>{"".join(map(head, worked))}</tr></thead>'
        f'<tbody>{body}</tbody><tfoot><tr><th scope="row">sum</th>{sums}</tr></tfoot></table>',
        f"Worked table for step {step.index}",
    )


def worked_step(step: Step, shown: range, stage: int, row: int | None, digits: int) -> str:
    def due(lines: list[Line]) -> str:
        return formula_lines(step, [line for line in lines if not stage or line.stage <= stage])

    top = f"<b>From step {step.index} to step {step.index + 1}</b>{formula(weights_line(step, digits))}"
    parts = [f'<div class="gd-headline">{top}</div>']
    for now in (each for each in stages(step) if each.number == stage):
        parts.append(
            f'<div class="gd-stage"><b>{now.number}. {now.title}</b>{formula(now.formula)}<span>{now.why}</span></div>'
        )
    worked = columns(step, slice(shown.start, shown.stop))
    parts.append(_table(step, worked, shown, stage, row, digits))

    notes = []
    if step.run.batches.partial:
        notes.append(f"This step uses {len(step.y):,} of the table's {count(len(step.problem.y), 'row')}.")
    if len(shown) < len(step.y):
        notes.append(f"Showing {len(shown)} of {len(step.y):,} rows; the sums cover all of them.")
    if row is None:
        notes.append("Choose a row to see its arithmetic.")
    parts.append(f'<div class="gd-note"><p>{" ".join(notes)}</p></div><div class="gd-workings">')

    if updates := due([*update_lines(step, digits), loss_line(step, digits)]):
        title = f"The update {formula('; '.join(update_rule(step)))}" if stage in (0, 8) else "The fit"
        parts.append(section(title, updates))
    if row is not None:
        parts.append(section(f"Row {step.rows[row] + 1}", due(row_lines(step, row, digits))))
    # Presenter mode sizes the type from these, so that all of it fits one screen.
    lines = step.problem.size * (2 if step.settings.momentum else 1) + (1 if row is None else 3)
    height = 1.8 * len(shown) + 1.85 * lines + (14.5 if stage else 12)
    size = f"--wide: {_width(worked, digits):.0f}; --tall: {height:.0f}"
    return f'<div class="gd-worked" style="{size}">{"".join(parts)}</div></div>'
