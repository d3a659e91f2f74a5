"""What the planner is told of the apps that a task needs: their maps, and their strings that are nearest to it."""

from ..maps import AppMap
from ..maps.excerpt import excerpt, names_in
from ..step.context import Context

MAX_APPS = 3
MAP_BYTES, STRINGS_BYTES = 1500, 360  # for all the apps together
NEAR = 0.3  # the least nearness of a string that is worth sending
MEANT = 0.5  # and of a map's best string, for a task that names no app


def briefing(context: Context, screen_text: str) -> list[str]:
    """Only of apps that the task names, the one in front, or else one mapped app that fits the task."""
    privacy, screen, maps = context.privacy, context.tracker.screen, context.mapper.maps
    assert context.state.started
    named = [app.package for app in privacy.apps_in(context.state.started.cloud_task)]
    opened = context.state.finished and not screen.is_launcher
    visited = {page.package for page in context.state.pages} if opened else set()
    packages = [screen.package] * bool(opened or (not named and not screen.is_launcher))
    packages = [*dict.fromkeys([*packages, *(one for one in named if one not in visited)])][:MAX_APPS]
    if not packages and maps and (meant := _meant(context, maps.list())):
        packages = [meant]

    lines = []
    for package in packages:
        told = screen_text
        if maps and (app_map := maps.get(package)):
            known = context.mapper.page_of(screen) if package == screen.package else None
            app_map, here = known or (app_map, None)
            near = privacy.nearest(names_in(app_map))
            if pages := excerpt(app_map, near, here, privacy.handles.of, MAP_BYTES // len(packages)):
                lines.append(f"Map of {package}:\n{pages}")
                told += pages
        if strings := privacy.strings_of(package):
            shown = [element.label for element in screen.elements if package == screen.package]
            near = privacy.nearest(phrase for phrase in strings.phrases(shown) if set("<>|").isdisjoint(phrase))
            words = _within(
                [one for one in near if near[one] >= NEAR and one not in told], STRINGS_BYTES // len(packages)
            )
            lines += [f"Some strings of {package}: {' | '.join(words)}"] * bool(words)
    return [*map(privacy.vault.publish, lines)]


def _meant(context: Context, maps: list[AppMap]) -> str | None:
    near = context.privacy.nearest(name for app_map in maps for name in names_in(app_map))
    scores = {one.package: sorted((near.get(name, 0) for name in names_in(one)), reverse=True)[:3] for one in maps}
    best = max(scores, key=lambda package: sum(scores[package]), default=None)
    return best if best and max(scores[best], default=0) >= MEANT else None


def _within(phrases: list[str], room: int) -> list[str]:
    chosen = []
    for phrase in phrases:
        if (room := room - len(phrase.encode()) - len(" | ")) < 0:
            break
        chosen.append(phrase)
    return chosen
