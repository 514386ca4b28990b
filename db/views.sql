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

CREATE OR REPLACE VIEW present_words AS
SELECT * FROM saved_words w
WHERE version = (SELECT max(version) FROM saved_words WHERE word = w.word)
  AND EXISTS (FROM saved_senses s WHERE s.word = w.word AND s.version = w.version);

-- A model's label lapses if its usage is retagged as another word. The user's own stands.
CREATE OR REPLACE VIEW present_labels AS
SELECT l.*, w.lemma, w.pos, a.form, s.name, s.gloss, d.period, d.year, d.author, d.title, d.genre
FROM saved_labels l
JOIN present_words w ON w.word = l.word AND w.version = l.version
JOIN saved_senses s ON s.word = l.word AND s.version = l.version AND s.id = l.sense
JOIN analyses a ON a.id = l.analysis_id
JOIN period_documents d ON d.id = l.document_id
WHERE l.by_user OR w.tags = [] OR (a.lemma = w.lemma AND list_contains(w.tags, a.pos));

CREATE OR REPLACE VIEW usage_senses AS
SELECT l.usage_id, l.period, l.year, l.author, l.title, l.genre, l.lemma, l.pos, l.form, l.name AS sense, l.gloss,
       round(l.confidence::DOUBLE, 3) AS confidence, if(l.by_user, 'user', 'model') AS labelled_by, s.text AS sentence
FROM present_labels l
JOIN sentences s ON s.id = l.sentence_id;

CREATE OR REPLACE VIEW sense_frequencies AS
WITH labelled AS (
    SELECT word, period, lemma, pos, name, gloss, count(*) AS count, sum(weight) AS weight,
           count(DISTINCT n.person) AS authors
    FROM present_labels LEFT JOIN author_numbers n USING (author)
    GROUP BY ALL
), totals AS (
    SELECT w.word, c.period, w.lemma, w.pos, sum(c.count) AS count
    FROM present_words w JOIN document_counts c ON c.lemma = w.lemma AND list_contains(w.tags, c.pos)
    GROUP BY ALL
), lacking AS (
    SELECT t.period, t.lemma, t.pos, (t.count - coalesce(sum(l.count), 0))::BIGINT AS missing
    FROM totals t LEFT JOIN labelled l ON l.word = t.word AND l.period = t.period
    GROUP BY t.word, t.period, t.lemma, t.pos, t.count
)
SELECT l.period, l.lemma, l.pos, l.name AS sense, l.gloss, l.count,
       l.weight / sum(l.weight) OVER (PARTITION BY l.word, l.period, l.lemma) AS share,
       l.weight * 1e6 / p.words AS ipm, l.authors
FROM labelled l JOIN period_sizes p ON p.period = l.period
UNION ALL
SELECT period, lemma, pos, 'unlabelled', 'outside the labelled sample, or added since', missing, NULL, NULL, NULL
FROM lacking WHERE missing > 0;
