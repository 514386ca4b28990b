"""The PyPI package langchange, finding a lemma in a vertical file, or encoding usages (JSON Lines of text, start, end).

It prints the seconds that the step took after its imports.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

step, path, name = sys.argv[1:]
if step == "find":
    from languagechange.corpora import VerticalCorpus
    from languagechange.search import SearchTerm

    start = time.perf_counter()
    [found] = VerticalCorpus(path).search(SearchTerm(lemma=name)).values()
    assert found
else:
    from languagechange.cache import CacheManager
    from languagechange.models.representation.contextualized import BERT
    from languagechange.usages import TargetUsage

    start = time.perf_counter()
    records = map(json.loads, Path(path).read_text(encoding="utf-8").splitlines())
    usages = [TargetUsage(text, [first, last]) for text, first, last in records]
    model = BERT(name, device="cpu")
    with tempfile.TemporaryDirectory() as empty:
        model.cache_mgr = CacheManager(empty)
        assert len(model.encode(usages)) == len(usages)
print(time.perf_counter() - start)
