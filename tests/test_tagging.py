import pytest
from hypothesis import given, strategies as st

from semshift.domain.usage import Usage, spans
from semshift.text.layout import unwrap
from semshift.text.reading import read_sentences
from semshift.text.sentences import MAX_TOKENS, segment, split_tokens
from semshift.text.spelling import modern
from semshift.text.tags import parse_feats

MESSY = st.text(
    st.sampled_from("абвеоъяѣіЁЖсc1 9-—.,!?«»\"'\n\t\u00a0\u00ad\u0301😀\x00") | st.characters(), max_size=80
)


def sentences(text):
    return segment([unwrap(text)]).sentences.to_pylist()


def token(sentence, form):
    return next(t for _, tokens in read_sentences([sentence], split=True) for t in tokens if t.form == form)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("снѣгъ", "снег"),
        ("Ѳедоръ", "Федор"),
        ("сѵнодъ", "синод"),
        ("ИСТОРІЯ", "ИСТОРИЯ"),
        ("мнѣнiе", "мнение"),
        ("добраго", "доброго"),
        ("лѣтняго", "летнего"),
        ("хорошаго", "хорошего"),
        ("чужаго", "чужого"),
        ("бѣлыя", "белые"),
        ("Русскія", "Русские"),
        ("движущіяся", "движущиеся"),
        ("разстояніе", "расстояние"),
        ("безполезнаго", "бесполезного"),
        ("возстаніе", "восстание"),
        ("изъ-подъ", "из-под"),
        ("ея", "её"),
        ("кровію", "кровью"),
        ("доро́га", "дорога"),
        ("дорóга", "дорога"),
        ("пере\u00adвод", "перевод"),
        ("кopoва", "корова"),
        ("ма\u0438\u0306", "май"),
    ],
)
def test_forms_are_respelled(written, expected):
    assert modern(written) == expected


@pytest.mark.parametrize(
    "form", ["Чикаго", "благо", "Сантьяго", "армия", "выя", "подъезд", "ёлка", "XX-го", "Windows", "шоссе", "армию"]
)
def test_modern_forms_are_left_alone(form):
    assert modern(form) == form


@pytest.mark.parametrize(
    "expected",
    [
        ["Роман написал И. С. Тургенев.", "Его читали все."],
        ["Он жил на ул. Мира в г. Туле.", "Там тихо."],
        ["Это было в 1861 г.", "Крестьяне ждали."],
        ["— Стой! — крикнул он.", "— Куда?", "«Домой».", "И ушёл..."],
        ["Дали 3 руб. 20 коп. сдачи.", "Купили хлеб, соль и т. п.", "Вернулись."],
        ["1. Общие положения."],
        ["Гость снял шляпу и сел.", "Иван молчал.", "Он жил в сел. Покровское, потом в гор. Туле."],
        ["Ветер дул с гор.", "Мы сварили рис.", "Ольга думала о нем.", "Всё отдали им.", "Она ушла."],
        ["Завод им. Кирова и клуб им. В. Чкалова, см. рис. 5."],
        ["Нашли гепатит А.", "Врач ушёл.", "Тогда правил Пётр I.", "Он строил флот."],
        ["Это писал М. Горький, а читал поэт А. Белый из группы В. Иванова."],
    ],
)
def test_sentences_end_where_a_reader_ends_them(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_sentence_may_end_with_no_space():
    text = "Причины изучают.К утру приехал он.Потом тов.В.Петров"
    assert sentences(text) == ["Причины изучают.", "К утру приехал он.", "Потом тов.В.Петров"]


@pytest.mark.parametrize(
    ("sentence", "form", "lemma", "pos"),
    [
        ("Он писал Вере Ильиничне.", "Ильиничне", "ильинична", "PROPN"),
        ("Он писал Петру Ильичу.", "Ильичу", "ильич", "PROPN"),
        ("Вошёл Астров.", "Астров", "астров", "PROPN"),
        ("Она ждала доктора Астрова.", "Астрова", "астров", "PROPN"),
        ("Рабе и Классен приехали вчера.", "Рабе", "рабе", "PROPN"),
        ("Станцию строил инженер Классен.", "Классен", "классен", "PROPN"),
        ("Вчера приехал Штоке.", "Штоке", "штоке", "PROPN"),
        ("Он писал о Боге.", "Боге", "бог", "NOUN"),
        ("Собрался Совет Министров.", "Министров", "министр", "NOUN"),
        ("Уж ночь прошла, Прекрасен новый день.", "Прекрасен", "прекрасный", "ADJ"),
        ("Готов ли ужин?", "Готов", "готовый", "ADJ"),
    ],
)
def test_names_are_not_usages_of_the_words_that_they_resemble(sentence, form, lemma, pos):
    found = token(sentence, form)
    assert (found.lemma, found.pos) == (lemma, pos)


def test_tokens():
    assert split_tokens("Кто-то в 1905-1907 гг. взял 3,5 кг?! -- д'Арк") == (
        "Кто-то в 1905 - 1907 гг . взял 3,5 кг ?! -- д'Арк".split()
    )


def test_loose_compounds_are_split_and_fixed_ones_kept():
    [words] = segment(["Инженерам-химикам и Салтыкову-Щедрину дали плащ-палатку, а дом-то сгорел"]).tokens.sentences()
    assert words == "Инженерам - химикам и Салтыкову-Щедрину дали плащ-палатку , а дом-то сгорел".split()


def test_titles_stay_whole_and_units_leave_their_numbers():
    assert list(segment(["Генерал-лейтенанта сняли в 1905г."]).tokens.sentences()) == [
        "Генерал-лейтенанта сняли в 1905 г .".split()
    ]


def test_hard_wrapped_text_is_joined():
    wrapped = (
        "ГЛАВА ПЕРВАЯ\n\nПоздним вечером к воротам подъехал какой-\nто человек в дорожном плаще и долго сту-\n"
        "чал, пока наконец ему не отворил старый\nИван, служивший в этом доме с юных лет.\n"
    )
    assert sentences(wrapped) == [
        "ГЛАВА ПЕРВАЯ",
        "Поздним вечером к воротам подъехал какой-то человек в дорожном плаще и долго стучал, "
        "пока наконец ему не отворил старый Иван, служивший в этом доме с юных лет.",
    ]


def test_text_with_no_full_stop_is_cut():
    assert [len(s.split()) for s in sentences("да " * (MAX_TOKENS + 7))] == [MAX_TOKENS, 7]
    assert [len(s.split()) for s in sentences("предложение " * 200)] == [173, 27]


@pytest.mark.parametrize(
    ("sentence", "form", "lemma", "case", "number"),
    [
        ("Им не хватало счастья.", "счастья", "счастье", "Gen", "Sing"),
        ("Полк выступил на заре.", "заре", "заря", "Loc", "Sing"),
        ("Дети нашли в нём опору.", "опору", "опора", "Acc", "Sing"),
        ("Старый актёр заболел.", "актёр", "актер", "Nom", "Sing"),
        ("Заведующая ушла в отпуск.", "Заведующая", "заведующая", "Nom", "Sing"),
        ("Мы пожаловались заведующему.", "заведующему", "заведующий", "Dat", "Sing"),
        ("Конвой пересчитал заключённых.", "заключённых", "заключенный", "Acc", "Plur"),
        ("Обед подали в столовой.", "столовой", "столовая", "Loc", "Sing"),
        ("Брат поёт в церковном хоре.", "хоре", "хор", "Loc", "Sing"),
        ("Нож сделан из стали.", "стали", "сталь", "Gen", "Sing"),
        ("Она купила шкаф.", "шкаф", "шкаф", "Acc", "Sing"),
        ("Шкаф стоял в углу.", "Шкаф", "шкаф", "Nom", "Sing"),
        ("Шкаф стоял в углу.", "углу", "угол", "Loc", "Sing"),
        ("Он выпил стакан чаю.", "чаю", "чай", "Gen", "Sing"),
        ("Хозяйка насыпала немного сахару.", "сахару", "сахар", "Gen", "Sing"),
        ("Вдали виднелся за́мок.", "за́мок", "замок", "Nom", "Sing"),
        ("Она не слышала разговора стараго доктора.", "доктора", "доктор", "Gen", "Sing"),
        ("Это было безъ всякаго сомнѣнiя.", "сомнѣнiя", "сомнение", "Gen", "Sing"),
        ("Мы сели на cкамейку.", "cкамейку", "скамейка", "Acc", "Sing"),
        ("А про деньги-то забыли.", "деньги-то", "деньги", "Acc", "Plur"),
        ("Завод основан в 1896 г. купцами.", "г", "год", "Loc", "Sing"),
    ],
)
def test_nouns_are_tagged_in_context(sentence, form, lemma, case, number):
    found = token(sentence, form)
    feats = parse_feats(found.feats)
    assert (found.lemma, found.pos, feats["Case"], feats["Number"]) == (lemma, "NOUN", case, number)


@pytest.mark.parametrize(
    ("sentence", "form", "pos"),
    [
        ("Вчера Вера Павловна уехала.", "Вера", "PROPN"),
        ("Вера улыбнулась и сказала ему правду.", "Вера", "PROPN"),
        ("Его спасла вера.", "вера", "NOUN"),
        ("Вера в победу не угасала.", "Вера", "NOUN"),
        ("Они стали друзьями.", "стали", "VERB"),
        ("Договор, заключённый весной, расторгли.", "заключённый", "VERB"),
    ],
)
def test_parts_of_speech_follow_the_context(sentence, form, pos):
    assert token(sentence, form).pos == pos


def test_tags_do_not_depend_on_the_other_sentences():
    lines = ["Нож сделан из стали.", "Они стали друзьями.", "Шкаф стоял в углу."]
    assert read_sentences(lines) == [read_sentences([line])[0] for line in lines]


def test_encoders_read_modern_spelling_and_scholars_the_original():
    [(text, tokens)] = read_sentences(["Въ лѣсу́ стоялъ домъ, старый домъ."])
    usage = Usage(text, tokens, 6)
    assert usage.written == (text, 29, 33)
    assert usage.context == ("В лесу стоял дом, старый дом.", 25, 28)


@given(st.lists(MESSY, max_size=3))
def test_segmenting_loses_nothing(texts):
    tokens, found, owners = segment(texts)
    rebuilt = [""] * len(texts)
    for owner, text, forms in zip(owners, found.to_pylist(), tokens.sentences(), strict=True):
        assert [text[start:end] for start, end in spans(text, forms)] == forms
        rebuilt[owner] += "".join(forms)
    assert [[c for c in text if c.isalnum()] for text in rebuilt] == [
        [c for c in text if c.isalnum()] for text in texts
    ]


@given(MESSY)
def test_any_text_gets_a_tag_for_each_token(text):
    for _, tokens in read_sentences([unwrap(text)], split=True):
        assert all(t.lemma and t.pos and "ё" not in t.lemma for t in tokens)
