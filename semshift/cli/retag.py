from semshift.cli.arguments import Db, Jobs, Load, Scheduler, TaggerName
from semshift.domain.console import counted, log
from semshift.domain.settings import DEFAULT_TAGGER


def retag(
    tagger: TaggerName = DEFAULT_TAGGER,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    load: Load = None,
    db: Db = None,
) -> None:
    """Tag again what an older or another tagger tagged. Corrections and files' own tags stay."""
    import semshift

    count = semshift.retag(db, tagger=tagger, jobs=jobs, scheduler=scheduler, load_plugins=load or ())
    log.info(f"Tagged {counted(count, 'document')} again." if count else "Every document is up to date.")
