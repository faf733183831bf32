from treadle.sdk import compute
from treadle.sdk.jobs import JobKind
from treadle.sdk.live import Topic
from treadle.sdk.projects import project_for
from treadle_example.models import Word

counts_topic = Topic("counts", lambda user, key: project_for(user, key, plugin="example"), events={"counted": None})


def _count(run):
    word = Word.objects.get(pk=run.arguments["word"])
    run.report(0.5, "Counting")
    word.letters = compute.run(len, word.text)
    with run.saving():
        word.save()
        counts_topic.publish(word.project_id, "counted")
    return word.letters


count_job = JobKind("example.count", _count)
