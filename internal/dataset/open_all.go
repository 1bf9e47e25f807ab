package dataset

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/problem"
)

// OpenAll opens several files as one source. A file that only goes with others, such as MT-Bench's
// questions or lm-evaluation-harness's results, is joined with them, or stands for those beside it.
// If a file's fields are unclear and pick is not nil, pick is asked for them.
func OpenAll(paths []string, options Options, pick func(*Unclear) (Fields, error)) (files []*File, err error) {
	defer func() {
		if err != nil {
			CloseAll(files)
			files = nil
		}
	}()
	var picked *Fields
	var late []string // these may need a file that is named after them
	for _, path := range paths {
		f, err := openOrPick(path, options, &picked, pick)
		switch {
		case errors.Is(err, errNoQuestions):
			late = append(late, path)
		case err != nil:
			return files, err
		case f.layout.read != nil:
			files = append(files, f)
		default:
			f.Close()
			if f.isBenchQuestions() && options.Questions == "" {
				options.Questions = path
			}
			if len(paths) == 1 {
				if late = f.layout.companions; late == nil {
					return nil, f.errNoResponses()
				}
			}
		}
	}
	for _, path := range late {
		f, err := Open(path, options)
		if err != nil {
			return files, err
		}
		files = append(files, f)
	}
	if files == nil {
		return nil, problem.New("none of these files holds responses").Fix("add the files with the models' answers")
	}
	return files, nil
}

// CloseAll closes files.
func CloseAll(files []*File) {
	for _, f := range files {
		f.Close()
	}
}

func (f *File) errNoResponses() error {
	return problem.New("these are %s, which hold no responses", f.layout.name).At(f.Name(), 0).
		Fix("name the files with the models' answers")
}

// filesIn lists the files of a folder whose names start and end so.
func filesIn(folder, prefix, suffix string) []string {
	entries, _ := os.ReadDir(folder) // a folder that is not there has none
	var paths []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) && strings.HasSuffix(entry.Name(), suffix) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// openOrPick asks for unclear fields, unless those picked for an earlier file fit this one too.
func openOrPick(path string, options Options, picked **Fields, pick func(*Unclear) (Fields, error)) (*File, error) {
	f, err := open(path, options)
	unclear, ok := errors.AsType[*Unclear](err)
	if !ok || pick == nil || path == table.Stdin {
		return f, err
	}
	if *picked != nil {
		options.Fields = **picked
		if f, err := open(path, options); err == nil {
			return f, nil
		}
	}
	if options.Fields, err = pick(unclear); err != nil {
		return nil, err
	}
	*picked = &options.Fields
	return open(path, options)
}
