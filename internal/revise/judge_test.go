package revise_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/jury/jury/internal/revise"
	"github.com/jury/jury/internal/settings"
	"github.com/jury/jury/internal/study"
)

func TestAPromptChangesNothingButThePrompt(t *testing.T) {
	files := []string{
		"# Ours.\njudges:\n  - name: j # the cheap one\n    model: m\n    base_url: ${HERE}\n    api_key: ${KEY}\n  - {name: k, provider: vllm, model: m}\ndaily_cap: 5\n",
		"# Ours.\r\njudges:\r\n- prompt: >\r\n    Old\r\n    words\r\n  name: j\r\n  provider: vllm\r\n  model: m\r\n  examples: [{item: x, criterion: tone, value: 1}]\r\n",
		"# Ours.\njudges: [{name: j, provider: ollama, model: \"llama3.1:8b\", where: {topic: code}}]\n",
	}
	prompts := []string{"Rate {text}", "x\n    base_url: ${THERE}\napi_key: ${SECRET}", "\"\n- name: other\n---\n", "  # *a &b !!c 달\t\x1b[2J", "true", ""}
	examples := []settings.Example{{Item: "007", Criterion: "faults", Value: ""}, {Item: "1.10", Criterion: "faults", Value: "no|1e3", Why: "a: b\n#c"}}
	for _, file := range files {
		dir := t.TempDir()
		path := filepath.Join(dir, study.SettingsFile)
		if err := os.WriteFile(path, []byte(file), 0o666); err != nil {
			t.Fatal(err)
		}
		s, err := study.Create(dir, []byte("criteria: [{id: faults, type: multi, levels: [a, b]}]"))
		if err != nil {
			t.Fatal(err)
		}
		for i, prompt := range prompts {
			want, _ := settings.Parse(path, []byte(file))
			given := examples[:(len(prompts)-1-i)%3]
			want.Judges[0].Prompt, want.Judges[0].Examples = prompt, append(want.Judges[0].Examples, given...)
			if err := revise.Judge(s.As(""), "J", prompt, "faults", given); err != nil {
				t.Fatalf("%q in %q: %v", prompt, file, err)
			}
			text, _ := os.ReadFile(path)
			if got, _ := settings.Load(path); !reflect.DeepEqual(got, want) || strings.Count(string(text), "# Ours.") != 1 || strings.Contains(file, "cheap") != strings.Contains(string(text), "cheap") {
				t.Errorf("%q gave:\n%s", prompt, text)
			}
		}
	}
}
