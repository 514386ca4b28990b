"""gensim's fastest mode on a file that is already lemmatised."""

import os
import sys

from gensim.models import Word2Vec

Word2Vec(corpus_file=sys.argv[1], vector_size=300, window=5, min_count=5, epochs=5, workers=os.cpu_count())
