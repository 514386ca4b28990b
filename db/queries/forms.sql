-- The forms of $lemma in each period.
SELECT period, form, gram_case, gram_number, count, ipm
FROM form_frequencies
WHERE lemma = $lemma
ORDER BY period, count DESC, form, gram_case, gram_number;
