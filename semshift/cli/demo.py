from semshift.cli.arguments import Db, Output
from semshift.cli.output import Format
from semshift.cli.rank import print_ranking


def demo(db: Db = None, format: Output = Format.table) -> None:
    """Build a store from the bundled, model-written sample, and rank its words."""
    from semshift import rank
    from semshift.demo import SAMPLE, build_demo
    from semshift.wordlists import read_words

    words = read_words(SAMPLE / "words.txt")
    print_ranking(rank(words, "elmo", db=build_demo(db), from_period="pre-soviet", to_period="post-soviet"), format)
