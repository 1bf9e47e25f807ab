package revise

import (
	"reflect"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/settings"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/yamlfile"
	"github.com/jury/jury/rubrics"
)

// Judge gives a judge of study.yaml this prompt, and these examples on one criterion. What it writes has been
// read back and differs in nothing else, so no prompt, whoever typed it, can change a key or an address.
func Judge(actor *study.Actor, name, prompt, criterion string, examples []settings.Example) error {
	return rewrite(actor, study.SettingsFile, func(path string, source []byte) ([]byte, error) {
		return editJudge(path, source, name, prompt, criterion, examples)
	})
}

func editJudge(path string, source []byte, name, prompt, criterion string, examples []settings.Example) ([]byte, error) {
	want, err := settings.Parse(path, source)
	if err != nil {
		return nil, err
	}
	j := want.Judge(name)
	if j == nil {
		return nil, problem.New("no longer has a judge named %q", name).At(path, 0)
	}
	j.Prompt, j.Examples = prompt, j.ExamplesWith(criterion, examples)
	file, _ := yamlfile.New(path, source) // Parse has read it
	at := slices.IndexFunc(want.Judges, func(other settings.Judge) bool { return other.Name == j.Name })
	for _, text := range []string{file.Text, inBlockStyle(file.Text)} {
		text = withJudgeEntry(text, at, "prompt", func(in int) string { return rubrics.Entry(in, "prompt", prompt) })
		text = withJudgeEntry(text, at, "examples", func(in int) string { return examplesEntry(in, j.Examples) })
		if got, err := settings.Parse(path, []byte(text)); err == nil && reflect.DeepEqual(got, want) {
			return []byte(savedLike(source, text)), nil
		}
	}
	return nil, problem.New("judge %s cannot be changed here without changing something else", name).At(path, 0).
		Fix("write the judge out, with no anchor that others share")
}

func wholeFile(text string) block {
	lines := strings.Split(text, "\n")
	return block{lines: lines, end: len(lines)}
}

// withJudgeEntry sets one key of the nth judge, or removes it if write gives nothing.
func withJudgeEntry(text string, n int, name string, write func(indent int) string) string {
	list, _ := wholeFile(text).key("judges")
	items := list.items()
	if n >= len(items) {
		return text
	}
	key, has := items[n].key(name)
	switch {
	case write(0) != "":
		return items[n].withEntry(name, "", write)
	case has && key.start > items[n].start:
		return strings.Join(slices.Delete(key.lines, key.start, key.end), "\n")
	case has: // it shares its line with the dash
		return key.replacedBy(strings.Repeat(" ", key.indent) + name + ":\n")
	}
	return text
}

func examplesEntry(indent int, examples []settings.Example) (text string) {
	if len(examples) == 0 {
		return ""
	}
	return listUnder("examples", func(in int) (text string) {
		for _, e := range examples {
			entries := rubrics.Entry(in+2, "item", e.Item) + rubrics.Entry(in+2, "criterion", e.Criterion) +
				rubrics.Entry(in+2, "value", e.Value) + rubrics.Entry(in+2, "why", e.Why)
			text += entries[:in] + "-" + entries[in+1:]
		}
		return text
	})(indent)
}

// inBlockStyle spells out judges that are written in brackets, a key to a line.
func inBlockStyle(text string) string {
	list, has := wholeFile(text).key("judges")
	var judges yaml.MapSlice
	if !has || yaml.UnmarshalWithOptions([]byte(list.text()), &judges, yaml.UseOrderedMap()) != nil {
		return text
	}
	spelled, _ := yaml.MarshalWithOptions(judges, yaml.IndentSequence(true), yaml.UseLiteralStyleIfMultiline(true)) // the caller reads it back
	return list.replacedBy(string(spelled))
}
