"""`pendularium usage`: how much an exhibit has been used. It loads no physics."""

import argparse
from datetime import date
from pathlib import Path

from app.kiosk.supervision.log import default_log
from app.kiosk.usage.archive import Archive, Counts, folder_for
from app.kiosk.usage.report import Report, table_of, text_of
from app.system.errors import UserError
from app.system.files import replacing
from app.system.terminal import say
from app.system.write_errors import unknown_kind


def usage(options: argparse.Namespace) -> None:
    output: Path | None = options.output
    start, end = options.start or date.min, options.end or date.max
    if output and output.suffix.lower() not in (".csv", ".png", ".svg"):
        raise unknown_kind(output, ".csv, .png or .svg")
    if start > end:
        raise UserError(f"--from {start} is after --to {end}; swap them")
    report = Report(_counts(_archive(options.log), start, end))
    if output:
        with replacing(output) as draft:
            draft.write_bytes(_file_of(report, output.suffix.lower()))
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


def _counts(archive: Archive, start: date, end: date) -> Counts:
    counts, months = Counts(), archive.months()
    for month in months:
        if str(start)[:7] <= month <= str(end)[:7]:
            found, problem = archive.read(month)
            say(problem)
            for day in [day for day in found.days if not start <= day <= end]:
                del found.days[day]
            if found.days:
                counts.add(found)
    if counts.days:
        return counts
    if days := [day for month in months for day in archive.read(month)[0].days]:
        raise UserError(
            f"{archive.folder}: nothing was counted on those days; choose --from and --to "
            f"between {min(days)} and {max(days)}"
        )
    raise UserError(f"{archive.folder}: none of the counts here can be read")


def _file_of(report: Report, ending: str) -> bytes:
    if ending == ".csv":
        from app.system.tables import csv_of

        return csv_of(*table_of(report))
    from app.kiosk.usage.chart import page_of
    from render.paper.attendance import picture_of

    return picture_of(page_of(report), "png" if ending == ".png" else "svg")
