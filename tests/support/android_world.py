"""A stand-in for the parts of AndroidWorld that EcoAgent uses, with a demo phone as its emulator.

Names, parameters and behaviour follow github.com/google-research/android_world and android_env's protos.
"""

import io
import math
import re
import time
import traceback
import unicodedata
from dataclasses import dataclass
from types import SimpleNamespace as Fields

import numpy as np
from ecoagent.device.demo import shell
from ecoagent.device.demo.apps import APPS
from ecoagent.device.demo.display import Display
from PIL import Image

from .hand import Hand, bounds

ACTIVITIES = {"settings|system settings": "com.android.settings/.Settings"}
KEYS = {"navigate_back": "back", "navigate_home": "home", "keyboard_enter": "enter"}
FOCUS, CLEAR_FOCUS = 1, 2
FLAGS = "checkable checked clickable enabled focusable long_clickable password scrollable selected"


class AndroidEnvError(Exception):
    pass


@dataclass
class JSONAction:
    action_type: str | None = None
    index: int | None = None
    x: int | None = None
    y: int | None = None
    text: str | None = None


@dataclass
class AgentInteractionResult:
    done: bool
    data: dict


class EnvironmentInteractingAgent:
    def __init__(self, env, name="", transition_pause=1.0):
        self.env, self.name, self.transition_pause = env, name, transition_pause

    def set_max_steps(self, max_steps):
        self._max_steps = max_steps

    def reset(self, go_home=False):
        self.env.reset(go_home=go_home)


def window_of(root):
    """A flat list of nodes, layer by layer, that name their children by number."""
    found, depths = [root], {root: 0}
    for node in found:
        found.extend(node)
        depths |= dict.fromkeys(node, depths[node] + 1)
    nodes = [
        Fields(
            unique_id=number,
            child_ids=[found.index(child) for child in node],
            depth=depths[node],
            bounds_in_screen=Fields(**dict(zip(["left", "top", "right", "bottom"], bounds(node), strict=True))),
            text=node.get("text"),
            content_description=node.get("content-desc"),
            hint_text=node.get("hint"),
            view_id_resource_name=node.get("resource-id"),
            class_name=node.get("class"),
            package_name=node.get("package"),
            drawing_order=int(node.get("drawing-order")),
            is_visible_to_user=True,
            is_focused=False,  # the harness's service never sets it
            actions=[Fields(id=CLEAR_FOCUS if node.get("focused") == "true" else FOCUS)]
            * ("true" in (node.get("focusable"), node.get("focused"))),
            **{f"is_{flag}": node.get(flag.replace("_", "-")) == "true" for flag in FLAGS.split()},
        )
        for number, node in enumerate(found)
    ]
    return Fields(window_type=1, tree=Fields(nodes=nodes))


class Env:
    def __init__(self, demo):
        self.demo, self.hand = demo, Hand.on(demo)
        self.controller = Fields(env=self)
        self.interaction_cache = ""
        self.broken = self.closed = False

    def reset(self, go_home=False):
        if go_home:
            self.hand.press("home")
        self.interaction_cache = ""

    def get_state(self, wait_to_stabilize=False):
        if self.broken:
            raise RuntimeError("Could not get a11y tree.")
        pixels = np.asarray(Image.open(io.BytesIO(self.demo.screenshot())))
        return Fields(pixels=pixels, forest=Fields(windows=[*map(window_of, self.hand.windows())]))

    def execute_action(self, action):
        if action.action_type == "answer":
            self.interaction_cache = action.text
        elif action.action_type in KEYS:
            self.hand.press(KEYS[action.action_type])
        else:
            self.hand.call("click", action.x, action.y, {"click": 0, "long_press": 1000}[action.action_type])

    def hide_automation_ui(self):
        pass

    def close(self):
        self.closed = True


def issue_generic_request(args, env, timeout_sec=10):
    demo, output = env.env.demo, b""
    match args:
        case ["shell", "date", "+%F"]:
            output = b"2023-10-15\n"
        case ["shell", "getprop", name]:
            output = shell.run(demo, f"getprop {name}")
        case ["shell", "input", "swipe", *numbers]:
            env.env.hand.call("swipe", *map(int, numbers))
        case ["shell", "input", "keycombination", "KEYCODE_CTRL_LEFT", "KEYCODE_A"]:
            env.selected = True
        case ["shell", "input", "keyevent", "KEYCODE_DEL"]:
            demo.touch(Display.replace if vars(env).pop("selected", False) else Display.backspace)
        case ["shell", "monkey", *_]:
            shell.run(demo, " ".join(args[1:]))
        case _:
            raise AssertionError(f"the stand-in does not know {args}")
    return Fields(generic=Fields(output=output))


def type_text(text, env, timeout_sec=10):
    for number, line in enumerate(unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().split("\n")):
        if number:
            env.env.hand.press("enter")
        env.env.demo.touch(lambda display, line=line: display.edit(line))


def start_activity(activity, extra_args, env, timeout_sec=10):
    shell.run(env.env.demo, f"am start -n {activity}")


def get_adb_activity(app_name):
    return next((activity for names, activity in ACTIVITIES.items() if re.match(names, app_name.lower())), None)


def run_episode(goal, agent, max_n_steps):
    agent.reset(True)
    agent.set_max_steps(max_n_steps)
    steps = []
    for number in range(max_n_steps):
        result = agent.step(goal)
        steps.append(result.data | {"step_number": number})
        if result.done:
            break
    return Fields(done=result.done, step_data={key: [step[key] for step in steps] for key in steps[0]})


class Suite(dict):
    pass


def create_suite(task_registry, n_task_combinations=1, seed=None, tasks=None):
    for name in set(tasks or ()) - set(task_registry):
        raise ValueError(f"Task {name} not found in the task registry.")
    return Suite({name: [task] for name, task in task_registry.items() if tasks is None or name in tasks})


def run(suite, agent, checkpointer):
    """A task scores only if the agent has said within the budget that it is done."""
    for name, [task] in suite.items():
        began = time.time()
        try:
            result = run_episode(task.goal, agent, int(10 * task.complexity))
            episode = {
                "episode_data": result.step_data,
                "is_successful": float(task.is_successful(agent.env) and result.done),
                "episode_length": len(result.step_data["step_number"]),
                "exception_info": None,
            }
        except Exception:
            episode = dict.fromkeys(["episode_data", "is_successful", "episode_length"], math.nan)
            episode["exception_info"] = traceback.format_exc()
        checkpointer.save_episodes([episode | {"run_time": time.time() - began}], name)


class IncrementalCheckpointer:
    def __init__(self, directory):
        self._episodes = {}

    def save_episodes(self, task_episodes, task_name):
        self._episodes[task_name] = task_episodes

    def load(self, fields=None):
        return [episode for episodes in self._episodes.values() for episode in episodes]


def modules(env, tasks):
    """For `sys.modules`. `tasks` maps names to objects with `goal`, `complexity` and `is_successful(env)`."""

    class TaskRegistry:
        ANDROID_WORLD_FAMILY = "android_world"

        def get_registry(self, family):
            return {"android_world": tasks}[family]

    def load_and_setup_env(console_port=5554, emulator_setup=False, freeze_datetime=True, adb_path="adb"):
        return env

    adb_utils = Fields(
        issue_generic_request=issue_generic_request,
        type_text=type_text,
        start_activity=start_activity,
        get_adb_activity=get_adb_activity,
        extract_package_name=lambda activity: activity.split("/")[0],
        get_all_package_names=lambda env: [app.package for app in APPS],
    )
    return {
        "android_env.components.errors": Fields(AndroidEnvError=AndroidEnvError),
        "android_world": Fields(
            checkpointer=Fields(IncrementalCheckpointer=IncrementalCheckpointer),
            registry=Fields(TaskRegistry=TaskRegistry),
            suite_utils=Fields(create_suite=create_suite, run=run),
        ),
        "android_world.agents.base_agent": Fields(
            AgentInteractionResult=AgentInteractionResult, EnvironmentInteractingAgent=EnvironmentInteractingAgent
        ),
        "android_world.env": Fields(adb_utils=adb_utils, env_launcher=Fields(load_and_setup_env=load_and_setup_env)),
        "android_world.env.json_action": Fields(JSONAction=JSONAction),
    }
