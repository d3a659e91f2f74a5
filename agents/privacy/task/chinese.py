"""Personal values in Chinese tasks: the wording that introduces a value, and jieba's tags for the rest."""

import re
from collections.abc import Iterator
from itertools import groupby

from ..vault.placeholders import Span, blanked
from ..vocabulary import CHINESE_FEATURES, HAN, is_everyday
from .dictation import quotations

_SURNAME = (
    "(?:欧阳|司马|上官|诸葛|[王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶"
    "程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔汤])"
)
_CALLED = (
    "爸爸|妈妈|老爸|老妈|老婆|老公|爷爷|奶奶|外公|外婆|姥姥|哥哥|姐姐|弟弟|妹妹|儿子|女儿|舅舅|姑姑|房东|老板"
    "|[大二三小][姨舅伯姑叔]|[表堂][哥姐弟妹]"
    f"|{_SURNAME}(?:先生|女士|小姐|老师|医生|大夫|经理|律师|师傅|教授|主任|阿姨|叔叔|老板|同学|总|哥|姐)"
    f"|(?<![最大缩])[老小]{_SURNAME}"
)
_NAME = f"(?P<PERSON>(?:(?![给把的和跟我你他她这那])[{HAN}]){{2,4}}?)"
_LISTENER = f"(?P<PERSON>{_CALLED}|{_SURNAME}[{HAN}]{{1,2}}?(?=[我你他她今明后下周晚早记别把说什几怎，,：:“]))"
_NEXT_STEP = "[，,。；;]?(?:然后|接着|最后|并且?(?=保存|发送|设|打开|分享|播放|添加|置顶|收藏|加入|点))|[，,]再|。?$"
_MESSAGE = rf"[:：，,]?\s*(?P<TEXT>.+?)(?={_NEXT_STEP})"
_PHRASE_END = f"(?=[，,。；;并]|的(?:笔记|便签|备忘录|日程|文件|相册|歌单|群|闹钟|提醒|联系人|路线|邮件)|{_NEXT_STEP})"
_PHRASE = rf"[:：]?\s*(?P<TEXT>.+?){_PHRASE_END}"
_IS = "(?:[是为叫写:：]|改[成为]|设置?为)"
_WHEN = r"(?:[今明后每][天晚早]|[上中下]午|[早晚]上|下?周.|[\d:一二三四五六七八九十两]+[点分]半?)*+"

# Each group is named after its kind. What these introduce is hidden whatever it says.
_DICTATION = [
    f"(?:告诉|转告|通知|回复|问问?(?:一?下)?|提醒|^[让叫祝]|^微信){_LISTENER}说?{_MESSAGE}",
    f"[跟和对]{_LISTENER}讲{_MESSAGE}",
    f"(?:回复?[他她]|群里发(?!一|个|红包|送)|发(?:一?[个条])(?:朋友圈|微博|动态|消息|短信|微信)(?![给到，,。说])){_MESSAGE}",
    f"(?:(?<![小听解传])说(?!明(?![天早晚]))(?:一声)?+|写[上着下]|记一?下|记录[:：]|留言(?![板区给])|告诉[他她]们?){_MESSAGE}",
    f"(?:内容|正文|留言|评论|备注|文案|签名|状态){_IS}{_MESSAGE}",
    f"(?:微信|短信|消息|信息|邮件|私信|回复|笔记|备忘录|便签|朋友圈|微博|待办|日程|提醒)[:：]{_WHEN}{_MESSAGE}",
    f"(?:(?:标题|主题|名字?|名称|昵称|标签){_IS}|叫做|[个为]叫|存为){_PHRASE}",
    f"提醒我{_WHEN}{_PHRASE}",
    f"叫我(?!起床){_PHRASE}",
    r"(?:把|将|打开|删除|发送|分享|上传|下载)(?P<FILE>[\w-]{1,40}\.[A-Za-z][A-Za-z0-9]{1,3})",
    f"(?P<PERSON>{_CALLED})",
    f"(?P<ID>[{HAN}][A-Z]·?[A-Z0-9]{{5}}(?![A-Za-z0-9]))",  # a number plate
]
# What these introduce is hidden unless it is an app's wording.
_LOOKUPS = [
    f"[给跟和向对帮替]{_NAME}(?=发|打|回|转|说|写|留言|拨|视频|语音|聊|通话|充|的聊天|的对话)",
    f"(?:给|呼叫|拨打|联系人|邀请|拉黑|我叫|姓名[是为]?|收件人[是为]?){_NAME}(?<![打发转])(?![^的并和说电手加参\\W\\d])",
    f"[把将]{_NAME}(?=拉|删|加为|设为|移出|的(?:备注|电话|号码|手机|微信|名片))",
    f"(?:搜索?+(?![框栏])(?:一下)?|查找|输入(?![法框验密])|播放(?![器列])|想听|(?<![购])买(?!一?张|单)|，备注){_PHRASE}",
    f"(?:百度一下|(?:^|[，,])(?:回复|评论)(?![一最这第他她]|.{1, 4}[说：:])|里加上){_PHRASE}",
    "[到去](?P<PLACE>[^，,。到去]{2,20}?)(?=坐|的路|怎么[走去]|要多久)",
    "把(?![这那它])(?P<TEXT>[^，,。]{1,60}?)(?:添?加|记)[到入进]",
    f"(?:导航[到去至回]|车[到去]|[寄送]到|(?:地址|目的地){_IS}|住在)(?P<PLACE>.+?){_PHRASE_END}",
]
# What these introduce is hidden whole if any word of it is unfamiliar.
_SUBJECTS = [
    f"(?:查一?下|帮我[查找](?![看询找到出一下])|想看(?![看一])|来一?首|新建(?:一个)?(?:相册|待办|歌单|文件夹)|添加日程)"
    f"[:：]?{_WHEN}{_PHRASE}",
    "把(?P<TEXT>[^，,。]{1,20}?)[发传]给",
]
_WORDINGS = [re.compile(wording, re.DOTALL) for wording in _LOOKUPS + _DICTATION + _SUBJECTS]
_ADDRESS_TAIL = re.compile(
    rf"(?:[{HAN}]{{0,5}}?(?:[省市区县镇村路街巷站]|大道|小区|花园|大厦|公寓|机场|医院|大学)"
    r"|[\dA-Z-]+(?:号楼|号院|单元|[号弄栋幢座楼层室])\d*)*"
)


def chinese_values(text: str) -> list[Span]:
    if not re.search(f"[{HAN}]", text):
        return []
    introduced = list(_introduced(text))
    cues = {at for wording in _WORDINGS for found in wording.finditer(text) for at in _cue_of(found)}
    tagged = _tagged(blanked(text, introduced))
    return [*introduced, *(span for span in tagged if span.label != "TEXT" or not cues >= set(range(*span[:2])))]


def _cue_of(found: re.Match[str]) -> range:
    """The wording before the first value."""
    return range(found.start(), min(map(found.start, found.groupdict())))


def _introduced(text: str) -> Iterator[Span]:
    quotes = quotations(text)
    for wording in _WORDINGS:
        for found in wording.finditer(text):
            for kind, words in found.groupdict().items():
                if quote := quotes.get(found.start(kind)):
                    yield quote._replace(label=kind)
                elif _is_private(words, wording.pattern):
                    yield Span(*found.span(kind), kind)
    yield from (quote for quote in quotes.values() if not is_everyday(text[quote.start : quote.end]))


def _is_private(words: str, wording: str) -> bool:
    if wording in _SUBJECTS:
        return not re.search("^[这那我叫名去，,]|的", words) and {span.label for span in _tagged(words)} == {"TEXT"}
    return wording in _DICTATION or not is_everyday(words)


def _tagged(text: str) -> Iterator[Span]:
    """Names, places, and any other word that is not an app's, since a task's topic is its owner's business."""
    import rjieba

    listed = "|".join(sorted((word for word in CHINESE_FEATURES if len(word) > 1), key=len, reverse=True))
    rest = re.sub(listed, lambda word: " " * len(word[0]), text)
    words, start = [], 0
    for word, tag in rjieba.tag(text):
        end = start + len(word)
        unlisted = len(re.findall(f"[{HAN}]", rest[start:end])) > 1
        words.append(Span(start, end, _kind(word, tag) if unlisted else ""))
        start = end
    for kind, run in groupby(words, key=lambda word: word.label):
        first, *others = run
        end = (others or [first])[-1].end
        if kind == "PLACE" and (tail := _ADDRESS_TAIL.match(text, end)):
            end = tail.end()
        if kind == "PERSON" and end - first.start > 2 and text[end - 1] in "发打说的回转":  # joined on by the tagger
            end -= 1
        yield from [Span(first.start, end, kind)] if kind else []


def _kind(word: str, tag: str) -> str:
    if tag == "ns" or (tag == "nz" and word[-1] in "路街"):
        return "" if word[-1] in "进到去" else "PLACE"
    if (tag.startswith("nr") or tag == "x") and re.match(f"{_SURNAME}|[老小阿]", word):
        return "PERSON"
    operates = re.search("[发打调开关点一里]" if tag[0] == "n" else "^[发打调关点填送加]|[到为成给]$", word)
    return "TEXT" if tag[0] in "nvalijz" and not operates else ""
