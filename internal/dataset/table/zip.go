package table

import (
	"archive/zip"
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/problem"
)

func (f *File) openZip() error {
	archive, err := zip.NewReader(f.data, f.size)
	if err != nil {
		return err
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	// archive/zip fails an entry that outgrows its declared size, so the sum can be trusted.
	left := uint64(f.unpackLimit())
	entries := map[string]*zip.File{}
	for _, entry := range archive.File {
		if entry.UncompressedSize64 > left {
			return errUnpacked()
		}
		left -= entry.UncompressedSize64
		entries[entry.Name] = entry // Inspect appends a sample again when it changes
	}
	if entries["xl/workbook.xml"] != nil {
		return f.openWorkbook(entries)
	}
	if head := cmp.Or(entries["header.json"], entries["_journal/start.json"]); head != nil {
		archive.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
		return f.openEvalLog(head, entries)
	}
	return problem.New("this ZIP archive is neither an xlsx workbook nor an Inspect log").
		Fix("unpack it and name the files in it, or save it as xlsx or CSV")
}

// openEvalLog reads an Inspect .eval archive as the same rows and head as its JSON form.
func (f *File) openEvalLog(head *zip.File, entries map[string]*zip.File) error {
	raw, err := readObject(head)
	if err != nil {
		return err
	}
	f.Format, f.Head = "ZIP", gjson.Parse(raw)
	var samples []string
	for name := range entries {
		if strings.HasPrefix(name, "samples/") && strings.HasSuffix(name, ".json") {
			samples = append(samples, name)
		}
	}
	// Shorter names first puts sample 2 before sample 10.
	slices.SortFunc(samples, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	f.each = func(yield func(*Row) error) error {
		objects := f.newObjects()
		for i, name := range samples {
			raw, err := readObject(entries[name])
			if err != nil {
				return err
			}
			row, err := objects.rowOf(raw, i+1)
			if err != nil {
				return err
			}
			if err := yield(row); err != nil {
				return err
			}
			f.progress(int64(i+1), int64(len(samples)))
		}
		return nil
	}
	return nil
}

func readObject(entry *zip.File) (string, error) {
	if entry.UncompressedSize64 > MaxRecord {
		return "", errRecordSize(0)
	}
	reader, err := entry.Open()
	if err != nil {
		return "", err
	}
	defer reader.Close()
	var text strings.Builder
	if _, err := io.Copy(&text, reader); err != nil {
		return "", err
	}
	raw, err := (&window{text: strings.TrimSpace(text.String()), ended: true}).value()
	if err != nil || raw[0] != '{' {
		return "", problem.New("%s in the archive is not a JSON object", entry.Name).Fix("export the log again")
	}
	return raw, nil
}
