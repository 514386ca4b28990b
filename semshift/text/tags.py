"""Tags in Universal Dependencies terms, and the tagsets that are translated into them."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from semshift.domain.words import UNIVERSAL

CASES = ("Nom", "Gen", "Dat", "Acc", "Ins", "Loc")
NOT_WORDS = ("PUNCT", "SYM")


class Tag(NamedTuple):
    lemma: str
    pos: str
    feats: str = ""
    """As in CoNLL-U: `Case=Gen|Number=Sing`."""


def _table(text: str) -> dict[str, list[str]]:
    """`a,b:X+Y` says that grammemes a and b both mean X and Y."""
    entries = (entry.split(":") for entry in text.split())
    return {name: meaning.split("+") for names, meaning in entries for name in names.split(",")}


OPENCORPORA = _table("""
    NOUN:NOUN ADJF:ADJ+Degree=Pos ADJS:ADJ+Degree=Pos+Variant=Short COMP:ADJ+Degree=Cmp VERB:VERB+VerbForm=Fin
    INFN:VERB+VerbForm=Inf PRTF:VERB+VerbForm=Part PRTS:VERB+VerbForm=Part+Variant=Short GRND:VERB+VerbForm=Conv
    NUMR,NUMB:NUM ADVB,PRED:ADV NPRO:PRON PREP:ADP CONJ:SCONJ PRCL:PART INTJ:INTJ PNCT:PUNCT SYMB:SYM
    LATN:X+Foreign=Yes ROMN:NUM UNKN:X
    anim:Animacy=Anim inan:Animacy=Inan masc:Gender=Masc femn:Gender=Fem neut:Gender=Neut
    sing:Number=Sing plur:Number=Plur nomn:Case=Nom gent,gen1,gen2:Case=Gen datv:Case=Dat accs,acc2:Case=Acc
    ablt:Case=Ins loct,loc1,loc2:Case=Loc voct:Case=Voc perf:Aspect=Perf impf:Aspect=Imp
    1per:Person=1 2per,excl:Person=2 3per:Person=3 pres:Tense=Pres past:Tense=Past futr:Tense=Fut
    indc:Mood=Ind impr:Mood=Imp actv:Voice=Act pssv:Voice=Pass tran:Subcat=Tran intr:Subcat=Intr
    Abbr:Abbr=Yes Supr:Degree=Sup Apro:DET
    Name:PROPN+NameType=Giv Surn:PROPN+NameType=Sur Patr:PROPN+NameType=Pat Geox:PROPN+NameType=Geo
    Orgn:PROPN+NameType=Com Trad:PROPN+NameType=Pro
""")
RNC = _table("""
    S:NOUN A,ANUM,A-NUM:ADJ V:VERB NUM:NUM ADV,PRAEDIC,PARENTH,ADVPRO,ADV-PRO:ADV APRO,A-PRO:DET
    SPRO,S-PRO,PRAEDICPRO,PRAEDIC-PRO:PRON PR:ADP CONJ:SCONJ PART:PART INTJ:INTJ INIT:PROPN NONLEX,COM:X
    anim:Animacy=Anim inan:Animacy=Inan m:Gender=Masc f:Gender=Fem n:Gender=Neut sg:Number=Sing pl:Number=Plur
    nom:Case=Nom gen,gen2,adnum:Case=Gen dat,dat2:Case=Dat acc,acc2:Case=Acc ins:Case=Ins loc,loc2:Case=Loc
    voc:Case=Voc pf:Aspect=Perf ipf:Aspect=Imp 1p:Person=1 2p:Person=2 3p:Person=3
    praes:Tense=Pres praet:Tense=Past fut:Tense=Fut indic:Mood=Ind+VerbForm=Fin imper,imper2:Mood=Imp+VerbForm=Fin
    inf:VerbForm=Inf partcp:VerbForm=Part ger:VerbForm=Conv act:Voice=Act pass:Voice=Pass med:Voice=Mid
    tran:Subcat=Tran intr:Subcat=Intr
    plen:Degree=Pos brev:Variant=Short comp,comp2:Degree=Cmp supr:Degree=Sup abbr:Abbr=Yes
    persn:PROPN+NameType=Giv famn:PROPN+NameType=Sur patrn:PROPN+NameType=Pat zoon:PROPN topon:PROPN+NameType=Geo
""")
# mystem has the RNC's parts of speech, and writes the rest in Russian.
RNC |= _table("""
    од:Animacy=Anim неод:Animacy=Inan муж:Gender=Masc жен:Gender=Fem сред:Gender=Neut ед:Number=Sing мн:Number=Plur
    им:Case=Nom род,парт:Case=Gen дат:Case=Dat вин:Case=Acc твор:Case=Ins пр,местн:Case=Loc зват:Case=Voc
    сов:Aspect=Perf несов:Aspect=Imp 1-л:Person=1 2-л:Person=2 3-л:Person=3 наст:Tense=Pres прош:Tense=Past
    изъяв:Mood=Ind+VerbForm=Fin пов:Mood=Imp+VerbForm=Fin инф:VerbForm=Inf прич:VerbForm=Part деепр:VerbForm=Conv
    действ:Voice=Act страд:Voice=Pass пе:Subcat=Tran нп:Subcat=Intr
    полн:Degree=Pos кр:Variant=Short срав:Degree=Cmp прев:Degree=Sup сокр:Abbr=Yes
    имя:PROPN+NameType=Giv фам:PROPN+NameType=Sur отч:PROPN+NameType=Pat гео:PROPN+NameType=Geo
""")
# Both tagsets have one class of conjunctions.
COORDINATING = frozenset("а ан да зато и или иль либо ни но однако".split())


def translate(tagset: Mapping[str, list[str]], grammemes: Iterable[str], lemma: str = "") -> Tag:
    pos, feats = "X", {}
    for meaning in (meaning for grammeme in grammemes for meaning in tagset.get(grammeme, ())):
        name, _, value = meaning.partition("=")
        if value:
            feats[name] = value
        elif name != "PROPN" or pos in ("NOUN", "X"):  # An adjective from a place name is still an adjective.
            pos = name
    if pos != "PROPN":
        feats.pop("NameType", None)
    if pos == "DET":
        feats.pop("Degree", None)
    return Tag(lemma, "CCONJ" if pos == "SCONJ" and lemma in COORDINATING else pos, format_feats(feats))


def read_tag(lemma: str, tag: str, feats: str = "") -> Tag | None:
    """A file's tag, whether Universal Dependencies, OpenCorpora or RNC. None for any other tagset."""
    found = _read_tag(tag, feats, lemma if lemma in COORDINATING else "")
    return found and Tag(lemma, found.pos, found.feats)


@lru_cache(10_000)
def _read_tag(tag: str, feats: str, conjunction: str) -> Tag | None:
    if tag.upper() in UNIVERSAL:
        return Tag("", tag.upper(), feats.replace("Case=Par", "Case=Gen") if "=" in feats else "")
    grammemes = re.split(r"[,= ]+", tag.strip())
    for tagset in (OPENCORPORA, RNC):
        if grammemes[0] in tagset and grammemes[0].isupper():
            return translate(tagset, grammemes, conjunction)
    return None


def parse_feats(feats: str) -> dict[str, str]:
    return dict(feature.split("=", 1) for feature in feats.split("|") if "=" in feature)


def format_feats(feats: Mapping[str, str]) -> str:
    return "|".join(f"{name}={feats[name]}" for name in sorted(feats, key=str.lower))
