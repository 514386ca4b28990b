"""The bundled readers and tagger, which come in through the same hooks as anyone's."""

from semshift.plugin.hooks import RegisterReader, RegisterTagger, hookimpl


@hookimpl
def register_readers(register: RegisterReader) -> None:
    from semshift.io.tables import TABLES
    from semshift.readers import books, columns, plain, records, treebanks
    from semshift.readers.markup import has_element

    text, xml = (".txt", ".text", ".md", ""), (".xml", ".xhtml", ".html")
    register("conllu", columns.read_conllu, (".conllu", ".conll"), columns.is_conllu, also=text)
    register("vertical", columns.read_vertical, (".vert", ".vrt"), columns.is_vertical, also=text)
    register("lemma-pos", plain.read_lemma_pos, (), plain.is_lemma_pos, also=text)
    register("lines", plain.read_lines, (), plain.is_lines, also=text)
    register("text", plain.read_text, text)
    register("jsonl", records.read_jsonl, (".jsonl", ".ndjson", ".json"))
    register("dwug", records.read_dwug, (), records.is_dwug, also=TABLES)
    register("rnc-export", records.read_rnc_export, (), records.is_rnc_export, also=TABLES)
    register("table", records.read_table, TABLES)
    register("tei", books.read_tei, (".tei",), has_element("TEI", "TEI.2", "teiCorpus"), also=xml)
    register("fb2", books.read_fb2, (".fb2",), has_element("FictionBook"), also=xml)
    register("opencorpora", treebanks.read_opencorpora, (), has_element("annotation"), also=xml)
    register("rnc", treebanks.read_rnc, (), has_element("html"), also=xml)


@hookimpl
def register_taggers(register: RegisterTagger) -> None:
    from semshift.text.context_tagger import ContextTagger

    register("context", ContextTagger)
