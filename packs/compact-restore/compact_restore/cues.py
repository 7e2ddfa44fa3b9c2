"""Words that mark a standing instruction. They add to the signals that need no language."""

from __future__ import annotations

_WORDS = frozenset(
    """always never must mustn't don't dont avoid only remember rule important prefer forbidden
    every whenever unless ever should shall policy convention instead without stay stays not no
    всегда никогда нельзя должен должны должна должно только запомни помни правило важно не ни
    обязательно впредь отныне запрещено избегай каждый каждого каждым все никаких завжди ніколи
    siempre nunca debe debes deben evita solo sólo recuerda jamás cada sempre não deve apenas
    toujours jamais doit doivent évite uniquement chaque désormais interdit pas
    immer nie niemals muss müssen darf dürfen nur nicht kein keine keinen vermeide stets
    mai devi non altijd nooit moet niet zawsze nigdy tylko alltid aldrig vždy nikdy
    asla daima sadece selalu jangan harus luôn đừng phải không
    دائما دائمًا دائماً أبدا أبدًا أبداً يجب لا همیشه هرگز תמיד אסור हमेशा कभी मत πάντα ποτέ
    """.split()
)
_PHRASES = ("from now on|going forward|make sure|off limits|off-limits|a partir de|ab jetzt").split(
    "|"
)
# In scripts that are written without spaces, or that inflect by suffix.
_PARTS = (
    "始终|总是|永远|"
    "必须|不要|不得|不能|不准|不许|禁止|一律|务必|记住|以后|今后|只能|只用|千万|每次|所有|统一|绝不|"
    "必須|永遠|記住|必ず|常に|絶対|ないで|今後|항상|절대|반드시|마세요|앞으로|ห้าม|ต้อง|เสมอ"
).split("|")
_WEAK = frozenset(("not", "no", "не", "ни", "все", "pas", "non", "nicht", "niet", "should", "não"))


def strength(lowered: str, words: list[str]) -> float:
    found = _WORDS.intersection(words)
    if found - _WEAK or "do not" in lowered or lowered.startswith("не "):
        return 1.0
    parts = _PHRASES if lowered.isascii() else _PHRASES + _PARTS
    if any(part in lowered for part in parts):
        return 1.0
    return 0.4 if found else 0.0
