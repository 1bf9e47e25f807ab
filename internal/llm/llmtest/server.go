// Package llmtest has model servers for tests: a scripted one that holds each request to its
// provider's documented schema, and real Ollama and llama.cpp servers with a model that knows nothing.
package llmtest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"
)

// Call is a request, whatever its format.
type Call struct {
	Number       int // from 1
	Model, Key   string
	System, User string
	Schema       string
	Temperature  *float64
}

// Answer is what the server does with a call.
type Answer struct {
	Text   string
	Served string // the model that was asked for, unless set
	End    Ending
	Delay  time.Duration

	// Body, if set, is sent as it is.
	Body   string
	Status int
	Header map[string]string
}

// Ending is how a reply ends.
type Ending int

// The endings.
const (
	Normal Ending = iota
	Length
	Refusal
	HangUp // the connection drops in the middle of the body
	Stall  // nothing comes until the client gives up
)

// Verdict is a structured reply with this value.
func Verdict(value string) Answer {
	text, _ := json.Marshal(map[string]string{"rationale": "It deserves " + value + ".", "verdict": value})
	return Answer{Text: string(text)}
}

// Server plays one provider on a loopback port.
type Server struct {
	// URL is the judge's base_url.
	URL string

	mu    sync.Mutex
	calls []Call
}

// Calls lists the calls so far.
func (s *Server) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

// New starts a server that lasts as long as the test, and fails it on a request that the provider would refuse.
func New(t testing.TB, provider string, answer func(Call) Answer) *Server {
	s, wire := &Server{}, wireOf(provider)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the client was killed
		}
		call, err := wire.read(r.Header, body)
		if r.Method != http.MethodPost || r.URL.Path != wire.base+wire.route || r.Header.Get("Content-Type") != "application/json" {
			err = fmt.Errorf("%s %s as %s", r.Method, r.URL.Path, r.Header.Get("Content-Type"))
		}
		if err = cmp.Or(err, checkCall(call)); err != nil {
			t.Errorf("%s would refuse this request: %v\n%s", provider, err, body)
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		s.mu.Lock()
		call.Number = len(s.calls) + 1
		s.calls = append(s.calls, call)
		s.mu.Unlock()
		a := answer(call)
		a.Served = cmp.Or(a.Served, call.Model)
		a.send(w, r, wire)
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL + wire.base
	return s
}

func (a Answer) send(w http.ResponseWriter, r *http.Request, format wire) {
	if a.End == Stall {
		a.Delay = time.Hour
	}
	select {
	case <-time.After(a.Delay):
	case <-r.Context().Done():
		return
	}
	body := cmp.Or(a.Body, format.write(a))
	for name, value := range a.Header {
		w.Header().Set(name, value)
	}
	if a.End == HangUp {
		w.Header().Set("Content-Length", fmt.Sprint(len(body)))
		body = body[:len(body)/2]
	}
	w.WriteHeader(cmp.Or(a.Status, http.StatusOK))
	_, _ = io.WriteString(w, body)
}

func decodeStrictly[T any](body []byte) (request T, err error) {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	return request, decoder.Decode(&request)
}

// schema is the part of JSON Schema that every provider takes: no bounds, and enums only of strings.
type schema struct {
	Type                 string
	Enum                 []string
	Items                *schema
	Properties           map[string]*schema
	Required             []string
	AdditionalProperties *bool
}

func (s *schema) check() error {
	switch s.Type {
	case "array":
		return cmp.Or(s.Items, &schema{}).check()
	case "object":
		if s.AdditionalProperties == nil || *s.AdditionalProperties {
			return fmt.Errorf("additionalProperties must be false")
		}
		for name, property := range s.Properties {
			if err := property.check(); err != nil || !slices.Contains(s.Required, name) {
				return cmp.Or(err, fmt.Errorf("%s must be required", name))
			}
		}
	case "string", "number":
	default:
		return fmt.Errorf("type %q", s.Type)
	}
	return nil
}

func checkCall(c Call) error {
	if c.Model == "" || c.User == "" {
		return fmt.Errorf("no model or no message")
	}
	if c.Schema == "" {
		return nil
	}
	root, err := decodeStrictly[schema]([]byte(c.Schema))
	if err == nil && root.Type != "object" {
		err = fmt.Errorf("a schema's root must be an object")
	}
	return cmp.Or(err, root.check())
}
