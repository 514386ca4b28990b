from semshift.cli.arguments import Db, Output
from semshift.cli.output import Format
from semshift.cli.rank import print_ranking
from semshift.console import log


def demo(db: Db = None, format: Output = Format.table) -> None:
    """Build a store from the bundled, model-written sample, rank its words, and write a report."""
    from semshift import rank, write_report
    from semshift.demo import SAMPLE, build_demo
    from semshift.wordlists import read_words

    words, store = read_words(SAMPLE / "words.txt"), build_demo(db)
    print_ranking(rank(words, "elmo", db=store, from_period="pre-soviet", to_period="post-soviet"), format)
    log.info(
        "The report is in %s",
        write_report("demo-report.html", words, "elmo", db=store, from_period="pre-soviet", to_period="post-soviet"),
    )
