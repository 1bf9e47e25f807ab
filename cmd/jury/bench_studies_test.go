package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jury/jury/internal/studytest"
)

// shape is a study to generate. Each item has four labels on each criterion, unless raters is 0.
type shape struct {
	name                                 string
	items, raters, criteria, size, turns int
}

var shapes = []shape{
	{"labels=100", 25, 4, 1, 600, 1},
	{"labels=10k", 2500, 4, 1, 600, 1},
	{"labels=1M", 250_000, 4, 1, 600, 1},
	{"raters=500", 2500, 500, 1, 600, 1},
	{"criteria=20", 125, 4, 20, 600, 1},
	{"responses=1MB", 25, 4, 1, 1 << 20, 1},
	{"turns=50", 250, 4, 1, 600, 50},
}

// generate makes the study in a new folder, beside the files that it was made from.
func (s shape) generate(b *testing.B) (dir string) {
	dir, random := b.TempDir(), rand.New(rand.NewPCG(uint64(s.items), 1))
	words := strings.Fields("the model answered with **care** and `code`, though a step was missing. 答案 naïve because\u00a0so")
	prose := func(size int) string {
		var text strings.Builder
		for text.Len() < size {
			text.WriteString(words[random.IntN(len(words))] + []string{" ", "\n\n", "\n- "}[max(0, random.IntN(60)-57)])
		}
		return text.String()
	}
	write := func(name, head string, item func(w *bufio.Writer, n int)) {
		file, err := os.Create(filepath.Join(dir, name))
		studytest.Must(b, err)
		defer file.Close()
		w := bufio.NewWriter(file)
		_, _ = w.WriteString(head)
		for n := range s.items {
			item(w, n)
		}
		studytest.Must(b, w.Flush())
	}
	type message struct {
		Role    string `json:"role"`
		Content string `json:"content"`
	}
	write("items.jsonl", "", func(w *bufio.Writer, n int) {
		var messages []message
		for turn := range s.turns - 1 {
			messages = append(messages, message{[]string{"assistant", "user"}[turn%2], prose(400)})
		}
		conversation, _ := json.Marshal(append(messages, message{"user", fmt.Sprint("Question ", n/4)}))
		response, _ := json.Marshal(prose(s.size))
		fmt.Fprintf(w, `{"id":"i%d","messages":%s,"response":%s,"model":"maker-%d","topic":"t%d"}`+"\n", n, conversation, response, n%4, n%7)
	})
	rubric := "criteria:\n"
	for c := range s.criteria {
		rubric += fmt.Sprintf("  - {id: c%d, type: scale, range: 1..5}\n", c)
	}
	writeFile(b, filepath.Join(dir, "r.yaml"), rubric)
	files := []string{"items.jsonl"}
	if s.raters > 0 {
		files = append(files, "labels.csv")
		write("labels.csv", "item,rater,criterion,value\n", func(w *bufio.Writer, n int) {
			first := random.IntN(s.raters)
			for c := range s.criteria {
				truth := 1 + random.IntN(5)
				for r := range 4 {
					fmt.Fprintf(w, "i%d,r%d,c%d,%d\n", n, (first+r)%s.raters, c, min(max(truth+(random.IntN(7)-3)/3, 1), 5))
				}
			}
		})
	}
	jury(b, dir, append([]string{"init", "s", "--rubric", "r.yaml"}, files...)...)
	return filepath.Join(dir, "s")
}
