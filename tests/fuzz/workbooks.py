"""Workbooks, written from text: a changed byte of a zip would only fail its checksum.

Each line is a row, whose cells are parted by `|`. A cell is `value~type~format~formula~reference`, as far as
it goes. A line that starts with `<` is the row's own XML.
"""

import io
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZipFile

_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_FRAME = {
    "[Content_Types].xml": f"""<Types xmlns="{_PACKAGE}/content-types">
        <Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>
        <Override PartName="/xl/sharedStrings.xml" ContentType="{_TYPE}.sharedStrings+xml"/></Types>""",
    "xl/workbook.xml": f"""<workbook {_MAIN} xmlns:r="{_RELATION}">
        <sheets><sheet name="a" sheetId="1" r:id="r1"/></sheets></workbook>""",
    "xl/_rels/workbook.xml.rels": f"""<Relationships xmlns="{_PACKAGE}/relationships">
        <Relationship Id="r1" Type="{_RELATION}/worksheet" Target="sheet.xml"/></Relationships>""",
}


def written(text):
    strings, formats = [], ["General"]

    def cell(parts):
        value, kind, number_format, formula, reference = [*parts.split("~"), "", "", "", ""][:5]
        if not kind:
            strings.append(f"<si><t>{escape(value)}</t></si>")
            value, kind = str(len(strings) - 1), "s"
        if number_format and number_format not in formats:
            formats.append(number_format)
        place = reference and f"r={quoteattr(reference)}"
        inside = (formula and f"<f>{escape(formula)}</f>") + (value and f"<v>{escape(value)}</v>")
        return f'<c {place} t={quoteattr(kind)} s="{formats.index(number_format or "General")}">{inside}</c>'

    rows = "".join(
        line if line.startswith("<") else f"<row>{''.join(map(cell, line.split('|')))}</row>"
        for line in text.split("\n")
    )
    codes = (f'<numFmt numFmtId="{164 + n}" formatCode={quoteattr(each)}/>' for n, each in enumerate(formats))
    styles = (f'<xf numFmtId="{164 + n}"/>' for n in range(len(formats)))
    members = _FRAME | {
        "xl/sheet.xml": f"<worksheet {_MAIN}><sheetData>{rows}</sheetData></worksheet>",
        "xl/sharedStrings.xml": f"<sst {_MAIN}>{''.join(strings)}</sst>",
        "xl/styles.xml": f"""<styleSheet {_MAIN}>
            <numFmts>{"".join(codes)}</numFmts><cellXfs>{"".join(styles)}</cellXfs></styleSheet>""",
    }
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()
