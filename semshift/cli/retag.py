from semshift.cli.arguments import Db, Jobs, Load, Scheduler, TaggerName
from semshift.console import log


def retag(
    tagger: TaggerName = "context", jobs: Jobs = None, scheduler: Scheduler = None, load: Load = None, db: Db = None
) -> None:
    """Tag again what an older or another tagger tagged. Corrections and files' own tags stay."""
    import semshift

    count = semshift.retag(db, tagger=tagger, jobs=jobs, scheduler=scheduler, load_plugins=load or ())
    log.info(f"Tagged {count:,} documents again." if count else "Every document is up to date.")
