"""Which actions need a person's consent, judged by what would really be touched."""

import re

from ..device.screen import Element, Screen
from .findings import Location
from .plan import Step

_WORDS = {
    "send": ("send|resend|post|publish|submit|tweet|forward|invite", "发送|發送|发布|發佈|发表|提交|转发"),
    "pay": (
        "pay|buy|purchase|check ?out|(?:place|confirm|complete)(?: your)? (?:order|payment|booking)|(?:order|book) now"
        "|transfer|donate|subscribe|withdraw|top up|rent",
        "支付|付款|购买|購買|下单|结算|转账|轉帳|充值|订阅|提现|红包|开通",
    ),
    "delete": (
        "delete|remove|erase|discard|trash|wipe|format|uninstall|reset"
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
MESSAGE_FIELD = re.compile(r"messag|reply|comment|chat|compose|sms|消息|信息|短信|评论|回复", re.I)
SEARCH_FIELD = re.compile(r"search|query|find|url|搜索|查找", re.I)
PERMISSION_APPS = re.compile(r"permissioncontroller|packageinstaller|lbe\.security")
CAPTION_WORDS = 5  # a longer text is prose, which only counts by its first word


def risk_of(step: Step, screen: Screen, location: Location | None, types_secret: bool = False) -> str | None:
    """Such as: send ("Send SMS"). The same element gives the same text, so that a repeat can be told."""
    element = screen.element_at(location.point) if location and location.point else None
    if step.action in ("type", "clear"):
        element = element or screen.focused_field
        if types_secret and not (element and element.password):
            return "type a secret into a field that shows it"
    if step.action == "enter":
        return _risk_of_enter(screen)
    if step.action == "swipe" and step.direction in ("left", "right") and element and element.role == "item":
        return "swipe a row, which can delete it"
    if not location or step.action in ("scroll", "read") or (element and element.role == "field"):
        return None

    captions = [location.text, *(_captions(element, screen) if element else [])]
    place = " in a dialog" if screen.dialog else ""
    for caption in [*captions, *_planner_words(step)]:
        if kind := risk_in(caption):
            return f'{kind} ("{caption}"{place})'
    if (assent := next(filter(ASSENT.match, captions), None)) and (kind := _risk_of_page(screen)):
        return f'{kind} ("{assent}"{place})'
    return None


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
    return [*words, *(_id_words(part) for part in parts if part is element or not words)]


def _planner_words(step: Step) -> list[str]:
    """How the planner opens its description: "the send button", but not "the note to delete"."""
    say = re.sub(r"^(the|an?)\s+", "", step.target.say, flags=re.I) if step.target else ""
    return [say] if any(words.match(say) for words in RISKS.values()) else []


def _risk_of_page(screen: Screen) -> str | None:
    """What a bare "OK" or "Confirm" would agree to."""
    if PERMISSION_APPS.search(screen.package):
        return "grant a permission"
    texts = [element.label for element in screen.elements if screen.dialog or not element.clickable]
    if any(map(MONEY.search, texts)):
        return "pay"
    questions = texts if screen.dialog else [text for text in texts if text.endswith(("?", "？"))]
    return next((kind for kind, words in RISKS.items() if any(map(words.search, questions))), None)


def _risk_of_enter(screen: Screen) -> str | None:
    """Enter does whatever the form's button does."""
    field = screen.focused_field
    names = f"{field.hint} {field.description} {field.resource_id}" if field else ""
    if SEARCH_FIELD.search(names):
        return None
    if MESSAGE_FIELD.search(names):
        return "send (Enter in a message field)"
    buttons = [element for element in screen.elements if element.clickable and element.role != "field"]
    captions = [caption for button in buttons for caption in _captions(button, screen)]
    kinds = {risk_in(caption) for caption in captions} | {_risk_of_page(screen) if screen.dialog else None}
    reachable = ("send", "pay", "call") if field and not screen.dialog else RISKS
    return next((f"{kind} (Enter)" for kind in reachable if kind in kinds), None)
