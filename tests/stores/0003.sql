-- A store as revision 0003 wrote it. Never edit this: add a file for each new revision.
INSERT INTO periods VALUES ('early', 0, 1, 1917), ('late', 1, 1918, 9999), ('verse', 2, NULL, NULL);
INSERT INTO documents VALUES
    (1, 'a1', 'early', 1880, 1880, NULL, 1880, 'Л. Н. Толстой', 'Ёлка', 'проза', 'a.txt', false, false, 'context 1', 1, 2,
     0, 'c1', '/texts/a.txt', '[1881, 1881, 1881, null, null, null, null]'),
    (2, 'b2', 'late', 1950, 1952, NULL, NULL, NULL, NULL, NULL, 'b.conllu', true, false, NULL, 1, 2, 0, NULL, 'b.conllu', NULL);
INSERT INTO sentences VALUES (1, 1, 11, 'Ёлка стоитъ.', [1, 2, 3]), (2, 2, 22, 'Ёлка стали.', [1, 4, 3]);
INSERT INTO analyses VALUES
    (1, 10, 'Ёлка', 'Ёлка', 'елка', 'NOUN', 'елка', 'NOUN', 'Case=Nom|Number=Sing', 'Nom', 'Sing'),
    (2, 20, 'стоитъ', 'стоит', 'стоять', 'VERB', 'стоять', 'VERB', 'Number=Sing', NULL, 'Sing'),
    (3, 30, '.', '.', '.', 'PUNCT', '.', 'PUNCT', '', NULL, NULL),
    (4, 40, 'стали', 'стали', 'стать', 'VERB', 'сталь', 'NOUN', '', NULL, NULL);
INSERT INTO tokens VALUES (10, 1, 1, 1, 0, 0), (10, 1, 2, 2, 0, 0), (20, 2, 1, 1, 1, 4), (40, 4, 2, 2, 1, 4);
INSERT INTO counts VALUES (10, 1, 1, 1), (10, 1, 2, 1), (20, 2, 1, 1), (40, 4, 2, 1);
INSERT INTO marks VALUES (2, 2, 0, 0, 4, 'елка', 'NOUN');
INSERT INTO corrections VALUES ('стали', 'сталь', 'NOUN', NULL);
INSERT INTO sketches VALUES (1, 'abcd'), (2, '');
INSERT INTO saved_words VALUES ('елка_NOUN', 1, 'mark', 'елка', 'NOUN', ['NOUN'], '{"plugin": "elmo"}');
INSERT INTO saved_senses VALUES ('елка_NOUN', 1, 0, 'other', '', 'corpus', false, [], []),
    ('елка_NOUN', 1, 1, 'дерево', 'ель', 'user', true, [], []);
INSERT INTO saved_labels VALUES ('елка_NOUN', 1, 'a1-0', 1, 1, 0, 0, 1, 1, 1, 0, 1, 1, 1, true, 'Ёлка стоитъ.', 0, 4);
INSERT INTO author_numbers VALUES ('Л. Н. Толстой', 1);
