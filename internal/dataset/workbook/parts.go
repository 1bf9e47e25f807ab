package workbook

import (
	"fmt"
	"time"
)

// Style is how a cell looks. Each is its place in the list that writeStyles writes.
type Style int

// The styles.
const (
	Plain Style = iota
	Text        // stays text when it is edited
	Wrapped
	Heading
	Link
	InputText // to be filled in
	InputNumber
)

const (
	mainSchema    = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
	packageSchema = "http://schemas.openxmlformats.org/package/2006"
	relationKinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	contentKinds  = "application/vnd.openxmlformats-officedocument.spreadsheetml"
)

func (w *Writer) writeStyles() {
	const (
		font   = `<font>%s<sz val="11"/><color rgb="FF%s"/><name val="Calibri"/></font>`
		fill   = `<fill><patternFill patternType="solid"><fgColor rgb="FF%s"/></patternFill></fill>`
		line   = `<%s style="thin"><color rgb="FFC8C8C8"/></%[1]s>`
		asText = 49
	)
	w.startPart("xl/styles.xml")
	w.printf(`<styleSheet xmlns="%s"><fonts count="3">`, mainSchema)
	w.printf(font+font+font, "", "000000", "<b/>", "000000", "<u/>", "1155CC")
	w.printf(`</fonts><fills count="4"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>`)
	w.printf(fill+fill, "E4E9F0", "FFF8DC")
	w.printf(`</fills><borders count="2"><border/><border><left/>%s<top/>%s</border></borders>`, fmt.Sprintf(line, "right"), fmt.Sprintf(line, "bottom"))
	w.printf(`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>`)
	styles := []struct{ format, font, fill, boxed int }{
		Plain: {}, Text: {format: asText}, Wrapped: {boxed: 1}, Heading: {font: 1, fill: 2, boxed: 1}, Link: {font: 2, boxed: 1},
		InputText: {format: asText, fill: 3, boxed: 1}, InputNumber: {fill: 3, boxed: 1},
	}
	w.printf(`<cellXfs count="%d">`, len(styles))
	for _, s := range styles {
		w.printf(`<xf numFmtId="%d" fontId="%d" fillId="%d" borderId="%d" xfId="0" applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1">`,
			s.format, s.font, s.fill, s.boxed)
		if s.boxed > 0 {
			w.printf(`<alignment horizontal="left" vertical="top" wrapText="1"/>`)
		}
		w.printf(`</xf>`)
	}
	w.printf(`</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`)
}

// writeParts writes all that ties the sheets together.
func (w *Writer) writeParts() {
	const (
		relations = `<Relationships xmlns="` + packageSchema + `/relationships">`
		relation  = `<Relationship Id="rId%d" Type="%s" Target="%s"/>`
		content   = `<Override PartName="/%s" ContentType="%s+xml"/>`
	)
	w.writeStyles()

	w.startPart("xl/workbook.xml")
	w.printf(`<workbook xmlns="%s" xmlns:r="%s"><bookViews><workbookView/></bookViews><sheets>`, mainSchema, relationKinds)
	for i, s := range w.sheets {
		w.printf(`<sheet name="%s" sheetId="%d" state="%s" r:id="rId%[2]d"/>`, escape(s.Name), i+1, map[bool]string{false: "visible", true: "hidden"}[s.Hidden])
	}
	if w.printf(`</sheets>`); w.filters != "" {
		w.printf(`<definedNames>%s</definedNames>`, w.filters)
	}
	w.printf(`</workbook>`)

	w.startPart("xl/_rels/workbook.xml.rels")
	w.printf(relations)
	for i := range w.sheets {
		w.printf(relation, i+1, relationKinds+"/worksheet", fmt.Sprintf("worksheets/sheet%d.xml", i+1))
	}
	w.printf(relation+`</Relationships>`, len(w.sheets)+1, relationKinds+"/styles", "styles.xml")

	w.startPart("docProps/core.xml")
	w.printf(`<cp:coreProperties xmlns:cp="%s/metadata/core-properties" xmlns:dcterms="http://purl.org/dc/terms/" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">`+
		`<dcterms:modified xsi:type="dcterms:W3CDTF">%s</dcterms:modified></cp:coreProperties>`, packageSchema, w.saved.Format(time.RFC3339))

	w.startPart("_rels/.rels")
	w.printf(relations+relation+relation+`</Relationships>`,
		1, relationKinds+"/officeDocument", "xl/workbook.xml", 2, packageSchema+"/relationships/metadata/core-properties", "docProps/core.xml")

	w.startPart("[Content_Types].xml")
	w.printf(`<Types xmlns="%s/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>`+
		`<Default Extension="xml" ContentType="application/xml"/>`, packageSchema)
	w.printf(content+content+content, "xl/workbook.xml", contentKinds+".sheet.main", "xl/styles.xml", contentKinds+".styles",
		"docProps/core.xml", "application/vnd.openxmlformats-package.core-properties")
	for i := range w.sheets {
		w.printf(content, fmt.Sprintf("xl/worksheets/sheet%d.xml", i+1), contentKinds+".worksheet")
	}
	w.printf(`</Types>`)
}
