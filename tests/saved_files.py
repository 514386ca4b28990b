"""Small files in the formats that word processors, publishers and archivers write."""

import io
import tarfile
import zlib

from conftest import zipped

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def docx_parts(body):
    link = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"
    return {
        "_rels/.rels": f'<Relationships><Relationship Type="{link}" Target="word/document.xml"/></Relationships>',
        "word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
    }


def docx(body):
    return zipped(docx_parts(body))


def epub_parts(*chapters, metadata=""):
    """The chapters are packed in the reverse of their reading order."""
    names = [f"глава {number}.xhtml" for number in range(len(chapters), 0, -1)]
    items = "".join(f'<item id="{n}" href="text/{name.replace(" ", "%20")}"/>' for n, name in enumerate(names))
    spine = "".join(f'<itemref idref="{n}"/>' for n in ("toc", *range(len(names))))
    pages = {
        f"book/text/{name}": f"<html><head><title/></head><body>{chapter}</body></html>"
        for name, chapter in sorted(zip(names, chapters, strict=True))
    }
    return pages | {
        "META-INF/container.xml": '<container><rootfile full-path="book/content.opf"/></container>',
        "book/toc.xhtml": "<p>Оглавление</p>",
        "book/content.opf": '<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f'<metadata>{metadata}</metadata><manifest><item id="toc" href="toc.xhtml" properties="nav"/>{items}</manifest>'
        f"<spine>{spine}</spine></package>",
    }


def epub(*chapters, metadata=""):
    return zipped(epub_parts(*chapters, metadata=metadata))


def pdf(*pages, padding=0):
    """Each page is a string of lines. Its font is in Windows-1251, and says so in a table."""

    def stream(content):
        packed = zlib.compress(content)
        return b"<</Length %d/Filter/FlateDecode>>\nstream\n%s\nendstream" % (len(packed), packed)

    table = (
        b"1 begincodespacerange <00> <FF> endcodespacerange 2 beginbfrange <20> <7E> <0020> <C0> <FF> <0410> endbfrange"
    )
    kids = b" ".join(b"%d 0 R" % (5 + 2 * number) for number in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(pages)),
        b"<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding/ToUnicode 4 0 R>>",
        stream(table),
    ]
    for page in pages:
        lines = b"".join(b"<%s> Tj T* " % line.encode("cp1251").hex().encode() for line in page.splitlines())
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>"
            % (len(objects) + 2),
            stream(b"BT /F 10 Tf 14 TL 40 760 Td %s ET" % lines + b" " * padding),
        ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % numbered for numbered in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer\n<</Root 1 0 R>>\n%%EOF\n"


def tarred(members, compression=""):
    """A member that is a `TarInfo` is added as it is."""
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode=f"w:{compression}", format=tarfile.GNU_FORMAT) as archive:
        for name, data in members.items():
            if isinstance(data, tarfile.TarInfo):
                archive.addfile(data)
                continue
            entry, packed = tarfile.TarInfo(name), data.encode() if isinstance(data, str) else data
            entry.size = len(packed)
            archive.addfile(entry, io.BytesIO(packed))
    return content.getvalue()
