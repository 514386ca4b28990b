-- The 10 earliest dated sentences with $lemma.
SELECT year, author, title, sentence
FROM occurrences
WHERE lemma = $lemma AND year IS NOT NULL
ORDER BY year, sentence_id
LIMIT 10;
