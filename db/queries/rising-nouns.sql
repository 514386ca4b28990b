-- The 20 nouns whose frequency grew most from pre-soviet to soviet.
SELECT lemma,
       coalesce(sum(ipm) FILTER (period = 'pre-soviet'), 0) AS ipm_before,
       coalesce(sum(ipm) FILTER (period = 'soviet'), 0) AS ipm_after,
       (ipm_after + 1) / (ipm_before + 1) AS growth
FROM lemma_frequencies
WHERE pos = 'NOUN'
GROUP BY lemma
ORDER BY growth DESC, lemma
LIMIT 20;
