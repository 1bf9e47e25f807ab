package dataset

import (
	"errors"
	"strings"
	"testing"

	"github.com/jury/jury/internal/problem"
)

// Whatever the bytes, a file gives whole items or an error that names it and a remedy.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"item,rater,criterion,value\n1,a,q,2\n", "Title\nid;ana;ben\n1;2,5;3\n", "id\tprompt\tresponse_x\ty_output\n1\tp\ta b c\td e f\n",
		`{"question":"q","response":{"role":"assistant","content":[{"type":"tool_use","input":{}}]},"human_scores":[1],"rater_ids":["a"]}`,
		`{"messages":[{"role":"user","content":"p"},{"role":"assistant","function_call":{"arguments":"{}"}}],"tools":[{"name":"f"}]}`,
		`{"chosen":[{"from":"human","value":"p"},{"from":"gpt","value":"a"}],"rejected":"b","responses":{"a":"x","b":"y"}}`,
		`{"eval":{"task":"t"},"samples":[{"id":1,"messages":[{"role":"assistant","content":"attachment://"}],"scores":{"s":{"value":{"a":"C"}}}}]}`,
		`{"results":{"results":[{"prompt":{"raw":"p"},"vars":{},"response":{"output":1},"gradingResult":{},"namedScores":{"a":1}}]}}`,
		`{"doc_id":0,"doc":{"question":"q"},"resps":[[["-1",0]]],"arguments":[["a\n\nq","b"]],"acc":1}`,
		`[{"id":1,"data":{"prompt":"p","answer":"r"},"annotations":[{"result":[{"type":"labels","value":{}},{"type":"chatmessage","value":{"chatmessage":{"role":"assistant"}}}]}]}]`,
		`{"uid":1,"model":"m","ans_id":1,"messages":[{"role":"assistant"}]}`, `{"prompt":["p"],"response":["r"]}`,
	} {
		f.Add(seed, uint8(0))
		f.Add(seed, uint8(Labels))
	}
	f.Fuzz(func(t *testing.T, content string, want uint8) {
		got, err := tryRead(Options{Want: Kind(want % 8), Stdin: strings.NewReader(content)}, "-")
		var fault *problem.Error
		if err != nil && (!errors.As(err, &fault) || fault.File == "" || fault.Remedy == "") {
			t.Errorf("%v names no file or no remedy", err)
		}
		for _, item := range got.items {
			if n := len(item.Responses); item.ID == "" || n < 1 || n > 2 || item.Models != nil && len(item.Models) != n {
				t.Errorf("got %s", sketch(item))
			}
		}
	})
}
