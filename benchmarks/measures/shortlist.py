"""How often the shortlist offers every gold tool, at the step of the gold route that needs it."""

from collections.abc import Iterator

from measures.figures import Figure, Setting
from toolproof import Selection, Suite, Task
from toolproof_agents.shortlist.choosing import Shortlist
from toolproof_agents.shortlist.recall import needed_calls
from toolproof_capabilities.episodes.episode import open_episode

TARGETS = {1: None, 2: 99, 3: 97, 4: 97}


def offers_the_route(suite: Suite, task: Task, size: int) -> bool:
    """Walk the gold route, with a shortlist that sees only what an agent would."""
    episode = open_episode(suite, task)
    shortlist = Shortlist(episode.tools, episode.messages, size)
    for call in needed_calls(suite, task):
        if all(tool.name != call.name for tool in shortlist.offer()):
            return False
        shortlist.learn(call.name, episode.call(call.name, call.arguments).record())
    return True


def measure(setting: Setting) -> Iterator[Figure]:
    suite, size = setting.suite, setting.top_k_tools
    for number, target in TARGETS.items():
        if tasks := suite.select(Selection(split="test", capabilities=[number], limit=setting.limit)):
            # By domain, because only so many gold files and indexes stay open.
            crowded = [task for task in sorted(tasks, key=lambda t: t.domain) if len(suite.toolbox(task).tools) > size]
            missed = sum(not offers_the_route(suite, task, size) for task in crowded)
            work = f"Every gold tool offered in capability {number} ({len(crowded):,} of {len(tasks):,} shortlisted)"
            yield Figure(work, 100 * (len(tasks) - missed) / len(tasks), target=target, unit="%", at_least=True)
