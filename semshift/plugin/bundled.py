"""The bundled readers and tagger, which come in through the same hooks as anyone's."""

from collections.abc import Callable

from semshift.io.files import Source
from semshift.plugin.hooks import RegisterReader, RegisterTagger, hookimpl


@hookimpl
def register_readers(register: RegisterReader) -> None:
    from semshift.io.tables import TABLES
    from semshift.readers import books, columns, mystem, office, plain, records, telegram, treebanks, webpages
    from semshift.readers.markup import has_element

    def table_that(recognises: Callable[[Source], bool]) -> Callable[[Source], bool]:
        return lambda source: (source.suffix in TABLES or records.is_table(source)) and recognises(source)

    text, pages, json = (
        (".txt", ".text", ".md", ""),
        (".html", ".htm", ".shtml", ".xhtml"),
        (".jsonl", ".ndjson", ".json"),
    )
    xml = (".xml", *pages)
    register("conllu", columns.read_conllu, (".conllu", ".conll"), columns.is_conllu, also=text)
    register("vertical", columns.read_vertical, (".vert", ".vrt"), columns.is_vertical, also=text)
    register("mystem", mystem.read_mystem, (".mystem",), mystem.is_mystem, also=text + json)
    register("telegram", telegram.read_telegram, (), telegram.is_telegram, also=(".json", ".html"))
    register("jsonl", records.read_jsonl, json, records.is_jsonl, also=text)
    register("dwug", records.read_dwug, (), table_that(records.is_dwug), also=TABLES + text)
    register("rnc-export", records.read_rnc_export, (), table_that(records.is_rnc_export), also=TABLES + text)
    register("table", records.read_table, (*TABLES, ".tab"), records.is_table, also=text)
    register("tei", books.read_tei, (".tei",), has_element("TEI", "TEI.2", "teiCorpus"), also=xml)
    register("fb2", books.read_fb2, (".fb2",), has_element("FictionBook"), also=xml)
    register("rnc", treebanks.read_rnc, (), treebanks.is_rnc, also=xml)
    register("opencorpora", treebanks.read_opencorpora, (), treebanks.is_opencorpora, also=(".xml",))
    register("html", webpages.read_html, pages, webpages.is_html, also=text)
    register("epub", webpages.read_epub, (".epub",))
    register("docx", office.read_docx, (".docx",))
    register("pdf", office.read_pdf, (".pdf",))
    register("lemma-pos", plain.read_lemma_pos, (), plain.is_lemma_pos, also=text)
    register("lines", plain.read_lines, (), plain.is_lines, also=text)
    register("text", plain.read_text, text)


@hookimpl
def register_taggers(register: RegisterTagger) -> None:
    from semshift.text.context_tagger import ContextTagger

    register("context", ContextTagger)
