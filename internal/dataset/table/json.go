package table

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/problem"
)

// usualLists are where JSON documents keep their records, best first.
var usualLists = []string{
	"samples", "results.results", "results", "items", "data", "rows", "records",
	"examples", "instances", "labels", "responses", "outputs", "test_cases",
}

func looksLikeJSON(text string) bool {
	rest := strings.TrimLeft(text[1:], " \t\r\n")
	return text[0] == '{' || text[0] == '[' && (rest == "" || strings.ContainsAny(rest[:1], `{["]/0123456789`))
}

func (f *File) openJSON(open func() (*window, error)) error {
	w, err := open()
	if err != nil {
		return err
	}
	first, err := w.peek()
	if err != nil {
		return err
	}
	f.Format = "JSONL"
	list, whole := "", false
	if first == '[' {
		f.Format = "JSON"
	} else if f.options.Records != "" || !strings.EqualFold(filepath.Ext(f.Name), ".jsonl") {
		if list, err = f.findList(w); err != nil {
			return err
		}
		whole = w.text == ""
	}
	f.each = func(yield func(*Row) error) error {
		w, err := open()
		if err != nil {
			return err
		}
		records := jsonRecords{w, f.newObjects(), yield}
		if list != "" {
			return records.under(strings.Split(list, "."))
		}
		return records.all()
	}
	if list == "" && whole {
		return f.turnColumns()
	}
	return nil
}

// findList returns the path of the records if the file is one document that holds a list of them.
func (f *File) findList(w *window) (string, error) {
	wanted := usualLists
	if f.options.Records != "" {
		wanted = []string{f.options.Records}
	}
	var lists, head []string
	var visit func(prefix string) error
	visit = func(prefix string) error {
		return w.members(func(key string) error {
			path := prefix + key
			leadsOn := func(list string) bool { return strings.HasPrefix(list, path+".") }
			switch {
			case strings.HasPrefix(w.text, "{") && slices.ContainsFunc(wanted, leadsOn):
				return visit(path + ".")
			case strings.HasPrefix(w.text, "["):
				return w.within(']', func() error {
					if w.text[0] == '{' && slices.Contains(wanted, path) && !slices.Contains(lists, path) {
						lists = append(lists, path)
					}
					_, err := w.value()
					return err
				})
			}
			raw, err := w.value()
			if prefix == "" && len(head) < MaxColumns {
				head = append(head, string(gjson.AppendJSONString(nil, key))+":"+raw)
			}
			return err
		})
	}
	if err := visit(""); err != nil {
		return "", err
	}
	next, err := w.peek()
	for _, path := range wanted {
		if next == 0 && slices.Contains(lists, path) {
			f.Format, f.Head = "JSON", gjson.Parse("{"+strings.Join(head, ",")+"}")
			return path, err
		}
	}
	if f.options.Records != "" {
		return "", problem.New("there is no list of records at %q", f.options.Records).
			Fix("give --records the keys that lead to the list, joined with dots")
	}
	return "", err
}

type jsonRecords struct {
	*window
	objects *objects
	yield   func(*Row) error
}

// all reads objects, and arrays of objects, one after another to the end of the file.
func (r jsonRecords) all() error {
	for {
		next, err := r.peek()
		switch {
		case next == 0:
			return err
		case next == ',':
			r.take(1)
		case next == '[' && !r.atConversation():
			err = r.within(']', r.one)
		default:
			err = r.one()
		}
		if err != nil {
			return err
		}
	}
}

// atConversation reports whether the array at hand is a list of messages, which is one record.
func (r jsonRecords) atConversation() bool {
	first := gjson.Get(r.text, "0")
	return first.Get("role").Exists() && (first.Get("content").Exists() || first.Get("parts").Exists()) &&
		!first.Get("id").Exists()
}

// under reads the list at a path of keys.
func (r jsonRecords) under(path []string) error {
	if _, err := r.peek(); err != nil {
		return err
	}
	err := r.members(func(key string) error {
		var err error
		switch {
		case key == path[0] && len(path) > 1 && strings.HasPrefix(r.text, "{"):
			err = r.under(path[1:])
		case !strings.HasPrefix(r.text, "["):
			_, err = r.value()
			return err
		case key == path[0]:
			err = r.within(']', r.one)
		default:
			return r.within(']', func() error { _, err := r.value(); return err })
		}
		if err == nil {
			err = errListRead
		}
		return err
	})
	if errors.Is(err, errListRead) {
		return nil
	}
	return err
}

var errListRead = errors.New("the list has been read")

func (r jsonRecords) one() error {
	line := r.line
	conversation := r.text[0] == '[' && r.atConversation()
	raw, err := r.value()
	if err != nil {
		return err
	}
	if conversation {
		raw = `{"messages":` + raw + "}"
	}
	if raw[0] != '{' {
		return problem.New("a record should be a JSON object, but this is %.40s", raw).At("", line).
			Fix(`write each record as {"name": value, ...}`)
	}
	row, err := r.objects.rowOf(raw, line)
	if err != nil {
		return err
	}
	return r.yield(row)
}
