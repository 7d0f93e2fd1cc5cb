"""`pendularium usage`: how much an exhibit has been used. Only reading one loads the physics."""

import argparse
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from app.kiosk.supervision.log import default_log
from app.kiosk.usage.archive import LONGEST_NAME, Archive, Counts, folder_for
from app.kiosk.usage.report import MOST_DAYS, Report, table_of, text_of
from app.system.errors import UserError
from app.system.files import replacing
from app.system.terminal import say
from app.system.write_errors import unknown_kind

if TYPE_CHECKING:
    from render.paper.logo import Logo


def usage(options: argparse.Namespace) -> None:
    output: Path | None = options.output
    start, end = options.start or date.min, options.end or date.max
    if output and output.suffix.lower() not in (".csv", ".png", ".svg"):
        raise unknown_kind(output, ".csv, .png or .svg")
    if start > end:
        raise UserError(f"--from {start} is after --to {end}; swap them")
    report, logo = _report(_archive(options.log), options.start, options.end), None
    if options.exhibit:
        report, logo = _as_the_exhibits(report, options.exhibit)
    if output:
        with replacing(output) as draft:
            draft.write_bytes(_file_of(report, logo, output.suffix.lower()))
    else:
        print(text_of(report))


def _archive(log: Path | None) -> Archive:
    """The folder of counts may be named in place of its log."""
    for folder in filter(None, (folder_for(log), log)):
        if (archive := Archive(folder)).months():
            return archive
    if (log := log or default_log()).is_file():
        raise UserError(
            f"{log}: no counts have been kept beside this log, in {folder_for(log)}\n"
            "they begin once `kiosk` plays with this log; if you copied the log from another "
            "computer, copy that folder too"
        )
    found = "this is a folder" if log.is_dir() else "there is no such log"
    raise UserError(
        f"{log}: {found}, so there are no counts; run `kiosk` first, or name the file that "
        "it was given with --log"
    )


def _report(archive: Archive, start: date | None, end: date | None) -> Report:
    report = Report(_counts(archive, start or date.min, end or date.max), start, end)
    if not report.counts.days:
        days = [day for month in archive.months() for day in archive.read(month)[0].days]
        if not days:
            raise UserError(f"{archive.folder}: none of the counts here can be read")
        problem = (
            f"{archive.folder}: nothing was counted on those days; for counts, choose --from and "
            f"--to between {min(days)} and {max(days)}"
        )
        if not (start and end and (end - start).days < MOST_DAYS):
            raise UserError(problem)
        say(problem)
    first, last = report.ends
    if (start or end) and (last - first).days >= MOST_DAYS:
        report = Report(report.counts)
        say(f"{first} to {last} is over {MOST_DAYS:,} days, so the report covers {report.period}")
    return report


def _as_the_exhibits(report: Report, path: Path) -> tuple[Report, "Logo | None"]:
    """With its name and titles, in its first language."""
    from app.kiosk.exhibit import load_exhibit
    from assets.catalogue import DEFAULT_LANGUAGE
    from render.paper.logo import Logo

    exhibit = load_exhibit(path)
    for problem in exhibit.problems:
        say(f"skipping a file: {problem}")
    languages, withheld = exhibit.adopt()
    say("\n".join(withheld))
    pick = exhibit.words(languages[0]).pick
    # A scene that has left the exhibit has only the title that was kept with its counts.
    titles = {name: pick({DEFAULT_LANGUAGE: kept}) for name, kept in report.counts.titles.items()}
    titles |= {scene.name[:LONGEST_NAME]: pick(scene.title) for scene in exhibit.scenes}
    brand, counts = exhibit.brand, replace(report.counts, titles=titles)
    logo = Logo(brand.logo, exhibit.plain_theme.ground) if brand.logo else None
    return replace(report, counts=counts, museum=pick(brand.name)), logo


def _counts(archive: Archive, start: date, end: date) -> Counts:
    counts = Counts()
    for month in archive.months():
        if str(start)[:7] <= month <= str(end)[:7]:
            found, problem = archive.read(month)
            say(problem)
            for day in [day for day in found.days if not start <= day <= end]:
                del found.days[day]
            if found.days:
                counts.add(found)
    return counts


def _file_of(report: Report, logo: "Logo | None", ending: str) -> bytes:
    if ending == ".csv":
        from app.system.tables import csv_of

        return csv_of(*table_of(report))
    from app.kiosk.usage.chart import page_of
    from render.paper.attendance import picture_of

    return picture_of(page_of(report, logo), "png" if ending == ".png" else "svg")
