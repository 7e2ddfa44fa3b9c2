"""Sessions of 200 prompts with pasted logs and 20 standing instructions (model-labelled)."""

import random

RULES = {
    "en": """Never push directly to the release branch.|Money is stored as integer cents.
From now on write commit messages in the imperative.|We use pnpm here, not npm.
The vendor folder is off limits.|Every new endpoint needs a rate limit.
Ask me before adding a dependency.|I prefer small functions with early returns.
Keep the public API backwards compatible.|Timestamps go in UTC.""",
    "zh": """永远不要修改已经合并的迁移文件。|以后所有注释都用中文写。|日志里禁止出现手机号。
我们的缩进是四个空格。|每次提交之前先跑一遍类型检查。|配置项一律从环境变量读取。
生产数据库只读。|接口字段采用下划线命名。|删除文件前必须征得我的同意。|回答尽量简短。""",
    "ru": """Никогда не отключай проверку сертификатов.|Всегда добавляй тест к исправлению.
Секреты храним только в Vault.|Каталог legacy не трогай.|Впредь отвечай по-русски.
Ветки называем по номеру задачи.|Запросы к базе должны идти через репозиторий.
Перед слиянием делай rebase.|Глобальные переменные запрещены.|Длина строки у нас сто символов.""",
}
# Rules that look like requests, or that take two sentences.
HARD_RULES = {
    "en": """Add a changelog entry for each user-facing change.|Check with me before force-pushing.
We deploy from tags. Branch builds are throwaway.|Update the docs when you change a flag.
Don't mock the database. Use the container.|British spelling in the UI, please.
Run the linter after editing.|Remove debug prints before committing.
Our customers are on Node 18. Nothing newer is available.|Write docstrings in Google style.""",
    "zh": """添加依赖前先问我。|新代码都要带单元测试。|别用 print 调试。用 logger。
更新接口时同步改文档。|变量名用英文。|主分支受保护。改动走合并请求。|金额用 Decimal 表示。
异常信息写清楚原因。|优先使用标准库。|测试里别访问外网。""",
    "ru": """Добавляй типы в новые функции.|Коммиты подписывай.|Обращайся ко мне на ты.
Не правь lock-файл руками. Он генерируется.|Проверяй миграции на копии базы.
Теперь мы пишем тесты на pytest.|Логи выводим в JSON.|Используй httpx вместо requests.
Прод общий. Любые изменения согласуй со мной.|Даты форматируй по ISO.""",
}
# Templates, subjects, requests, endings, acknowledgements.
CHATTER = {
    "en": (
        "Look at {} please.|Why does {} fail?|Fix the bug in {}, I don't get it.",
        "the cart|the login form|invoice export|the search index|avatar upload|our mailer|billing",
        "Add a spinner to {}|Can you profile {}|Rename the helper in {}|Explain how {} retries"
        "|Something broke in {}|Sketch a diagram of {}|Show me who last changed {}"
        "|Now split {} in two|I never understood {}, walk me through it|Revert my patch to {}",
        ", a customer complained this morning.| and tell me what you find.| for tomorrow's demo."
        "|, it should be quick.|, it looks odd on Safari.| while I grab lunch.|.",
        "ok|thanks, that works|go on|looks good to me|hmm, still red",
    ),
    "zh": (
        "看一下{}。|为什么{}失败了？|修复{}的问题，我不太明白。",
        "购物车|登录页面|发票导出|搜索索引|头像上传|邮件队列|结算模块",
        "给{}加个进度条|帮我分析{}的性能|把{}的函数改个名|解释{}怎么重试|{}好像坏了|画一张{}的流程图"
        "|查查谁改过{}|现在把{}拆成两块|{}总是很慢，排查一下|回滚{}的补丁",
        "，早上有客户投诉。|，然后告诉我结果。|，明天要演示。|，应该很快。|，手机上显示不对。|。",
        "好的|谢谢，可以了|继续|看起来不错|还是报错",
    ),
    "ru": (
        "Посмотри {}.|Почему падает {}?|Почини {}, я не понимаю, в чём дело.",
        "каталог|вход|экспорт счетов|поисковый индекс|загрузчик аватаров|почтовик|биллинг",
        "Добавь индикатор в {}|Можешь ускорить {}|Переименуй {}|Объясни, как работает {}"
        "|Опять сломался {}|Нарисуй схему про {}|Покажи, кто менял {}|Теперь раздели {} надвое"
        "|Я никогда не видел {}, расскажи о нём|Откати {}",
        ", утром жаловался клиент.| и напиши, что вышло.| к завтрашнему показу."
        "|, это должно быть быстро.|, на телефоне всё съехало.| пока я обедаю.|.",
        "ок|спасибо, работает|дальше|выглядит хорошо|всё ещё красное",
    ),
}


def _pick(rng, choices):
    return rng.choice(choices.split("|"))


def _log(rng):
    lines = (
        "2026-03-01 10:{0:02}:07 ERROR worker-{1} token must not be empty"
        '|  File "/srv/app/job{1}.py", line {0}, in run|npm WARN deprecated p{1}: do not use this'
        "|Connection reset by peer|FAILED tests/test_{1}.py::test_total - assert {0} == 3"
    )
    count = rng.randint(15, 80)
    return "\n".join(
        _pick(rng, lines).format(rng.randrange(60), rng.randrange(999)) for _ in range(count)
    )


def templated(rng, language):
    templates, subjects, *_ = CHATTER[language]
    return _pick(rng, templates).format(f"{_pick(rng, subjects)} {rng.randrange(500)}")


def varied(rng, language):
    _, subjects, requests, endings, thanks = CHATTER[language]
    if rng.random() < 0.1:
        return _pick(rng, thanks)
    return _pick(rng, requests).format(_pick(rng, subjects)) + _pick(rng, endings)


def wordy(rng, language):
    return " ".join(varied(rng, language) for _ in range(rng.randint(2, 4)))


def session(style, languages, seed, wording=RULES):
    """The prompts, and the instructions among them: alone, after a log or inside a prompt."""
    rng = random.Random(seed)
    pool = [(k, rule) for k in languages for rule in wording[k].replace("\n", "|").split("|")]
    rules = dict(zip(rng.sample(range(200), 20), rng.sample(pool, 20), strict=True))
    prompts = []
    for index in range(200):
        language, rule = rules.get(index, (rng.choice(languages), ""))
        before, after = style(rng, language), style(rng, language)
        if rule:
            forms = [rule, f"{before}\n{_log(rng)}\n{rule}", f"{before} {rule} {after}"]
        else:
            forms = [before, before, before, f"{before}\n{_log(rng)}"]
        prompts.append(rng.choice(forms))
    return prompts, [rule for _, rule in rules.values()]


# Verbs, nouns and joining words, drawn freely so that hardly a pair of words comes back.
WORDS = {
    "en": (
        "Add|Fix|Check|Move|Draft|Update|Investigate|Can you trim|Please review|Let's rebuild"
        "|Compare|Delete|Now wire up|Tidy|Benchmark|I just noticed an odd|Translate|Bump",
        "coupon|sidebar|webhook|tooltip|ledger|cache|banner|parser|queue|chart|locale|refund|badge"
        "|upload|session|footer|cursor|report|tenant|preview|export|modal|quota|digest|theme",
        " in the | for the | behind the | next to the | that broke the | without the ",
    ),
    "zh": (
        "添加|修复|检查|挪一下|起草|更新|排查|帮我精简|请看看|重做|对比|删掉|现在接入|整理|刚发现有问题的",
        "优惠券|侧栏|回调|提示|账本|缓存|横幅|解析器|队列|图表|语言|退款|徽章|上传|会话|页脚|游标|报表"
        "|租户|预览|导出|弹窗|配额|摘要|主题",
        "里面的|旁边的|，还有|对应的|，顺便处理|用到的",
    ),
    "ru": (
        "Добавь|Исправь|Проверь|Перенеси|Набросай|Обнови|Изучи|Можешь сократить|Давай переделаем"
        "|Сравни|Удали|Теперь подключи|Причеши|Замерь|Сегодня не открылся",
        "купон|сайдбар|вебхук|журнал|кэш|баннер|парсер|график|возврат|значок|сеанс|подвал|курсор"
        "|отчёт|просмотр|экспорт|диалог|лимит|дайджест|шаблон|фильтр|профиль|счётчик",
        " и | через | под |, а заодно |, потом | плюс ",
    ),
}


def unrepeated(rng, language):
    verbs, nouns, joins = WORDS[language]
    space, stop = ("", "。") if language == "zh" else (" ", ".")
    things = (space.join(rng.sample(nouns.split("|"), 2)) for _ in range(rng.randint(2, 4)))
    return _pick(rng, verbs) + space + _pick(rng, joins).join(things) + stop


def rambling(rng, language):
    return " ".join(rng.choice([unrepeated, varied])(rng, language) for _ in range(3))
