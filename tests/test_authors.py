import pytest
from hypothesis import given, strategies as st

from semshift.domain.authors import matching, people

PEOPLE = [
    ["Михаил Афанасьевич Булгаков", "М. А. Булгаков", "Булгаков М.А.", "Булгаков, Михаил", "БУЛГАКОВ", "Булгаков МА"],
    ["Толстой Лев Николаевич", "Л. Н. Толстой", "Л.Толстой", "Левъ Толстой"],
    ["А. Н. Толстой"],
    ["А. К. Толстой"],
    ["Толстой А.", "А. Толстой"],
    ["Толстой"],
    ["Дмитрий Васильевич Григорович", "Григорович Д. В."],
    ["Максим Горький", "М. Горький"],
    ["Владимир Соловьёв", "Вл. Соловьев"],
    ["Всеволод Соловьёв"],
    ["Александр Бруштейн"],
    ["Александра Бруштейн"],
    ["И. Ильф, Е. Петров"],
    ["Е. Петров"],
    ["Автор 1"],
    ["Автор 2"],
]
NAMES = [name for person in PEOPLE for name in person]


@given(st.permutations(NAMES))
def test_spellings_of_one_person_are_joined_and_no_others(names):
    assert people(names) == {name: person[0] for person in PEOPLE for name in person}


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        ("булгаков м. а.", {"Михаил Афанасьевич Булгаков"}),
        ("Алексей Николаевич Толстой", {"А. Н. Толстой"}),
        ("А. Толстой", {"А. Н. Толстой", "А. К. Толстой", "Толстой А."}),
        ("Н. А. Толстой", {"Толстой"}),
        ("Петров", {"И. Ильф, Е. Петров", "Е. Петров"}),
        ("Автор 1", {"Автор 1"}),
        ("Пушкин", set()),
    ],
)
def test_a_filter_finds_people_in_any_spelling(wanted, found):
    assert matching(wanted, people(NAMES)) == found
