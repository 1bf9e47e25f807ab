package settings

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/yamlfile"
)

// Judge is a language model that answers the rubric. After Load, the limits hold their defaults where the file gave none.
type Judge struct {
	Name     string `yaml:"name"`
	Provider string `yaml:"provider"`
	Model    string `yaml:"model"`
	BaseURL  string `yaml:"base_url"` // may hold ${VARIABLES}
	APIKey   string `yaml:"api_key"`  // ${VARIABLE}, never the key itself

	Temperature *float64 `yaml:"temperature"`
	Samples     int      `yaml:"k_samples"`
	MaxItems    int      `yaml:"max_items"`
	Criteria    Names    `yaml:"criteria"`
	Where       Where    `yaml:"where"`

	Prompt     string    `yaml:"prompt"`
	Examples   []Example `yaml:"examples"`
	Pattern    string    `yaml:"pattern"` // finds the verdict in a free-text reply
	Structured *bool     `yaml:"structured"`
	Rationale  *bool     `yaml:"rationale"`

	MaxTokens     int     `yaml:"max_tokens"`
	ContextLength int     `yaml:"context_length"`
	Concurrency   int     `yaml:"concurrency"`
	Retries       *int    `yaml:"retries"`
	Timeout       float64 `yaml:"timeout_seconds"`
}

// Example is an item of the study that a judge is shown, with its right answer.
type Example struct {
	Item      string `yaml:"item"`
	Criterion string `yaml:"criterion"`
	Value     string `yaml:"value"`
	Why       string `yaml:"why,omitempty"`
}

// Names is one name or a list of them.
type Names []string

// UnmarshalYAML reads either form.
func (n *Names) UnmarshalYAML(decode func(any) error) error {
	var one string
	if decode(&one) == nil {
		*n = Names{one}
		return nil
	}
	return decode((*[]string)(n))
}

// Providers are the values of provider.
var Providers = []string{"openai", "anthropic", "ollama", "vllm", "gemini", "openrouter", "huggingface", "compatible"}

// The bounds of k_samples and concurrency.
const (
	MaxSamples     = 100
	MaxConcurrency = 1024
)

// KeyVariable names the variable that holds the key, or is empty if api_key names none.
func (j *Judge) KeyVariable() string {
	name, isVariable := strings.CutPrefix(strings.TrimSpace(j.APIKey), "$")
	name = strings.TrimSuffix(strings.TrimPrefix(name, "{"), "}")
	if !isVariable || strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		return ""
	}
	return name
}

// SendsSchema reports whether the server is asked to hold the reply to a schema.
func (j *Judge) SendsSchema() bool { return j.Pattern == "" && (j.Structured == nil || *j.Structured) }

// Explains reports whether the judge is asked for its reasons.
func (j *Judge) Explains() bool { return j.Rationale == nil || *j.Rationale }

// ExamplesWith lists the judge's examples, with these in place of those on one criterion.
func (j *Judge) ExamplesWith(criterion string, examples []Example) []Example {
	others := slices.DeleteFunc(slices.Clone(j.Examples), func(e Example) bool { return strings.EqualFold(e.Criterion, criterion) })
	return slices.Concat(others, examples)
}

// Judge finds a judge by its name, in any letter case. It returns nil if there is none.
func (s *Settings) Judge(name string) *Judge {
	at := slices.IndexFunc(s.Judges, func(j Judge) bool { return record.RaterKey(j.Name) == record.RaterKey(name) })
	if at < 0 {
		return nil
	}
	return &s.Judges[at]
}

func (j *Judge) complete() {
	j.Provider = strings.ToLower(strings.TrimSpace(j.Provider))
	if j.Provider == "" && j.BaseURL != "" || slices.Contains([]string{"openai-compatible", "llama.cpp"}, j.Provider) {
		j.Provider = "compatible"
	}
	j.Model, j.BaseURL = strings.TrimSpace(j.Model), strings.TrimSpace(j.BaseURL)
	j.Name = cmp.Or(strings.TrimSpace(j.Name), j.Model)
	j.Samples, j.MaxTokens, j.ContextLength = cmp.Or(j.Samples, 1), cmp.Or(j.MaxTokens, 4096), cmp.Or(j.ContextLength, 8192)
	j.Concurrency, j.Retries, j.Timeout = cmp.Or(j.Concurrency, 8), cmp.Or(j.Retries, new(6)), cmp.Or(j.Timeout, 300)
}

func (s *Settings) checkJudges(file yamlfile.File) error {
	for i := range s.Judges {
		j := &s.Judges[i]
		j.complete()
		pattern, err := regexp.Compile(j.Pattern)
		// No message repeats a value, since a key may have been pasted anywhere.
		for _, rule := range []struct {
			ok         bool
			key, takes string
		}{
			{slices.Contains(Providers, j.Provider), "provider", "one of " + strings.Join(Providers, ", ")},
			{j.Model != "", "model", "the model's name, as the provider spells it"},
			{s.Judge(j.Name) == j, "name", "a name that no other judge has"},
			{j.BaseURL != "" || j.Provider != "compatible", "base_url", "the server's address, which a compatible provider needs"},
			{j.APIKey == "" || j.KeyVariable() != "", "api_key", "the name of a variable, as in ${MY_KEY}; never the key itself, since this file belongs in git"},
			{j.Temperature == nil || *j.Temperature >= 0 && *j.Temperature <= 2, "temperature", "a number from 0 to 2"},
			{j.Samples > 0 && j.Samples <= MaxSamples, "k_samples", fmt.Sprintf("a number from 1 to %d", MaxSamples)},
			{j.MaxItems >= 0, "max_items", "a number of items"},
			{j.Pattern == "" || err == nil && pattern.NumSubexp() == 1, "pattern", `a regular expression with one group, such as 'Grade: (\d+)'`},
			{j.MaxTokens > 0, "max_tokens", "a number of tokens"},
			{j.ContextLength > 0, "context_length", "a number of tokens"},
			{j.Concurrency > 0 && j.Concurrency <= MaxConcurrency, "concurrency", fmt.Sprintf("a number from 1 to %d", MaxConcurrency)},
			{*j.Retries >= 0, "retries", "a number of 0 or more"},
			{j.Timeout > 0 && j.Timeout <= 86400, "timeout_seconds", "a number of seconds, up to a day"},
		} {
			if !rule.ok {
				return file.Fault(fmt.Sprintf("judges[%d].%s", i, rule.key), "the %s of judge %d cannot be used as it stands", rule.key, i+1).
					Fix("it takes %s", rule.takes)
			}
		}
	}
	return nil
}
