package llm

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/jury/jury/internal/llm/llmtest"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/settings"
)

const testKey = "sk-made-up-for-this-test"

func testRequest() Request {
	return Request{Model: "m", System: "Be fair.", User: "Judge this.", MaxTokens: 100, Context: 2048,
		Schema: []byte(`{"type":"object","properties":{"verdict":{"type":"string","enum":["1","2"]}},"required":["verdict"],"additionalProperties":false}`)}
}

func connect(t *testing.T, provider, address string, limits Limits) *Client {
	endpoint, err := Resolve(provider, address, "KEY", func(name string) string { return map[string]string{"KEY": testKey + "\n"}[name] })
	if err != nil {
		t.Fatal(err)
	}
	client := New(endpoint, limits)
	t.Cleanup(client.Close)
	return client
}

// play answers with the script, and after that with a good reply.
func play(t *testing.T, provider string, limits Limits, script ...llmtest.Answer) (Reply, []llmtest.Call, error) {
	server := llmtest.New(t, provider, func(c llmtest.Call) llmtest.Answer {
		if c.Number <= len(script) {
			return script[c.Number-1]
		}
		return llmtest.Answer{Text: "fine", Served: "m-2026"}
	})
	reply, err := connect(t, provider, server.URL, limits).Ask(t.Context(), testRequest())
	if said := reply.Text + reply.Detail; strings.Contains(said, testKey) || err != nil && strings.Contains(err.Error(), testKey) {
		t.Errorf("the key came back: %q, %v", said, err)
	}
	return reply, server.Calls(), err
}

var soon = map[string]string{"Retry-After-Ms": "1"}

func TestEveryProviderGetsItsOwnFormat(t *testing.T) {
	for _, provider := range settings.Providers {
		reply, calls, err := play(t, provider, Limits{})
		if want := (Reply{Text: "fine", Served: "m-2026", Usage: Usage{Input: 100, Output: 10}}); err != nil || reply != want {
			t.Fatalf("%s: %+v, %v", provider, reply, err)
		}
		want := llmtest.Call{Number: 1, Model: "m", Key: testKey, System: "Be fair.", User: "Judge this.", Schema: string(testRequest().Schema)}
		if calls[0] != want {
			t.Errorf("%s was sent %+v", provider, calls[0])
		}
	}
}

func TestEveryFormatSurvivesPassingFaults(t *testing.T) {
	for _, provider := range []string{"openai", "anthropic", "ollama"} {
		for name, fault := range map[string]llmtest.Answer{
			"429":          {Status: 429, Body: `{"error":{"message":"slow down"}}`, Header: soon},
			"500":          {Status: 500, Body: `{"error":"runner crashed"}`, Header: soon},
			"529":          {Status: 529, Body: `{"type":"error","error":{"type":"overloaded_error"}}`, Header: soon},
			"proxy's page": {Status: 502, Body: `<html>Bad gateway</html>`, Header: soon},
			"inside a 200": {Body: `{"error":{"code":502,"message":"upstream died"}}`, Header: soon},
			"in a choice":  {Body: `{"choices":[{"finish_reason":"error","message":{"content":"{\"verdict\":\"1\"}"}}]}`, Header: soon},
			"broken JSON":  {Body: `{"choices":[{"message":{"content":"1"`},
			"hang-up":      {Text: "1", End: llmtest.HangUp},
			"stall":        {End: llmtest.Stall},
		} {
			t.Run(provider+" "+name, func(t *testing.T) {
				t.Parallel()
				limits := Limits{Retries: 4}
				if fault.End == llmtest.Stall {
					limits.Timeout = 300 * time.Millisecond
				}
				if reply, calls, err := play(t, provider, limits, fault); err != nil || reply.Text != "fine" || len(calls) < 2 {
					t.Errorf("%+v after %d calls, %v", reply, len(calls), err)
				}
				limits.Retries = 0
				if reply, _, err := play(t, provider, limits, fault); err != nil || reply.Failure != record.FailedUnreachable {
					t.Errorf("with no retries: %+v, %v", reply, err)
				}
			})
		}
	}
}

func TestFailuresAreNamedAndNotRetried(t *testing.T) {
	for _, c := range []struct {
		provider string
		answer   llmtest.Answer
		want     record.Failure
	}{
		{"openai", llmtest.Answer{Text: `{"verdict":"2"}`, End: llmtest.Length}, record.FailedCut},
		{"anthropic", llmtest.Answer{Text: `{"verdict":"2"}`, End: llmtest.Length}, record.FailedCut},
		{"ollama", llmtest.Answer{Text: `{"verdict":"2"}`, End: llmtest.Length}, record.FailedCut},
		{"ollama", llmtest.Answer{Body: `{"message":{"content":"2"},"done":false}`}, record.FailedCut},
		{"anthropic", llmtest.Answer{Body: `{"content":[],"stop_reason":"model_context_window_exceeded"}`}, record.FailedCut},
		{"openai", llmtest.Answer{Text: "I cannot.", End: llmtest.Refusal}, record.FailedRefused},
		{"anthropic", llmtest.Answer{Text: "2", End: llmtest.Refusal}, record.FailedRefused},
		{"openai", llmtest.Answer{Body: `{"choices":[{"finish_reason":"content_filter","message":{"content":"2"}}]}`}, record.FailedRefused},
		{"openai", llmtest.Answer{Status: 400, Body: `{"error":{"code":"context_length_exceeded"}}`}, record.FailedTooLong},
		{"anthropic", llmtest.Answer{Status: 400, Body: `{"error":{"message":"prompt is too long: 300000 tokens"}}`}, record.FailedTooLong},
		{"vllm", llmtest.Answer{Status: 400, Body: `{"object":"error","message":"This model's maximum context length is 4096"}`}, record.FailedTooLong},
		{"compatible", llmtest.Answer{Status: 413, Body: `too big`}, record.FailedTooLong},
		{"openai", llmtest.Answer{Status: 400, Body: `{"error":{"message":"bad field for ` + testKey + `"}}`}, record.FailedRejected},
		{"openai", llmtest.Answer{Status: 500, Body: `{}`, Header: map[string]string{"x-should-retry": "false"}}, record.FailedRejected},
		{"compatible", llmtest.Answer{Body: `<html>Welcome</html>`}, record.FailedRejected},
		{"compatible", llmtest.Answer{Text: strings.Repeat("x", maxReply)}, record.FailedCut},
	} {
		if reply, calls, err := play(t, c.provider, Limits{Retries: 3}, c.answer); err != nil || reply.Failure != c.want || len(calls) != 1 {
			t.Errorf("%s, %.80s: %q after %d calls, %v; want %q", c.provider, c.answer.Body, reply.Failure, len(calls), err, c.want)
		}
	}
}

func TestWhatNoRetryCanMendStopsAtOnce(t *testing.T) {
	elsewhere := llmtest.New(t, "openai", func(llmtest.Call) llmtest.Answer { return llmtest.Answer{} })
	for _, c := range []struct {
		provider string
		status   int
		body     string
		header   map[string]string
		want     string
	}{
		{"openai", 401, `{"error":{"message":"Incorrect API key provided: ` + testKey + `"}}`, nil, "refused the key in KEY"},
		{"gemini", 400, `[{"error":{"code":400,"message":"API key not valid."}}]`, nil, "refused the key"},
		{"openrouter", 200, `{"error":{"code":401,"message":"No auth"}}`, nil, "refused the key"},
		{"ollama", 404, `{"error":"model 'm' not found"}`, nil, "does not know the model m"},
		{"openrouter", 400, `{"error":{"message":"m is not a valid model ID"}}`, nil, "does not know the model"},
		{"openai", 429, `{"error":{"type":"insufficient_quota"}}`, nil, "used up"},
		{"openai", 429, `{"error":{"code":"project_spend_limit_exceeded"}}`, nil, "used up"},
		{"anthropic", 400, `{"error":{"type":"billing_error"}}`, nil, "used up"},
		{"gemini", 429, `[{"error":{"details":[{"violations":[{"quotaId":"RequestsPerDayPerProject"}]}]}}]`, nil, "used up"},
		{"huggingface", 402, `{"error":"out of credit"}`, nil, "used up"},
		{"openai", 429, `{}`, map[string]string{"Retry-After": "7200"}, "pause of 2h"},
		{"anthropic", 307, `{}`, map[string]string{"Location": elsewhere.URL}, "another address"},
	} {
		_, calls, err := play(t, c.provider, Limits{Retries: 3}, llmtest.Answer{Status: c.status, Body: c.body, Header: c.header})
		if err == nil || !strings.Contains(err.Error(), c.want) || problem.Remedy(err) == "" || len(calls) != 1 {
			t.Errorf("%s %d %s: %v after %d calls", c.provider, c.status, c.body, err, len(calls))
		}
	}
	if len(elsewhere.Calls()) > 0 {
		t.Error("a redirect was followed")
	}
}

func TestWaitsFollowTheServer(t *testing.T) {
	for _, c := range []struct {
		status int
		header http.Header
		body   string
		want   time.Duration
	}{
		{429, http.Header{"Retry-After": {"7"}}, `{}`, 7 * time.Second},
		{429, http.Header{"Retry-After": {"7"}, "Retry-After-Ms": {"1500"}}, `{}`, 1500 * time.Millisecond},
		{429, http.Header{}, `[{"error":{"message":"quota","details":[{"violations":[{"quotaId":"PerMinute"}]},{"retryDelay":"12s"}]}}]`, 12 * time.Second},
		{402, http.Header{"Retry-After": {"2"}}, `{"error":{"metadata":{"limit_source":"openrouter_in_flight_budget"}}}`, 2 * time.Second},
		{503, http.Header{"Retry-After": {"soon"}}, `{}`, 0},
	} {
		f, _ := findFault(c.status, c.header, c.body)
		if got := connect(t, "compatible", "http://127.0.0.1:1", Limits{}).weigh(f, "m"); !got.retry || got.wait != c.want {
			t.Errorf("%v %s: %+v", c.header, c.body, got)
		}
	}
	dated := fault{header: http.Header{"Retry-After": {time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)}}}
	if wait := dated.wait(); wait < 50*time.Minute || wait > time.Hour {
		t.Errorf("a date an hour ahead gives %v", wait)
	}
	for attempt, most := range map[int]time.Duration{0: firstWait, 3: 8 * firstWait, 70: maxBackoff} {
		if wait := backoff(attempt, 0); wait > most || wait < most*3/4 {
			t.Errorf("attempt %d waits %v", attempt, wait)
		}
	}
}

func TestAWaitCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := llmtest.New(t, "openai", func(llmtest.Call) llmtest.Answer {
		return llmtest.Answer{Status: 429, Body: "{}", Header: map[string]string{"Retry-After": "280"}}
	})
	_, err := connect(t, "openai", server.URL, Limits{Retries: 3, OnRetry: func(string) { cancel() }}).Ask(ctx, testRequest())
	if !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestAServerThatIsDownStopsTheRunAndIsNotNamed(t *testing.T) {
	t.Parallel()
	gone := httptest.NewServer(nil)
	gone.Close()
	_, err := connect(t, "compatible", gone.URL, Limits{Retries: 6}).Ask(t.Context(), testRequest())
	if err == nil || !strings.Contains(err.Error(), "cannot be reached") || strings.Contains(err.Error(), "127.0.0.1") {
		t.Error(err)
	}
}

// Resolve contacts nobody, so it can be shown the providers' real addresses.
func TestAKeyGoesOnlyToItsOwnProvider(t *testing.T) {
	for _, c := range []struct{ provider, address, ollamaHost, url, key string }{
		{"openai", "", "", "https://api.openai.com/v1/chat/completions", "OPENAI_API_KEY"},
		{"openai", "https://proxy.example/v1/", "", "https://proxy.example/v1/chat/completions", ""},
		{"openai", "http://api.openai.com/v1", "", "http://api.openai.com/v1/chat/completions", ""},
		{"anthropic", "https://api.anthropic.com/v1", "", "https://api.anthropic.com/v1/messages", "ANTHROPIC_API_KEY"},
		{"gemini", "", "", "https://generativelanguage.googleapis.com/v1beta/openai/chat/completions", "GEMINI_API_KEY"},
		{"openrouter", "", "", "https://openrouter.ai/api/v1/chat/completions", "OPENROUTER_API_KEY"},
		{"huggingface", "", "", "https://router.huggingface.co/v1/chat/completions", "HF_TOKEN"},
		{"vllm", "http://gpu.example:9000", "", "http://gpu.example:9000/v1/chat/completions", "VLLM_API_KEY"},
		{"ollama", "", "", "http://127.0.0.1:11434/api/chat", ""},
		{"ollama", "", "gpu.example", "http://gpu.example:11434/api/chat", ""},
		{"ollama", "http://gpu.example:1/v1", "other.example", "http://gpu.example:1/api/chat", ""},
		{"ollama", "", "https://ollama.com", "https://ollama.com/api/chat", "OLLAMA_API_KEY"},
		{"compatible", "https://x.example/a/chat/completions?v=1", "", "https://x.example/a/chat/completions?v=1", ""},
	} {
		e, err := Resolve(c.provider, c.address, "", func(name string) string {
			if name == "OLLAMA_HOST" {
				return c.ollamaHost
			}
			return name
		})
		if err != nil || e.url.String() != c.url || e.key != c.key {
			t.Errorf("%s at %q: %v with the key %q, %v", c.provider, c.address, e.url, e.key, err)
		}
	}
	unset := func(string) string { return "" }
	if _, err := Resolve("openai", "", "", unset); err == nil || !strings.Contains(err.Error(), "OPENAI_API_KEY is not set") {
		t.Error(err)
	}
	if _, err := Resolve("compatible", "localhost:8080", "", unset); err == nil {
		t.Error("an address with no scheme was taken")
	}
}
