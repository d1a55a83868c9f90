"""Running a phrase lesson: which answer the document gives, and when that is no promise."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from extraction.brief import Advice
from extraction.fields import FieldSpec
from extraction.lessons.answers.hits import Hit, close_hits, hits_of, opposite
from extraction.lessons.answers.questions import is_inside
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.keys import lesson_key, phrase_subject
from extraction.lessons.kinds import Kind, PhraseLesson, PhraseWording, lesson_from_json, lesson_to_json
from extraction.lessons.phrases import listed, some_listed
from extraction.lessons.result import LessonResult
from extraction.lessons.wordings import wordings_of
from extraction.pdf.document import PdfDocument
from extraction.text.equality import same_text
from extraction.values import Search, Value

NOTHING_MARKED = "Nobody has marked words that would mean another answer, so this only repeats an earlier one."
PRESUMED = "Nobody has yet confirmed that this is the answer when those words are missing."
NOT_ASKED = "The question or the tick box that decides this was not found."
OTHERS_WORDS = "The words that Errata looked for are one other issuer's, and this one may put it differently."
BY_OCR = "Some pages were read by OCR, which can miss words."
# A passage that has this share of a phrase's words is likelier to mean the same than not.
_MUCH_THE_SAME = 0.8
_SURE = 0.98


def as_one_advice(filing: FilingIndex, spec: FieldSpec, advice: Sequence[Advice]) -> list[Advice]:
    """A field's phrase lessons are read together, in the name of the first whose wording decides the answer."""
    taught = [(each, lesson_from_json(each.rule)) for each in advice if each.rule["kind"] == Kind.PHRASE]
    lessons = [lesson for _, lesson in taught if isinstance(lesson, PhraseLesson)]
    if len(lessons) < 2:
        return list(advice)
    whole = pooled(lessons)
    result = apply_phrases(filing, spec, whole)
    source = next((each for each, lesson in taught if result and result.wording in wordings_of(lesson)), taught[0][0])
    kept = (each for each in advice if each is source or each.rule["kind"] != Kind.PHRASE)
    return [replace(each, rule=lesson_to_json(whole)) if each is source else each for each in kept]


def pooled(lessons: Sequence[PhraseLesson]) -> PhraseLesson:
    """Where two differ about the same words, the earlier holds.

    So it is with the answer for when nothing is printed, but one that the phrases all mean too would decide nothing.
    """
    wordings: dict[object, PhraseWording] = {}
    for wording in (each for lesson in lessons for each in lesson.wordings):
        wordings.setdefault(phrase_subject(wording), wording)
    answers = [lesson.otherwise for lesson in lessons if lesson.otherwise]
    deciding = (answer for answer in answers if any(each.answer != answer for each in wordings.values()))
    return PhraseLesson(tuple(wordings.values()), next(deciding, answers[0] if answers else ""))


def apply_phrases(filing: FilingIndex, spec: FieldSpec, lesson: PhraseLesson) -> LessonResult | None:
    """None if nothing is printed, and the lesson has no answer for that."""
    found = [hit for wording in lesson.wordings for hit in hits_of(filing, spec, wording)]
    hits = _that_count(found)
    taken = {(hit.page, index) for hit in found for index in hit.span}
    settled = {hit.answer for hit in hits if not hit.doubt}
    phrases = (each for each in lesson.wordings if each.answer and not (each.boxed and settled))
    close = [hit for each in phrases if each.answer not in settled for hit in close_hits(filing, spec, each, taken)]
    close = sorted((hit for hit in close if hit.answer not in settled), key=lambda hit: -hit.share)[:1]
    absent = _from_absence(filing, spec, lesson)
    if absent and not hits and (not close or close[0].share < _MUCH_THE_SAME):
        result = _despite(absent, close[0]) if close else absent
    elif hits or close:
        result = _from_hits(filing, spec, lesson, [*hits, *close])
    else:
        return None
    return _among_choices(spec, result)


def _that_count(hits: Sequence[Hit]) -> list[Hit]:
    """A question outranks options found anywhere, a phrase the shorter ones inside it, and a clear place a weak one."""
    if any(hit.wording.words and not hit.wording.answer and not hit.is_weak for hit in hits):
        hits = [hit for hit in hits if hit.wording.words]
    clear = [hit for hit in hits if not hit.doubt]

    def is_outranked(hit: Hit) -> bool:
        there = [other for other in clear if other.page == hit.page]
        if hit.doubt:
            return bool(hit.is_weak and clear) or any(set(hit.span) & set(other.span) for other in there)
        return any(is_inside(hit.span, other.span) for other in there)

    return [hit for hit in hits if not is_outranked(hit)]


def _from_hits(filing: FilingIndex, spec: FieldSpec, lesson: PhraseLesson, hits: Sequence[Hit]) -> LessonResult:
    counts = Counter(hit.answer for hit in hits)
    best = min(
        hits, key=lambda hit: (hit.answer is None, bool(hit.doubt), hit.answer == lesson.otherwise, -counts[hit.answer])
    )
    value = Value(best.answer, evidence=best.evidence if best.answer else None, confidence=_SURE)
    rivals = [hit for hit in hits if hit.answer != best.answer]
    doubts = [best.doubt, *(_against(spec, hit) for hit in rivals[:1])]
    if best.answer == lesson.otherwise and best.wording.answer and not best.wording.boxed:
        # It is the usual answer, which a phrase on a page that was not read would overturn.
        doubts.append(_unread_doubt(_search(filing, lesson, spec)))
    for doubt in filter(None, doubts):
        value = value.doubted(doubt)
    others = (Value(hit.answer, evidence=hit.evidence) for hit in rivals if hit.answer)
    value = value.with_runners_up((*others, *best.others)) if value.doubts else value
    return LessonResult(value, sure=not value.doubts, wording=lesson_key(PhraseLesson((best.wording,))))


def _against(spec: FieldSpec, hit: Hit) -> str:
    if hit.doubt or not hit.answer:
        return hit.doubt
    return f"Page {hit.page} also has “{hit.evidence.figure.text}”, which means {spec.handler.show(hit.answer)}."


def _from_absence(filing: FilingIndex, spec: FieldSpec, lesson: PhraseLesson) -> LessonResult | None:
    """If every phrase means yes, their absence is presumed to mean no until a reviewer says what it means."""
    meant = {each.answer for each in lesson.wordings if not each.boxed}
    presumed = opposite(spec, next(iter(meant))) if len(meant) == 1 else None
    if not (answer := lesson.otherwise or presumed):
        return None
    search = _search(filing, lesson, spec, other_than=answer)
    deciding = [each for each in lesson.wordings if each.answer != answer or each.boxed]
    faults = (
        (not deciding, NOTHING_MARKED),
        (not lesson.otherwise, PRESUMED),
        (any(each.boxed or (each.words and not each.answer) for each in deciding), NOT_ASKED),
        (all(each.tentative for each in deciding), OTHERS_WORDS),
        (isinstance(filing.document, PdfDocument) and filing.document.recognised_pages(), BY_OCR),
    )
    value = Value(answer, confidence=_SURE, searched=search if deciding else None)
    for doubt in filter(None, (deciding and _unread_doubt(search), next((why for is_so, why in faults if is_so), ""))):
        value = value.doubted(str(doubt))
    return LessonResult(value, sure=not value.doubts, wording=lesson_key(PhraseLesson(otherwise=answer)))


def _despite(absent: LessonResult, close: Hit) -> LessonResult:
    """The passage is the evidence, so accepting the answer teaches that the passage means it."""
    value = replace(absent.value, evidence=close.evidence).doubted(close.doubt)
    return replace(absent, value=value.with_runners_up(close.others), sure=False)


def _search(filing: FilingIndex, lesson: PhraseLesson, spec: FieldSpec, other_than: str = "") -> Search:
    sought = (each for each in lesson.wordings if each.answer != other_than or each.boxed)
    phrases = (words for each in sought for words in ([each.words] if each.words else spec.handler.answers))
    unread = filing.document.unreadable_pages() if isinstance(filing.document, PdfDocument) else ()
    return Search(tuple(dict.fromkeys(phrases)), len(filing.pages), unread)


def _unread_doubt(search: Search) -> str:
    if len(search.unread) < 2:
        return "".join(f"Page {page} is a picture that has not been read." for page in search.unread)
    numbers = [str(page) for page in search.unread]
    pages = listed(numbers, "and") if len(numbers) <= 8 else some_listed(numbers)
    return f"Pages {pages} are pictures that have not been read."


def _among_choices(spec: FieldSpec, result: LessonResult) -> LessonResult:
    """An admin may have respelled or removed a choice since the lesson was learned."""

    def spelt(value: Value) -> Value:
        return replace(value, text=next((each for each in spec.handler.answers if same_text(each, value.text)), None))

    value = replace(spelt(result.value), runners_up=tuple(e for e in map(spelt, result.value.runners_up) if e.text))
    if value.text == result.value.text or value.text:
        return replace(result, value=value)
    doubt = f"What Errata learned gives “{result.value.text}”, which is no longer one of this field's choices."
    return replace(result, value=replace(value, evidence=None, searched=None).doubted(doubt), sure=False)
