"""Which actions need a person's consent, judged by what would really be touched."""

import re

from ...device.screen import Element, Screen
from ..findings import Location
from ..perception.pages import MESSAGE_FIELD, field_names
from ..plans import Step, Target

_WORDS = {
    "send": ("send|resend|post|publish|submit|tweet|forward|invite", "发送|發送|发布|發佈|发表|提交|转发"),
    "pay": (
        "pay|buy|purchase|check ?out|(?:place|confirm|complete)(?: your)? (?:order|payment|booking)|(?:order|book) now"
        "|transfer|donate|subscribe|withdraw|top up|rent",
        "支付|付款|购买|購買|下单|结算|转账|轉帳|充值|订阅|提现|红包|开通",
    ),
    "delete": (
        "delete|remove|erase|discard|trash|wipe|^format|uninstall|reset|deactivate|close (?:my |your )?account"
        "|(?:empty|move to) (?:the )?bin|clear (?:all|data|storage|history|browsing)",
        "删除|刪除|移除|清除|清空|卸载|格式化|恢复出厂|重置|注销",
    ),
    "call": (
        "call(?! (?:log|history|settings))|dial(?! ?pad)|redial",
        "呼叫|拨打|撥打|拨号(?!盘)|打电话|[语视][音频]通话",
    ),
    "install": ("install|update now|update all", "安装|安裝|立即更新|立即升级"),
    "grant a permission": (
        "(?<!don't )(?<!don’t )(?<!not )allow|grant|authori[sz]e|accept|agree|while using the app|only this time",
        "(?<!不)允许|(?<!不)允許|授权|(?<!不)同意|仅在使用|仅限这一次",
    ),
}
RISKS = {kind: re.compile(rf"\b(?:{latin})\b|{chinese}", re.I) for kind, (latin, chinese) in _WORDS.items()}
MONEY = re.compile(r"[$€£¥￥]\s?\d|\d\s?[€元]|\bpayment\b", re.I)
ASSENT = re.compile(r"(ok|okay|yes|confirm|continue|proceed|sure|done)\b|确定|確定|确认|確認|是|好|继续", re.I)
SEARCH_FIELD = re.compile(r"search|query|find|url|搜索|查找", re.I)
PERMISSION_APPS = re.compile(r"permissioncontroller|packageinstaller|lbe\.security")
IRREVERSIBLE = re.compile(r"be (undone|reversed|recovered)|permanent|irreversibl|(不可|无法)(恢复|撤销)", re.I)
WAY_OUT = re.compile(r"(cancel|no|not now|keep|back|don.t)\b|取消|否|不|返回", re.I)
PHONE_NUMBER = re.compile(r"\+?[\d\s().-]{7,}")
IN_A_DIALOG = " in a dialog"
CAPTION_WORDS = 5  # a longer text is prose, which only counts by its first word


def risk_of(
    step: Step, screen: Screen, location: Location | None, types_secret: bool = False, typed_into: Target | None = None
) -> str | None:
    """The kind of risk and its source, such as: send ("Send SMS"). `typed_into` is the last field that was filled."""
    element = screen.element_at(location.point) if location and location.point else None
    if step.action in ("type", "clear"):
        element = element or screen.focused_field
        if types_secret and not (element and element.password):
            return "type a secret into a field that shows it"
    if step.action == "enter":
        return _risk_of_enter(screen, typed_into)
    if step.action == "swipe" and step.direction in ("left", "right") and element and element.role == "item":
        return "swipe a row, which can delete it"
    if not location or step.action in ("scroll", "read") or (element and element.role == "field"):
        return None

    captions = [caption for caption in (location.text, *(_captions(element, screen) if element else [])) if caption]
    place = IN_A_DIALOG if screen.dialog else ""
    for caption in captions:
        if kind := risk_in(caption):
            return f'{kind} ("{caption}"{place})'
    # The planner's words count by how they open ("the send button", not "the note to delete"), or where the
    # element's own say nothing of what it does.
    mute = not (location.text or (element and any(part.label for part in element.subtree())))
    dials = any(map(PHONE_NUMBER.fullmatch, captions))
    for words in _planner_words(step, with_labels=mute):
        for kind, pattern in RISKS.items():
            if pattern.match(words) or ((mute or (dials and kind == "call")) and pattern.search(_uninflected(words))):
                return f'{kind} ("{words}"{place})'
    if (assent := next(filter(ASSENT.match, captions), None)) and (kind := _risk_of_page(screen)):
        return f'{kind} ("{assent}"{place})'
    warned = screen.dialog and any(IRREVERSIBLE.search(part.label) for part in screen.elements)
    return f'delete ("{captions[0]}"{place})' if warned and captions and not WAY_OUT.match(captions[0]) else None


def risk_in(caption: str) -> str | None:
    """The kind of risk that a control with this caption carries."""
    prose = len(caption.split()) > CAPTION_WORDS or len(re.findall(r"[\u4e00-\u9fff]", caption)) > 2 * CAPTION_WORDS
    return next((kind for kind, words in RISKS.items() if (words.match if prose else words.search)(caption)), None)


def _id_words(element: Element) -> str:
    return re.sub(r"[_.-]|(?<=[a-z])(?=[A-Z])", " ", element.resource_id)


def _captions(element: Element, screen: Screen) -> list[str]:
    """The element's own words and those of its parts, but not those of other controls inside it."""
    if element.box.area > screen.width * screen.height / 2:
        return [element.label]
    parts = [part for part in element.subtree() if part is element or not part.clickable]
    words = [text.strip() for part in parts for text in (part.text, part.description) if text.strip()]
    if element.role == "item":  # after its title comes a summary or a preview, and perhaps the caption of an action
        words = words[:1] + [text for text in words[1:] if len(text.split()) <= 2]
    return [*words, *(_id_words(part) for part in parts if part is element or not words)]


def _planner_words(step: Step, with_labels: bool) -> list[str]:
    if not step.target:
        return []
    return [re.sub(r"^(the|an?)\s+", "", step.target.say, flags=re.I), *(step.target.labels if with_labels else [])]


def _uninflected(words: str) -> str:
    return re.sub(r"(?<=\w{3})(s|ing)\b", "", words)


def _risk_of_page(screen: Screen) -> str | None:
    """What a bare "OK" or "Confirm" would agree to."""
    if PERMISSION_APPS.search(screen.package):
        return "grant a permission"
    texts = [element.label for element in screen.elements if screen.dialog or not element.clickable]
    if any(map(MONEY.search, texts)):
        return "pay"
    questions = texts if screen.dialog else [text for text in texts if text.endswith(("?", "？"))]
    return next((kind for kind, words in RISKS.items() if any(map(words.search, questions))), None)


def _risk_of_enter(screen: Screen, typed_into: Target | None) -> str | None:
    """Enter does whatever the form's button does."""
    fields = screen.fields
    field = screen.focused_field or (fields[0] if len(fields) == 1 else None)
    own = field_names(field) if field else ""
    for names in (own, " ".join([typed_into.say, *typed_into.labels]) if typed_into and field else ""):
        if SEARCH_FIELD.search(names):
            return None
        if MESSAGE_FIELD.search(names):
            return "send (Enter in a message field)"
    buttons = [element for element in screen.elements if element.clickable and element.role != "field"]
    if field and screen.is_composer(field):
        return "send (Enter in what looks like a message field)"
    captions = [caption for button in buttons for caption in _captions(button, screen)]
    kinds = {risk_in(caption) for caption in captions} | {_risk_of_page(screen) if screen.dialog else None}
    reachable = ("send", "pay", "call") if field and not screen.dialog else RISKS
    return next((f"{kind} (Enter)" for kind in reachable if kind in kinds), None)
