package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-cleanhttp"
	"github.com/hashicorp/go-retryablehttp"
	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
)

// Request asks for one reply.
type Request struct {
	Model        string
	System, User string
	Schema       json.RawMessage // nil for free text
	Temperature  *float64        // nil leaves it to the provider
	MaxTokens    int
	Context      int // in tokens; only Ollama is told
}

// Reply is a model's answer. If it failed, Text is whatever came all the same.
type Reply struct {
	Text    string
	Served  string // the model, as the server names it
	Usage   Usage
	Failure record.Failure
	Detail  string
}

// Usage counts what calls cost.
type Usage struct {
	Input, Output int     // tokens
	Unknown       int     // replies that gave no count
	Cost          float64 // where the provider says
}

// Add adds other to u.
func (u *Usage) Add(other Usage) {
	u.Input += other.Input
	u.Output += other.Output
	u.Unknown += other.Unknown
	u.Cost += other.Cost
}

// Limits say how hard a Client tries.
type Limits struct {
	Concurrency int
	Retries     int
	Timeout     time.Duration // of one attempt
	// OnRetry, if set, hears why a call is about to wait.
	OnRetry func(why string)
}

// Client calls one endpoint. It is safe for concurrent use.
type Client struct {
	endpoint Endpoint
	limits   Limits
	http     *http.Client
	reached  atomic.Bool
}

const (
	firstWait    = 500 * time.Millisecond
	maxBackoff   = 30 * time.Second
	maxReply     = 16 << 20
	maxDetail    = 400
	firstContact = 2 // attempts at a server that has never answered
)

// New makes a client. Close it to drop its connections.
func New(endpoint Endpoint, limits Limits) *Client {
	transport := cleanhttp.DefaultPooledTransport()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = limits.Concurrency, limits.Concurrency
	return &Client{endpoint: endpoint, limits: limits, http: &http.Client{
		Transport: transport, Timeout: limits.Timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Close drops idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Ask gets one reply, trying again after passing faults. What went wrong with this one call is in
// Reply.Failure. An error means that ctx ended, or that no call can succeed: a wrong key, say.
func (c *Client) Ask(ctx context.Context, r Request) (Reply, error) {
	body, err := c.endpoint.format.encode(r)
	if err != nil {
		return Reply{}, err
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.url.String(), body)
	if err != nil {
		return Reply{}, errors.New(c.scrub(err.Error()))
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "jury")
	c.endpoint.format.sign(request.Header, c.endpoint.key)

	var last outcome
	attempts := 0
	retrier := retryablehttp.Client{
		HTTPClient: c.http, RetryMax: c.limits.Retries,
		CheckRetry: func(ctx context.Context, response *http.Response, err error) (bool, error) {
			if attempts++; err == nil {
				last, err = c.read(response, r.Model)
			}
			if err != nil {
				last = c.lost(err, attempts)
			}
			return last.retry && ctx.Err() == nil, nil
		},
		Backoff: func(_, _ time.Duration, attempt int, _ *http.Response) time.Duration {
			if c.limits.OnRetry != nil {
				c.limits.OnRetry(last.reply.Detail)
			}
			return backoff(attempt, last.wait)
		},
	}
	_, _ = retrier.Do(request) // CheckRetry has seen all that came, and closed it
	switch {
	case ctx.Err() != nil && (last.retry || last.stop != nil || attempts == 0):
		return Reply{}, ctx.Err()
	case last.stop != nil:
		return Reply{}, last.stop
	}
	return last.reply, nil
}

// backoff adds jitter, so that calls refused together do not all come back together.
func backoff(attempt int, asked time.Duration) time.Duration {
	if asked > 0 {
		return asked + rand.N(asked/4+1)
	}
	wait := min(firstWait<<min(attempt, 10), maxBackoff)
	return wait - rand.N(wait/4)
}

func (c *Client) read(response *http.Response, model string) (outcome, error) {
	defer response.Body.Close()
	c.reached.Store(true)
	data, err := io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	if err != nil {
		return outcome{}, err
	}
	raw := strings.TrimSpace(string(data))
	if len(data) > maxReply {
		return outcome{reply: Reply{Failure: record.FailedCut, Detail: fmt.Sprintf("larger than %d MB", maxReply>>20)}}, nil
	}
	if f, found := findFault(response.StatusCode, response.Header, raw); found {
		return c.weigh(f, model), nil
	}
	if raw == "" || raw[0] == '{' && !json.Valid(data) {
		return outcome{}, io.ErrUnexpectedEOF
	}
	reply, ok := c.endpoint.format.decode(gjson.Parse(raw))
	if !ok {
		reply = Reply{Failure: record.FailedRejected, Detail: "the reply is not in this provider's format: " + c.scrub(raw)}
	}
	reply.Text, reply.Served = c.withoutKey(reply.Text), c.withoutKey(reply.Served)
	return outcome{reply: reply}, nil
}

// lost is an attempt that brought no whole response.
func (c *Client) lost(err error, attempts int) outcome {
	var network net.Error
	var lookup *net.DNSError
	var operation *net.OpError
	dialing := errors.As(err, &operation) && operation.Op == "dial"
	timedOut := errors.As(err, &network) && network.Timeout()
	var why string
	switch {
	case timedOut:
		why = "no answer in time"
	case errors.As(err, &lookup):
		why = "its name cannot be looked up"
	default:
		for errors.Unwrap(err) != nil { // the outer errors name the address
			err = errors.Unwrap(err)
		}
		why = c.scrub(err.Error())
	}
	if dialing && !c.reached.Load() && attempts > min(firstContact-1, c.limits.Retries) {
		return outcome{stop: problem.New("the server cannot be reached: %s", why).Fix("start it, or check base_url in study.yaml")}
	}
	return outcome{reply: Reply{Failure: record.FailedUnreachable, Detail: why}, retry: true}
}

// withoutKey leaves short keys alone: they are stand-ins such as "none", and also ordinary words.
func (c *Client) withoutKey(text string) string {
	if len(c.endpoint.key) < 8 {
		return text
	}
	return strings.ReplaceAll(text, c.endpoint.key, "[key]")
}

// scrub makes a server's message safe to store and to show to a lead over SSH.
func (c *Client) scrub(message string) string {
	message = strings.ReplaceAll(c.withoutKey(message), c.endpoint.url.Host, "[server]")
	if host := c.endpoint.url.Hostname(); strings.Contains(host, ".") {
		message = strings.ReplaceAll(message, host, "[server]")
	}
	if len(message) > maxDetail {
		message = strings.ToValidUTF8(message[:maxDetail], "") + "…"
	}
	return strings.Join(strings.Fields(message), " ")
}
