"""Chooses the exhibit's buttons: one main action, three tools, and their menus."""

from collections.abc import Mapping

from app.input.actions import Action
from app.kiosk.access import Access
from app.kiosk.aids import AIDS
from app.session.session import Session
from render.ui.kiosk.controls import Control, Offer
from render.ui.pills import Emphasis

MENUS = ("access", "languages", "more")
SPEAK = "speak "
"""Followed by a language's code, it is the command that chooses that language."""
FEWEST_FOR_GALLERY = 4
_ICONS = {"build": "edit", "back": "previous"}


def offer_for(
    session: Session, access: Access, languages: Mapping[str, str], menu: str, explains: bool
) -> Offer:
    """`languages` has each one's name for itself, by its code."""
    words, screens, scenes = session.words, session.screens, len(session.playlist.scenes)

    def control(command: str, is_on: object = False) -> Control:
        emphasis = Emphasis.CHOSEN if is_on else Emphasis.PLAIN
        return Control(command, _ICONS.get(command, command), words(f"kiosk.{command}"), emphasis)

    is_browsing = bool(screens[Action.GALLERY])
    main = control("back" if is_browsing else "next" if scenes > 1 else "reset")
    if not _has_own_action(session):
        main = main._replace(emphasis=Emphasis.PRIMARY)
    previous = Control("previous", "previous", "") if main.command == "next" else None
    about = control("about", explains)._replace(icon="close" if explains else "about")

    more = [control("scenes", is_browsing)] * (scenes >= FEWEST_FOR_GALLERY)
    more += [control("reset")] * (main.command != "reset")
    if session.rules.builder and session.can_build:
        more.append(control("build", screens[Action.BUILD]))
    if session.rules.allows(Action.LAB) and not screens[Action.CHALLENGE]:
        more.append(control("lab", session.view.lab.is_shown))

    tools = [control("access", menu == "access")]
    if len(languages) == 2:  # the other one needs no menu
        (other,) = (name for code, name in languages.items() if code != words.language)
        tools.append(Control("language", "language", other))
    elif len(languages) > 2:
        emphasis = Emphasis.CHOSEN if menu == "languages" else Emphasis.PLAIN
        tools.append(Control("languages", "language", words.name, emphasis))
    tools += [control("more", menu == "more")] * bool(more)

    items = more if menu == "more" else []
    if menu == "access":
        items = [control(aid, aid in access.on) for aid in AIDS]
    elif menu == "languages":
        items = [
            Control(
                SPEAK + code,
                "",
                name,
                Emphasis.CHOSEN if code == words.language else Emphasis.PLAIN,
            )
            for code, name in languages.items()
        ]
    return Offer(None if is_browsing else about, previous, main, tools, items)


def _has_own_action(session: Session) -> bool:
    """Whether the stage has something more important to press than the way onwards."""
    screens = session.screens
    is_tool = any(screens[each] for each in (Action.GALLERY, Action.BUILD, Action.CHALLENGE))
    return is_tool or "drive" in session.live.scene.instruments
