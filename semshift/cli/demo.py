from semshift.cli.arguments import Db, Output
from semshift.cli.output import Format
from semshift.cli.rank import print_ranking
from semshift.domain.console import log


def demo(db: Db = None, format: Output = Format.table) -> None:
    """Build a store from the bundled, model-written sample, rank its words, and write a report."""
    from semshift import RankSettings, rank, write_report
    from semshift.indexing.demo import SAMPLE, build_demo
    from semshift.io.wordlists import read_words

    words = read_words(SAMPLE / "words.txt")
    settings = RankSettings(db=build_demo(db), from_period="pre-soviet", to_period="post-soviet", model="small")
    print_ranking(rank(words, settings=settings), format)
    log.info("The report is in %s", write_report("demo-report.html", words, settings=settings))
