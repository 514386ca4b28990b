-- The 20 commonest nouns of each period.
SELECT period, lemma, count, ipm
FROM lemma_frequencies
WHERE pos = 'NOUN'
QUALIFY row_number() OVER (PARTITION BY period ORDER BY count DESC, lemma) <= 20
ORDER BY period, count DESC, lemma;
