# %% [markdown]
# # A word's history, in a notebook
# Run `semshift demo` first, or set SEMSHIFT_DB to your own store.

# %%
import semshift

WORDS = ["свалка", "спутник", "река", "хлеб"]
ranking = semshift.rank(WORDS, model="small", from_period="pre-soviet", to_period="post-soviet")
print(ranking.to_pandas()[["word", "change", "excess", "q"]])

# %% The senses of the first. As a cell's last line, `history` draws its chart.
word = ranking.rows[0].word
semshift.label_senses([word], model="small")
history = semshift.sense_history(word)
print(history.summary)
print(history.to_pandas().pivot(index="period", columns="sense", values="count"))

# %% The usages that the model is least sure of, and their cosines with the first of them.
with semshift.Corpus() as corpus:
    doubtful = semshift.concordance(corpus, word, limit=3, sort="doubt")
    vectors = semshift.usage_vectors(corpus, doubtful, model="small")
    frequencies = corpus.sql("SELECT period, sense, ipm FROM sense_frequencies WHERE lemma = ?", [word])
print(doubtful.to_pandas()[["left", "word", "right", "sense", "confidence"]])
print(vectors @ vectors[0])
print(frequencies.to_pandas())
