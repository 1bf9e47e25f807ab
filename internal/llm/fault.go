package llm

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
)

// fault is a server's account of what went wrong.
type fault struct {
	status  int
	header  http.Header
	body    gjson.Result // the error itself: an object, or on Ollama a string
	message string
}

// findFault looks for an error in a response, which one with status 200 may hold too.
func findFault(status int, header http.Header, raw string) (f fault, found bool) {
	body := gjson.Parse(raw)
	if body.IsArray() {
		body = body.Get("0")
	}
	f = fault{status: status, header: header, body: body}
	for _, path := range []string{"error", "choices.0.error"} {
		if e := body.Get(path); e.IsObject() || e.Str != "" {
			f.body, found = e, true
		}
	}
	if status/100 == 2 {
		if !found && body.Get("choices.0.finish_reason").Str != "error" {
			return f, false
		}
		if f.status = int(f.body.Get("code").Int()); f.status < 400 || f.status > 599 {
			f.status = http.StatusBadGateway
		}
	}
	f.message = cmp.Or(f.body.Get("message").Str, f.body.Get("detail").Str, f.body.Str, http.StatusText(f.status))
	return f, true
}

func (f fault) says(phrases ...string) bool {
	text := strings.ToLower(f.body.Raw)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// outcome is what one attempt came to: a reply or a failure, perhaps worth another try, or a reason to stop.
type outcome struct {
	reply Reply
	retry bool
	wait  time.Duration // that the server asked for
	stop  *problem.Error
}

const longestWait = 5 * time.Minute

func (c *Client) weigh(f fault, model string) outcome {
	said := fmt.Sprintf("%d %s", f.status, c.scrub(f.message))
	failed := func(why record.Failure) outcome { return outcome{reply: Reply{Failure: why, Detail: said}} }
	switch {
	case f.outOfCredit():
		return outcome{stop: problem.New("credit or quota is used up (%s)", said).Fix("add credit or raise the limit, then run again")}
	case f.status == http.StatusRequestEntityTooLarge, f.says("context_length_exceeded", "exceed_context_size", "maximum context length",
		"exceeds the context", "exceeds the available context", "prompt is too long", "exceeds the maximum number of tokens", "request too large"):
		return failed(record.FailedTooLong)
	case f.says("content_filter", "content_policy", "requires moderation", "invalid_prompt"):
		return failed(record.FailedRefused)
	case f.status == http.StatusUnauthorized, f.says("api key not valid", "api_key_invalid", "invalid_api_key", "pass a valid api key"):
		// The server's own words are left out, since they may quote part of the key.
		if c.endpoint.keyName == "" {
			return outcome{stop: problem.New("the server wants a key (%d)", f.status).Fix("name the variable that holds it in study.yaml: api_key: ${VARIABLE}")}
		}
		return outcome{stop: problem.New("the server refused the key in %s (%d)", c.endpoint.keyName, f.status).Fix("put a valid key in that variable")}
	case f.status == http.StatusForbidden:
		return outcome{stop: problem.New("the server denied access to %s (%s)", model, said).Fix("check that the key may use this model")}
	case f.status == http.StatusNotFound, f.says("model_not_found", "model_not_supported", "not a valid model"):
		return outcome{stop: problem.New("the server does not know the model %s (%s)", model, said).
			Fix("check model and base_url in study.yaml; Ollama needs the model pulled first")}
	case f.status/100 == 3:
		return outcome{stop: problem.New("the server points to another address (%d), and jury does not follow with your data", f.status).
			Fix("put the final address in base_url")}
	case !f.passing():
		return failed(record.FailedRejected)
	case f.wait() > longestWait:
		return outcome{stop: problem.New("the server asks for a pause of %s (%s)", f.wait().Round(time.Minute), said).Fix("run again later")}
	}
	again := failed(record.FailedUnreachable)
	again.retry, again.wait = true, f.wait()
	return again
}

func (f fault) outOfCredit() bool {
	if f.status == http.StatusPaymentRequired {
		return !f.says("openrouter_in_flight_budget") || f.header.Get("Retry-After") == ""
	}
	return f.says("insufficient_quota", "credit_balance_exhausted", "_spend_limit_exceeded", "_usage_limit_exceeded",
		"billing_error", "enforced_spend_limit_reached", "credit balance is too low", "api usage limits") ||
		f.status == http.StatusTooManyRequests && f.says("perday")
}

// passing reports whether the same request may succeed later.
func (f fault) passing() bool {
	if advice, err := strconv.ParseBool(f.header.Get("x-should-retry")); err == nil {
		return advice
	}
	return f.status >= 500 || slices.Contains([]int{
		http.StatusPaymentRequired, http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests,
	}, f.status)
}

func (f fault) wait() time.Duration {
	after := f.header.Get("Retry-After")
	for _, text := range []string{f.header.Get("Retry-After-Ms") + "ms", after + "s", f.body.Get("details.#(retryDelay).retryDelay").Str} {
		if wait, err := time.ParseDuration(text); err == nil {
			return wait
		}
	}
	if until, err := http.ParseTime(after); err == nil {
		return time.Until(until)
	}
	return 0
}
