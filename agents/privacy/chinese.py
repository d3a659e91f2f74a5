"""Personal values in Chinese tasks: jieba's tags for names and places, and the wording that introduces a value."""

import re
from collections.abc import Iterator

from .dictation import quotations
from .tokens import Span
from .vocabulary import CHINESE_INTERFACE, HAN, is_everyday

_SURNAME = (
    "(?:欧阳|司马|上官|诸葛|[王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈"
    "钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔向常汤])"
)
_ROLE = "先生|女士|小姐|老师|医生|大夫|经理|律师|师傅|教授|主任|阿姨|叔叔|老板|同学|总|哥|姐"
_KIN = "爸爸|妈妈|老爸|老妈|老婆|老公|爷爷|奶奶|外公|外婆|姥姥|哥哥|姐姐|弟弟|妹妹|儿子|女儿|舅舅|姑姑|房东"
_NAME = f"((?:(?![给把的和跟])[{HAN}]){{2,4}}?)"
_NEXT_STEP = r"[，,。；;]?(?:然后|接着|之后再|最后|并且?(?=保存|发送|设|打开|分享|播放|添加|置顶|收藏|加入|下单|点))|[，,。；;]再|。?$"
_MESSAGE = rf"[:：，,]?\s*(.+?)(?={_NEXT_STEP})"
_PHRASE = rf"[:：]?\s*(.+?)(?=[，,。；;]|的(?:笔记|便签|备忘录|日程|文件|相册|歌单|群|闹钟|提醒|联系人|路线|邮件)|并|{_NEXT_STEP})"
_MEDIUM = "(?:一?[条个封])?(?:微信|短信|消息|信息|邮件|私信)"

# The kind of each group, whether it is hidden even when it reads like a label, and the wording.
_CUES = [
    (["PERSON"], False, rf"[给跟和向对帮替]{_NAME}(?=发|打|回|转|说|写|留言|拨|视频|语音|聊|通话|充|的聊天|的对话)"),
    (["PERSON"], False, rf"(?:[发转享送打]给|呼叫|拨打|联系人|邀请|拉黑|我叫|姓名[是为]?|收件人[是为]?){_NAME}(?=[^{HAN}]|$|的|并|和|说|电话|手机|加入|参加)"),
    (["PERSON"], False, rf"[把将]{_NAME}(?=拉|删|加为|设为|移出|的(?:备注|电话|号码|手机|微信|名片))"),
    (["PERSON", "TEXT"], False, rf"(?:告诉|通知|回复|问问?|提醒)((?:{_KIN}|{_SURNAME}(?:{_ROLE})|[老小阿][{HAN}]|{_SURNAME}[{HAN}]{{1,2}}?(?=[我你他她今明后下周晚早记别把说，,：:])))说?{_MESSAGE}"),
    (["TEXT"], True, rf"(?:(?<![小听解传])说(?!明)|(?:内容|正文|留言|评论|备注|文案|签名)(?:[是为写:：]|改[成为])|写[上着下]|记[下录]一?下?[:：]|记一?下|告诉[他她]们?|(?:{_MEDIUM}|回复|笔记|备忘录|便签|朋友圈|微博|待办)[:：]){_MESSAGE}"),
    (["TEXT"], True, rf"(?:(?:标题|主题|名字|名称|昵称|标签)(?:[是为叫:：]|改[成为]|设置?为)|命名为|名为|名叫|叫做|[个为]叫){_PHRASE}"),
    (["TEXT"], True, rf"提醒我(?:[今明后每][天晚早]|[上中下]午|[早晚]上|下?周.|[\d:一二三四五六七八九十两]+[点分]半?)*+{_PHRASE}"),
    (["TEXT"], False, rf"(?:搜索(?![框栏])|搜一?下|查找|输入(?![法框])|播放(?![器列])|(?<![购])买(?!一?张|单)|回复(?=[好收谢我])){_PHRASE}"),
    (["TEXT"], False, rf"把([^，,。]+?)(?:添?加|记)[到入进]"),
    (["FILE"], True, rf"(?:把|将|打开|删除|发送|分享|上传|下载|文件)([{HAN}\w-]+\.[A-Za-z][A-Za-z0-9]{{1,3}})"),
    (["PLACE"], False, rf"(?:导航[到去至]|车[到去]|[寄送]到|地址(?:[是为:：]|改[成为])|目的地(?:[是为]|设为)|住在){_PHRASE}"),
]  # fmt: skip
_WORDINGS = [(kinds, literal, re.compile(wording, re.DOTALL)) for kinds, literal, wording in _CUES]
_CALLED = re.compile(f"{_KIN}|{_SURNAME}(?:{_ROLE})|(?<![最大缩])[老小]{_SURNAME}")
_PLATE = re.compile(f"[{HAN}][A-Z]·?[A-Z0-9]{{5,6}}(?![A-Za-z0-9])")
_ADDRESS_TAIL = re.compile(
    rf"(?:[{HAN}]{{0,5}}?(?:省|市|区|县|镇|村|路|街|大道|巷|小区|花园|大厦|公寓|站|机场|医院|大学)|[\dA-Z-]+(?:号楼|号院|号|弄|栋|幢|座|单元|楼|层|室))*\d*"
)


def chinese_values(text: str) -> Iterator[Span]:
    if not re.search(f"[{HAN}]", text):
        return
    quotes = quotations(text)
    for kinds, literal, wording in _WORDINGS:
        for found in wording.finditer(text):
            for group, kind in enumerate(kinds, 1):
                pronoun = kind == "PERSON" and found[group][0] in "我你他她这那"
                if quote := quotes.get(found.start(group)):
                    yield quote._replace(label=kind)
                elif literal or group > 1 or not (pronoun or is_everyday(found[group])):
                    yield Span(*found.span(group), kind)
    yield from (quote for quote in quotes.values() if not is_everyday(text[quote.start : quote.end]))
    yield from (Span(*found.span(), "PERSON") for found in _CALLED.finditer(text))
    yield from (Span(*found.span(), "ID") for found in _PLATE.finditer(text))
    yield from _tagged(text)


def _tagged(text: str) -> Iterator[Span]:
    import rjieba

    start = 0
    for word, tag in rjieba.tag(text):
        end = start + len(word)
        if len(word) > 1 and word not in CHINESE_INTERFACE and re.match(f"[{HAN}]", word):
            if (tag == "ns" and word[-1] not in "进到去") or re.search("[路街]$", word) and tag == "nz":
                tail = _ADDRESS_TAIL.match(text, end)
                yield Span(start, tail.end() if tail and re.search(r"\D", tail[0]) else end, "PLACE")
            elif (tag.startswith("nr") or tag == "x") and re.match(f"{_SURNAME}|[老小阿]", word):
                stray = len(word) > 2 and word[-1] in "发打说的回转"  # the tagger joins these verbs to a name
                yield Span(start, end - stray, "PERSON")
        start = end
