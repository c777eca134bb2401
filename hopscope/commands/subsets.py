"""`hopscope subsets`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hopscope.commands.terminal import pairs, progress_bar, put, say, show, writing
from hopscope.engine.errors import InputError
from hopscope.engine.runtime.outputs import save

if TYPE_CHECKING:
    from hopscope.engine.subsets import Exploration, Records

app = typer.Typer(help="Slice a table and find subsets that behave alike.", no_args_is_help=True)

File = Annotated[
    Path,
    typer.Argument(help="A table with a header: CSV, TSV, Excel, Parquet, SPSS or Stata, plain or zipped."),
]
By = Annotated[
    list[str] | None, typer.Option(help="An attribute to slice by, such as Date:hour. Repeatable.")
]
Where = Annotated[
    list[str] | None,
    typer.Option(
        metavar="ATTRIBUTE=A,B", help="Keep only these subsets: Date:weekday=Saturday,Sunday. Repeatable."
    ),
]
Features = Annotated[
    list[str] | None,
    typer.Option(
        "--feature", help="An attribute, records, or 'mean(Delay) by Date:hour'. Default: every attribute."
    ),
]
Roles = Annotated[
    list[str] | None,
    typer.Option(
        "--role",
        metavar="COLUMN=ROLE",
        help="category, number, date, latitude, longitude, 'left out', or a number of bins. Repeatable.",
    ),
]
Regions = Annotated[
    Path | None, typer.Option(help="GeoJSON polygons, matched to a column or to coordinates.")
]
DayFirst = Annotated[bool | None, typer.Option("--day-first/--month-first", help="For dates that fit both.")]
Out = Annotated[Path | None, typer.Option(help="Write a CSV file instead of printing.")]


@app.command()
@writing
def describe(
    file: File,
    where: Where = None,
    role: Roles = None,
    regions: Regions = None,
    day_first: DayFirst = None,
    out: Out = None,
) -> None:
    """List the attributes, with their uniformity and outliers."""
    put(_open(file, where, role, regions, day_first).summary(), out)


@app.command()
@writing
def count(
    file: File,
    by: Annotated[str, typer.Option(help="The attribute to slice by, such as Date:weekday.")],
    feature: Annotated[
        str, typer.Option(help="An attribute, or an aggregate such as 'mean(Delay)'.")
    ] = "records",
    where: Where = None,
    role: Roles = None,
    regions: Regions = None,
    day_first: DayFirst = None,
    out: Out = None,
) -> None:
    """Count each subset's records exactly, in all or for each bin of a feature."""
    counts = _open(file, where, role, regions, day_first).slice(by).feature(feature)
    put(counts.rename_axis(columns=None).reset_index(allow_duplicates=True), out)


@app.command()
@writing
def project(
    file: File,
    by: By = None,
    tree: Annotated[
        Path | None, typer.Option(help="A tree saved from the page, with its own settings.")
    ] = None,
    feature: Features = None,
    any_feature: Annotated[
        bool, typer.Option("--any-feature", help="Alike on one feature is enough.")
    ] = False,
    clustering: Annotated[str, typer.Option(help="k-means, hierarchical, density or none.")] = "k-means",
    clusters: Annotated[
        int | None, typer.Option(min=2, help="How many; for density, their least size.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1)] = 0,
    where: Where = None,
    role: Roles = None,
    regions: Regions = None,
    day_first: DayFirst = None,
    out: Annotated[
        Path | None, typer.Option(help="Write a .csv file, or an .html chart that opens offline.")
    ] = None,
) -> None:
    """Place subsets so that those that behave alike are close, and cluster them."""
    has_settings = where or role or feature or any_feature or clusters or seed or clustering != "k-means"
    if bool(by) == bool(tree) or (tree and has_settings):
        raise InputError(
            "Give either --by, or --tree, which brings its own records, features, clusters and seed."
        )
    from hopscope.engine import subsets

    saved = subsets.Exploration.load(tree) if tree else None
    chosen = _open(file, where, role, regions, day_first, saved)
    with progress_bar() as progress:
        if saved:
            projection = saved.project(chosen.table, progress)
            clustering, clusters = saved.settings.clustering, saved.settings.cluster_size
        else:
            projection = subsets.project(
                [chosen.slice(name) for name in by or []],
                mode="any-feature" if any_feature else "network",
                features=feature,
                seed=seed,
                progress=progress,
            )
    if projection.could_be_chance:
        say("Note: These subsets differ no more than chance would make them, so the clusters may be noise.")
    labels = None if clustering == "none" else projection.clusters(clustering, clusters)
    if out and out.suffix.lower() in (".html", ".htm"):
        from hopscope.engine.subsets.figures.scatter import projection_figure

        table = projection.slicings[0].table
        highlight = saved.settings.highlight_in(table) if saved and isinstance(table, subsets.Table) else None
        figure = projection_figure(projection, clusters=labels, highlight=highlight, height=700)
        save(out, figure.to_html(config={"displaylogo": False}, div_id="projection").encode())
    else:
        put(projection.points if labels is None else projection.points.assign(cluster=labels + 1), out)


@app.command()
@writing
def unusual(
    file: File,
    by: By = None,
    min_size: Annotated[int, typer.Option(min=1, help="The fewest records that a subset needs.")] = 100,
    top: Annotated[int, typer.Option(min=1, help="How many to list.")] = 20,
    feature: Features = None,
    where: Where = None,
    role: Roles = None,
    regions: Regions = None,
    day_first: DayFirst = None,
    out: Out = None,
) -> None:
    """Rank the subsets that stand out from their like. With no --by, every attribute is searched."""
    from hopscope.engine import subsets

    chosen = _open(file, where, role, regions, day_first)
    slicings = [chosen.slice(name) for name in by or chosen.varying]
    found = subsets.unusual(slicings, min_size=min_size, features=feature).head(top)
    if found.empty:
        say(f"Note: Only subsets of {min_size:,} records or more are judged. See --min-size.")
    elif not found["score"].all():
        say("Note: A subset with a score of 0 lies no further off than its like usually do.")
    put(found, out)


@app.command()
@writing
def records(
    file: File,
    out: Annotated[Path, typer.Option(help="The CSV file to write.")],
    where: Where = None,
    role: Roles = None,
    regions: Regions = None,
    day_first: DayFirst = None,
) -> None:
    """Write the records of some subsets, with all their columns."""
    chosen = _open(file, where, role, regions, day_first)
    with progress_bar() as progress:
        save(out, chosen.csv(progress))
    show(f"Wrote {len(chosen):,} records to {out}.")


def _open(
    file: Path,
    where: list[str] | None,
    roles: list[str] | None,
    regions: Path | None,
    day_first: bool | None,
    saved: "Exploration | None" = None,
) -> "Records":
    from hopscope.engine import subsets
    from hopscope.engine.tables.dates import AmbiguousDates

    if saved and saved.regions and not regions:
        raise InputError(
            f"This tree was made with the regions in {saved.regions}. Add --regions and that file."
        )
    changes: dict[str, dict[str, Any]] = {}
    for column, role in pairs(roles, "--role Zip=category"):
        changes.setdefault(column, {}).update({"bins": int(role)} if role.isdecimal() else {"kind": role})
    named_by = saved.settings.region_column if saved and regions else None
    try:
        with progress_bar() as progress:
            table = subsets.read(
                file,
                roles=changes,
                regions=regions,
                region_column=named_by,
                day_first=day_first,
                progress=progress,
            )
    except AmbiguousDates as error:
        if saved and saved.day_first is not None and day_first is None:
            return _open(file, where, roles, regions, saved.day_first, saved)
        raise InputError(f"{error} Add --day-first or --month-first.") from error
    say(*(f"Note: {note}" for note in table.notes))
    chosen: Records = table
    for attribute, labels in pairs(where, "--where Date:weekday=Monday"):
        slicing = chosen.slice(attribute)
        chosen = slicing.select([labels] if labels in slicing.labels else map(str.strip, labels.split(",")))
    return chosen
