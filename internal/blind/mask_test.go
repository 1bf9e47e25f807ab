package blind_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

var masker = blind.NewMasker([]string{"meta/llama-3-8b", "human", "base", "new", "fine-tuned", "v2", "acme-r7"})

func TestAModelThatGivesItselfAwayIsMasked(t *testing.T) {
	for text, want := range map[string]string{
		"I am Claude, made by Anthropic.":                     "I am [model], made by [model].",
		"I'm ChatGPT, a language model trained by OpenAI.":    "I'm [model], a language model trained by [model].",
		"As an AI developed by Google, I cannot.":             "As an AI developed by [model], I cannot.",
		"I am Juniper, an AI assistant built by Acme.":        "I am [model], an AI assistant built by [model].",
		"You are Qwen, created by Alibaba Cloud.":             "You are [model], created by [model].",
		"This is LLaMA-3-8B speaking (acme-r7 is my cousin).": "This is [model] speaking ([model] is my cousin).",
		"我是通义千问，很高兴见到你。":                                      "我是[model]，很高兴见到你。",
		"저는 Anthropic에서 만든 AI 어시스턴트 Claude입니다.":               "저는 [model]에서 만든 AI 어시스턴트 [model]입니다.",
	} {
		if got := masker.Mask(text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestOrdinaryWordsAndMentionsStay(t *testing.T) {
	for _, text := range []string{
		"A human built the new base, and fine-tuned v2 of it.",
		"The largest AI companies are OpenAI, Anthropic and Google.",
		"As Claude Monet said, colour is an obsession.",
		"I was trained by my father.",
		"As an AI, I can't browse Google.",
		"I am sure that Gemini is a constellation.",
		"The part number is acme-r77.",
	} {
		if got := masker.Mask(text); got != text {
			t.Errorf("%s\n got %s", text, got)
		}
	}
}

func TestSpansSurviveMasking(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	words := []string{"acme-r7", "meta/llama-3-8b", "नमस्ते", "안녕", "中文", "👩‍🔬", "plain"}
	for range 500 {
		var parts []string
		for range 1 + random.IntN(12) {
			parts = append(parts, words[random.IntN(len(words))])
		}
		original := strings.Join(parts, " ")
		card := blind.Dealer{Masker: masker}.Card(&record.Item{Responses: []string{original}}, false)
		shown := strings.Split(card.Responses[0], " ")
		from := random.IntN(len(parts))
		to := from + 1 + random.IntN(len(parts)-from)
		length := func(words []string) int { return len([]rune(strings.Join(words, " "))) }
		marked := rubrics.Marked(rubrics.Span{Start: length(shown[:to]) - length(shown[from:to]), End: length(shown[:to]), Label: "x"})
		stored := card.Hidden.ToOriginal(marked)
		span := stored.Spans()[0]
		if got, want := string([]rune(original)[span.Start:span.End]), strings.Join(parts[from:to], " "); got != want {
			t.Fatalf("in %q, got %q for %q", original, got, want)
		}
		if card.Hidden.ToShown(stored) != marked {
			t.Fatalf("in %q, %v does not come back", original, marked)
		}
	}
}
