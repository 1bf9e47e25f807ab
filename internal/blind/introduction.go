package blind

import (
	"regexp"
	"strings"
	"sync"
)

// An introduction is a sentence in which a model, or its system prompt, says what it is or who made it.
// Cues find the candidates cheaply; only those meet a regular expression.

var englishCues = []string{"i am ", "i'm ", "i’m ", "i was ", "i have been ", "i've been ", "my ", "as ", "you are ", "you're ", "call me "}

var otherCues = []string{
	"私は", "わたしは", "私の名前", "저는", "나는", "제 이름은", "我是", "我叫", "作为", "मैं ", "मेरा नाम",
	"soy ", "je suis ", "ich bin ", "eu sou ", "sono ",
}

const (
	products = `chat ?gpt|gpt|claude|gemini|gemma|bard|palm|llama|mistral|mixtral|le chat|qwen|tongyi qianwen|deepseek|grok|` +
		`copilot|bing|vicuna|alpaca|koala|phi|command r|kimi|ernie bot|ernie|chatglm|glm|falcon|zephyr|nemotron|granite|olmo|` +
		`open ?assistant|meta ai`
	makers = `open ?ai|anthropic|google deepmind|google|deepmind|meta|facebook|microsoft|mistral ai|alibaba cloud|alibaba|x\.?ai|` +
		`cohere|lmsys|baidu|moonshot ai|zhipu ai|nvidia|amazon|ibm|databricks|hugging ?face`
	otherScripts = `通义千问|文心一言|阿里云|阿里巴巴|深度求索|百度|智谱|谷歌|月之暗面|클로드|앤트로픽|오픈AI|구글|제미나이|クロード|グーグル|アンソロピック`
	version      = `(?:[- ]?v?\d+(?:\.\d+)*[a-z]?|[- ](?:sonnet|opus|haiku|pro|flash|ultra|turbo|mini|instruct|chat|r1))*`

	aName    = `(?-i:[A-Z][\w-]*(?:\.\w+)*(?: (?:[A-Z]\w+|\d)[\w-]*(?:\.\w+)*){0,3})`
	bold     = `[*_"“”]*`
	iAm      = `(?:i am|i['’]m|my name is|call me|you are|you['’]re|as)(?: called| named| actually| just| only)?`
	anAI     = `(?:an?|the|your|[\w-]+['’]s) (?:[\w-]+,? ){0,4}?(?:ai|language model|assistant|chatbot|llm|artificial intelligence)(?: language| model| assistant| system| chatbot)*`
	madeBy   = `(?:trained|created|developed|made|built|designed|fine-tuned|powered|programmed)(?: and \w+)? (?:by|at) (?:(?:the )?(?:researchers|team|engineers|people) (?:at|from|of) )?`
	sentence = 320 // bytes looked at after a cue
)

type patterns struct{ known, direct, described, otherAI *regexp.Regexp }

var compiled = sync.OnceValue(func() patterns {
	known := `(?:(?:` + products + `)` + version + `|` + makers + `)\b`
	return patterns{
		known: regexp.MustCompile(`(?i)\b` + known + `|` + otherScripts),
		// "I am Claude." but not "As Claude Monet said"; "I was trained by Google" but not "by my father".
		direct: regexp.MustCompile(`^(?i:` + iAm + ` ` + bold + `(?:` + products + `)` + version + bold + `(?:$|[,.!;:—–]| [(-]| (?:and|from|by|made|here|an?)\b)` +
			`|(?:i am|i['’]m|i was|i have been|i['’]ve been)(?: an? (?:\w+ )?model,?)?(?: originally| not)? (?:` + madeBy + `|based on (?:the )?)` + bold + known +
			`|my (?:creators?|makers?|developers?)(?: is| are| at|,) ` + known + `)`),
		// "I am Juniper, an AI assistant built by Acme": the groups catch names that no list knows.
		described: regexp.MustCompile(`^(?i:` + iAm + ` (?:` + bold + `(` + aName + `)` + bold + `, )?` + anAI + `\b` +
			`(?:,? (?:called|named) ` + bold + `(` + aName + `)` + bold + `)?` +
			`(?:,?(?: (?:that|which|who) (?:was|is))? (?:` + madeBy + `|from )` + bold + `(` + aName + `))?)`),
		otherAI: regexp.MustCompile(`\b(?:AI|IA|KI)\b|(?i:モデル|アシスタント|です|申します|모델|어시스턴트|인공지능|입니다|模型|助手|人工智能|मॉडल|सहायक|model|mod[eè]l|asistente|assist)`),
	}
})

// knownNames finds products and makers in a part of a text that starts at an offset.
func knownNames(part string, at int) (found []Extent) {
	for _, name := range compiled().known.FindAllStringIndex(part, -1) {
		found = append(found, Extent{at + name[0], at + name[1]})
	}
	return found
}

func englishIntroduction(text, lower, cue string, at int) (found []Extent) {
	if !plausible(text, lower, cue, at) {
		return nil
	}
	s := sentenceAt(text, at)
	groups := compiled().described.FindStringSubmatchIndex(s)
	for i := 2; i < len(groups); i += 2 {
		if groups[i] >= 0 {
			found = append(found, Extent{at + groups[i], at + groups[i+1]})
		}
	}
	// "As an AI, I can't browse Google" names no maker.
	switch {
	case len(found) > 0 || compiled().direct.MatchString(s):
		return append(found, knownNames(s, at)...)
	case groups != nil:
		return knownNames(s[:groups[1]+len(basedOn(s[groups[1]:]))], at)
	}
	return nil
}

func otherIntroduction(text, cue string, at int) []Extent {
	s := sentenceAt(text, at)
	name := compiled().known.FindStringIndex(s)
	if name != nil && (name[0] <= len(cue)+len("、") || compiled().otherAI.MatchString(s) && speaksOfMaking(s)) {
		return knownNames(s, at)
	}
	return nil
}

// plausible spares the regular expressions the commonest uses of the commonest cues.
func plausible(text, lower, cue string, at int) bool {
	rest := lower[at+len(cue):]
	switch cue {
	case "my ":
		return hasAnyPrefix(rest, "name ", "creator", "maker", "developer")
	case "as ":
		return text[at] == 'A' || strings.HasSuffix(lower[:at], ", ") || at == 0
	}
	return true
}

func basedOn(rest string) string {
	if hasAnyPrefix(strings.TrimLeft(rest, ", "), "based on ", "built on ", "by ", "of ", "(") {
		return rest
	}
	return ""
}

func speaksOfMaking(s string) bool {
	for _, word := range []string{
		"開発", "訓練", "作成", "作られ", "개발", "훈련", "만든", "만들", "开发", "训练", "研发", "创建", "推出", "द्वारा",
		" por ", " par ", " von ", " da ", " pela ", " de ",
	} {
		if strings.Contains(s, word) {
			return true
		}
	}
	return false
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

func sentenceAt(text string, at int) string {
	s := text[at:min(len(text), at+sentence)]
	for _, stop := range []string{"\n", ". ", "! ", "? ", "。", "！", "？", "।"} {
		s, _, _ = strings.Cut(s, stop)
	}
	return s
}
