"""What goes on the page that a curator puts in a report."""

from datetime import date

from app.kiosk.usage.report import Report, counted, duration
from render.paper.attendance import Attendance, Bar, Ranking
from render.paper.logo import Logo


def page_of(report: Report, logo: Logo | None = None) -> Attendance:
    total, faults = report.total, sum(report.by_name("faults").values())
    visits = max(total["visits"], 1)

    def share(label: str, count: int) -> Bar:
        percent = round(100 * count / visits)
        return Bar(label, count, f"{percent}%" if percent else "<1%")

    scenes = [
        Bar(report.title(name), total[f"seconds/{name}"], duration(total[f"seconds/{name}"]))
        for name in report.scenes()
    ]
    challenges = [
        Bar(report.title(name), tries, f"{(wins := total[f'wins/{name}']):,} of {tries:,}", wins)
        for name, tries in report.by_name("tries").items()
    ]
    languages = [share(*each) for each in report.languages()]
    modes = [share(*each) for each in report.modes()]
    first, last = report.ends
    a_day = report.visits_a_day
    return Attendance(
        "How the exhibit was used",
        _day(first) if first == last else f"{_day(first)} to {_day(last)}",
        [
            (f"{total['visits']:,}", "visit" if total["visits"] == 1 else "visits"),
            (f"{a_day:,.0f}" if a_day >= 10 else f"{round(a_day, 1):g}", "a day when switched on"),
            (duration(report.average_visit), "for an average visit"),
            (report.uptime, f"uptime, with {counted(faults, 'fault')}"),
        ],
        {day: report.on(day)["visits"] if report.on(day) else None for day in report.days},
        report.counts.hours,
        Ranking("Scenes", "time spent", scenes),
        Ranking("Challenges", "tries that were won", challenges),
        Ranking("Languages", "share of visits", languages, visits),
        Ranking("Access modes", "share of visits", modes, visits),
        [
            "A visit runs from the first input to the last before the exhibit resets. "
            "A group, or a queue, is one visit.",
            *filter(None, [report.gallery, report.strays]),
        ],
        report.museum,
        logo,
    )


def _day(day: date) -> str:
    return f"{day.day} {day:%B} {day.year}"
