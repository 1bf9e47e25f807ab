package table

import (
	"errors"
	"html"
	"strconv"
	"strings"
	"unicode/utf16"
)

// markup steps through the tags of a workbook's XML. Unlike encoding/xml it allocates nothing
// for a tag, which makes a large sheet several times quicker to read.
type markup struct {
	*window
	before     string // the text since the tag before, still escaped
	name       string // without its namespace
	attributes string
	opens      bool
	closes     bool // both are set for <c/>
}

var errMarkup = errors.New("the workbook's XML is broken")

// next reports whether there is another tag.
func (m *markup) next() (bool, error) {
	var before []byte // the text before any comments and CDATA
	for {
		start := strings.IndexByte(m.text, '<')
		size := -1
		if start >= 0 {
			size = tagSize(m.text[start:])
		}
		if size < 0 {
			if m.ended && start >= 0 {
				return false, errMarkup
			} else if m.ended {
				return false, nil
			} else if err := m.more(); err != nil {
				return false, err
			}
			continue
		}
		tag := m.text[start+1 : start+size-1]
		m.before, m.text = m.text[:start], m.text[start+size:]
		if tag == "" || tag[0] == '!' || tag[0] == '?' {
			if before = append(before, m.before...); len(before) > MaxRecord {
				return false, errRecordSize(0)
			} else if data, ok := strings.CutPrefix(tag, "![CDATA["); ok {
				before = append(before, html.EscapeString(strings.TrimSuffix(data, "]]"))...)
			}
			continue
		}
		m.before = string(before) + m.before
		m.opens = tag[0] != '/'
		m.closes = !m.opens || tag[len(tag)-1] == '/'
		m.name, m.attributes = strings.Trim(tag, "/"), ""
		if end := strings.IndexAny(m.name, " \t\r\n"); end >= 0 {
			m.name, m.attributes = m.name[:end], m.name[end:]
		}
		m.name = m.name[strings.IndexByte(m.name, ':')+1:]
		return true, nil
	}
}

// tagSize measures the tag at the start of text, or returns -1 if it is not all there.
func tagSize(text string) int {
	for _, ends := range [][2]string{{"<![CDATA[", "]]>"}, {"<!--", "-->"}} {
		if strings.HasPrefix(text, ends[0]) {
			if at := strings.Index(text, ends[1]); at >= 0 {
				return at + len(ends[1])
			}
			return -1
		}
	}
	var quote byte
	for at := range len(text) {
		switch c := text[at]; {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '>':
			return at + 1
		}
	}
	return -1
}

// attribute finds one by its name without a namespace.
func (m *markup) attribute(name string) string {
	for rest := m.attributes; ; {
		key, value, _ := strings.Cut(rest, "=")
		if value = strings.TrimSpace(value); value == "" {
			return ""
		}
		value, rest, _ = strings.Cut(value[1:], value[:1])
		if key = strings.TrimSpace(key); key[strings.IndexByte(key, ':')+1:] == name {
			return unescape(value)
		}
	}
}

// content reads to the end of the current element, and joins the texts of the elements in it that have a name.
// It leaves out the guides to pronunciation that Japanese Excel adds.
func (m *markup) content(name string) (string, error) {
	var texts []string
	size, guide := 0, false
	for outer := m.name; m.name != outer || !m.closes; {
		if ok, err := m.next(); err != nil {
			return "", err
		} else if !ok {
			return "", errMarkup
		}
		if m.name == "rPh" {
			guide = !m.closes
		} else if m.name == name && !m.opens && !guide {
			if texts, size = append(texts, unescape(m.before)), size+len(m.before)+1; size > MaxRecord {
				return "", errRecordSize(0)
			}
		}
	}
	return strings.Join(texts, ""), nil
}

// unescape undoes XML's line endings and entities, and then the _x000D_ with which a workbook spells any UTF-16 unit.
func unescape(text string) string {
	text = html.UnescapeString(strings.ReplaceAll(text, "\r\n", "\n"))
	if !strings.Contains(text, "_x") {
		return text
	}
	const spelled = len("_x000D_")
	var plain strings.Builder
	for text != "" {
		var units []uint16
		for len(text) >= spelled && text[:2] == "_x" && text[spelled-1] == '_' {
			unit, err := strconv.ParseUint(text[2:spelled-1], 16, 16)
			if err != nil {
				break
			}
			units, text = append(units, uint16(unit)), text[spelled:]
		}
		if units == nil {
			plain.WriteByte(text[0])
			text = text[1:]
		}
		plain.WriteString(string(utf16.Decode(units)))
	}
	return plain.String()
}
