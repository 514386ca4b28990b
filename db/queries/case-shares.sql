-- The share of each case and number among the usages of $lemma, by period.
SELECT period, gram_case, gram_number, sum(count) AS count,
       sum(count) / sum(sum(count)) OVER (PARTITION BY period) AS share
FROM form_frequencies
WHERE lemma = $lemma AND gram_case IS NOT NULL
GROUP BY period, gram_case, gram_number
ORDER BY period, share DESC, gram_case, gram_number;
