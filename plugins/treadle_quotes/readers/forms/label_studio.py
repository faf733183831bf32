"""Label Studio's JSON export."""

from collections import Counter
from typing import Any

from treadle_quotes.readers.forms.json_rows import Record, objects_in, records_sheet
from treadle_quotes.readers.sheets import SEVERAL, Sheet


def read(document: Any) -> Sheet | None:
    """Each task's data, and a column for each question that annotators answered. Predictions are not labels."""
    tasks = objects_in(document if isinstance(document, list) else [document])
    if not (tasks and isinstance(tasks[0].get("data"), dict) and {"annotations", "completions"} & tasks[0].keys()):
        return None
    answers = [_answers(task) for task in tasks]
    questions = list(dict.fromkeys(question for each in answers for question in each))
    names = {question: "label" if len(questions) == 1 else f"label: {question}" for question in questions}
    taken = {"label", *names.values()}
    records = [
        {f"imported {name}" if name in taken and names else name: value for name, value in task["data"].items()}
        | {names[question]: answer for question, answer in each.items()}
        for task, each in zip(tasks, answers, strict=True)
    ]
    return records_sheet("a Label Studio export", records)


def _answers(task: Record) -> dict[str, str]:
    """The commonest answer to each question, or blank for a tie. The ground truth, if one is marked, decides."""
    given = [each for each in task.get("annotations") or task.get("completions") or [] if not each.get("was_cancelled")]
    votes: dict[str, Counter[str]] = {}
    for annotation in [each for each in given if each.get("ground_truth")] or given:
        for result in annotation.get("result") or []:
            value = result.get("value") or {}
            if chosen := value.get("choices") or [" / ".join(path) for path in value.get("taxonomy", [])]:
                votes.setdefault(result.get("from_name", ""), Counter())[SEVERAL.join(sorted(chosen))] += 1
    ranked = {question: [*counts.most_common(2), ("", 0)] for question, counts in votes.items()}
    return {question: best[0] if best[1] > second[1] else "" for question, (best, second, *_) in ranked.items()}
