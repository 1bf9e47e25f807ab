package dataset

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/jury/jury/internal/record"
)

// sketch is an item on one line, without its id if that is a hash.
func sketch(item *record.Item) string {
	id := item.ID
	if len(id) >= 15 && id[0] == 'h' {
		id = "#" + id[15:]
	}
	text := fmt.Sprintf("%s %q %q %v %v", id, item.PromptText(), item.Responses, item.Models, item.Meta)
	if item.Context+item.Reference != "" {
		text += fmt.Sprintf(" %q %q", item.Context, item.Reference)
	}
	return text
}

func TestItemShapes(t *testing.T) {
	for _, c := range []struct {
		name, content string
		fields        Fields
		want          []string
	}{
		{"plain", `{"id":7,"prompt":"p","response":"r","model":"m","topic":"t","metadata":{"lang":"hi"}}`, Fields{},
			[]string{`7 "p" ["r"] [m] [{topic t} {lang hi}]`}},
		{"usual names", "Question,Answer,Contexts,Ground Truth\np,\"a\r\nb\",c,g\r\n", Fields{}, []string{`# "p" ["a\nb"] [] [] "c" "g"`}},
		{"instruction and input", `[{"instruction":"i","input":"x","output":true},{"instruction":"i","input":"","output":null}]`, Fields{},
			[]string{`# "i\n\nx" ["true"] [] []`, `# "i" [""] [] []`}},
		{"repeats", "prompt,response\np,r\np,r\n", Fields{}, []string{`# "p" ["r"] [] []`, `#-2 "p" ["r"] [] []`}},
		{"a pair", "id,prompt,response_a,response_b,model_a,model_b\n1,p,x,,m,n\n", Fields{}, []string{`1 "p" ["x" ""] [m n] []`}},
		{"a question's id", "question_id,model,question,answer\n1,m,p,r\n", Fields{}, []string{`1-m "p" ["r"] [m] []`}},
		{"paths", `{"in":{"q":"p","k":1},"out":[{"t":"no"},{"t":"r"}]}`, Fields{Prompt: []string{"in.q"}, Response: []string{"out[-1].t"}, Model: FileName},
			[]string{`# "p" ["r"] [data] [{in.k 1} {out [{"t":"no"},{"t":"r"}]}]`}},
		{"a column per model", "id,prompt,m,n\n1,p,x,y\n", Fields{Response: []string{"m", "n"}}, []string{`1-m "p" ["x"] [m] []`, `1-n "p" ["y"] [n] []`}},
		{"model columns by name", "id,prompt,response_m-1.5,n_output\n1,p,a b c,d e f\n", Fields{},
			[]string{`1-m-1.5 "p" ["a b c"] [m-1.5] []`, `1-n "p" ["d e f"] [n] []`}},
		{"models as keys", `{"id":1,"prompt":"p","responses":{"m":"x","n":"y"}}`, Fields{}, []string{`1-m "p" ["x"] [m] []`, `1-n "p" ["y"] [n] []`}},
		{"an API's reply", `{"prompt":"p","response":{"model":"secret","choices":[{"message":{"role":"assistant","content":"r"}}]}}`, Fields{},
			[]string{`# "p" ["r"] [secret] []`}},
		{"an object that names its model", `{"prompt":"p","response":{"model":"secret","text":"r"}}`, Fields{}, []string{`# "p" ["r"] [secret] []`}},
		{"ShareGPT", `{"conversations":[{"from":"human","value":"p"},{"from":"gpt","value":"r"}]}`, Fields{}, []string{`# "p" ["r"] [] []`}},
		{"a bare list of messages", `[{"role":"user","content":"p"},{"role":"assistant","content":"r"}]`, Fields{}, []string{`# "p" ["r"] [] []`}},
		{"two conversations", `{"chosen":[{"role":"user","content":"p"},{"role":"assistant","content":"x"}],` +
			`"rejected":[{"role":"user","content":"p"},{"role":"assistant","content":"y"}]}`, Fields{}, []string{`# "p" ["x" "y"] [] []`}},
		{"Anthropic", `{"model":"secret","system":"s","messages":[{"role":"user","content":[{"type":"text","text":"p"},{"type":"image"}]},
			{"role":"assistant","content":[{"type":"tool_use","id":"toolu_1","name":"f","input":{"a":1}}]},
			{"role":"user","content":[{"type":"tool_result","tool_use_id":"toolu_1","content":"42"}]},{"role":"assistant","content":"r"}]}`, Fields{},
			[]string{`# "system: s\n\nuser: p\n\n[image]" ["[tool call] f\n` + "```json\\n{\\\"a\\\": 1}\\n```" + `\n\n[tool result]\n42\n\nr"] [secret] []`}},
		{"OpenAI", `{"messages":[{"role":"user","content":"p"},
			{"role":"assistant","content":null,"tool_calls":[{"id":"call_1","function":{"name":"f","arguments":"{\"a\":1}"}}]},
			{"role":"tool","tool_call_id":"call_1","content":"42"},{"role":"assistant","content":"r"}]}`, Fields{},
			[]string{`# "p" ["[tool call] f\n` + "```json\\n{\\\"a\\\": 1}\\n```" + `\n\n[tool result]\n42\n\nr"] [] []`}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for _, item := range read(t, Options{Fields: c.fields}, save(t, "data.txt", c.content)).items {
				got = append(got, sketch(item))
			}
			if got, want := strings.Join(got, "\n"), strings.Join(c.want, "\n"); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func TestUnclearFieldsAreListedOrPicked(t *testing.T) {
	path := save(t, "data.jsonl", `{"ask":"What is the time?","got":{"words":"It is late at night."}}`)
	_, err := Open(path, Options{})
	wantFault(t, err, "data.jsonl", "--response", "ask, got.words")
	_, err = Open(path, Options{Fields: Fields{Response: []string{"got.words"}}})
	wantFault(t, err, "--prompt")
	_, err = Open(path, Options{Fields: Fields{Response: []string{"gott"}}})
	wantFault(t, err, `no field "gott"`, "got.words")

	asked := 0
	files, err := OpenAll([]string{path, path}, Options{}, func(u *Unclear) (Fields, error) {
		if asked++; u.Fields[1].Values[0] != "It is late at night." {
			return Fields{}, errors.New("no preview")
		}
		return Fields{Prompt: []string{"ask"}, Response: []string{u.Fields[1].Name}}, nil
	})
	if CloseAll(files); err != nil || len(files) != 2 || asked != 1 {
		t.Errorf("%d files after %d questions: %v", len(files), asked, err)
	}
}

func TestFaultyItemsNameTheLine(t *testing.T) {
	const good = `{"prompt":"p","response":"r"}` + "\n"
	for content, phrase := range map[string]string{
		good + `{"prompt":"p"}`:                 "has no response",
		good + `{"prompt":"p","resp`:            "middle of a record",
		good + `{"prompt":"p","response":"r",}`: "trailing comma",
		good + `{'prompt':'p'}`:                 "not valid JSON",
		good + `"text"`:                         "JSON object",
	} {
		_, err := tryRead(Options{}, save(t, "data.jsonl", content))
		wantFault(t, err, "data.jsonl:2:", phrase)
	}
}
