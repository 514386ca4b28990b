-- The public views. A subcorpus, or a command's own periods, replaces period_documents and keeps the rest.
CREATE OR REPLACE VIEW named_documents AS
SELECT *, left(digest, 12) || if(twin > 0, '.' || twin, '') AS name FROM documents;

CREATE OR REPLACE VIEW period_documents AS
SELECT * FROM named_documents WHERE period IS NOT NULL;

CREATE OR REPLACE VIEW period_sizes AS
SELECT period, count(*) AS documents, sum(sentences)::BIGINT AS sentences, sum(words)::BIGINT AS words
FROM period_documents
GROUP BY period;

CREATE OR REPLACE VIEW folded_analyses AS
SELECT *, replace(lower(modern), 'ё', 'е') AS folded FROM analyses;

CREATE OR REPLACE VIEW occurrences AS
SELECT d.period, d.year, d.author, d.title, d.genre, t.document_id, t.sentence_id, t.position,
       a.form, a.lemma, a.pos, a.gram_case, a.gram_number, a.feats, s.text AS sentence,
       d.name || '-' || t.start AS usage_id
FROM tokens t
JOIN analyses a ON a.cluster = t.cluster AND a.id = t.analysis_id
JOIN period_documents d ON d.id = t.document_id
JOIN sentences s ON s.id = t.sentence_id;

CREATE OR REPLACE VIEW document_counts AS
SELECT d.period, c.document_id, a.lemma, a.pos, a.folded AS form,
       a.gram_case, a.gram_number, a.feats, c.count
FROM counts c
JOIN folded_analyses a ON a.cluster = c.cluster AND a.id = c.analysis_id
JOIN period_documents d ON d.id = c.document_id;

CREATE OR REPLACE VIEW form_frequencies AS
SELECT f.*, f.count * 1e6 / p.words AS ipm
FROM (
    SELECT period, lemma, pos, form, gram_case, gram_number, sum(count)::BIGINT AS count
    FROM document_counts
    GROUP BY ALL
) f
JOIN period_sizes p ON p.period = f.period;

CREATE OR REPLACE VIEW lemma_frequencies AS
SELECT f.period, f.lemma, f.pos, f.count, f.count * 1e6 / p.words AS ipm, f.documents
FROM (
    SELECT period, lemma, pos, sum(count)::BIGINT AS count, count(DISTINCT document_id) AS documents
    FROM document_counts
    GROUP BY ALL
) f
JOIN period_sizes p ON p.period = f.period;
