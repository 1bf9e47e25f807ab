// Package llm asks language models for one reply at a time, in three wire formats, with retries.
// Nothing that it returns holds a key or a server's address.
package llm

import (
	"cmp"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/jury/jury/internal/problem"
)

// provider is all that differs between services, apart from the wire format.
type provider struct {
	name    string
	format  format
	address string // the default; empty if the user must give one
	keyName string // the variable that holds its key
	// hosted services need a key, and theirs is sent by default to their own address only.
	hosted bool
}

func providers() []provider {
	return []provider{
		{"openai", chat{completionTokens: true}, "https://api.openai.com/v1", "OPENAI_API_KEY", true},
		{"anthropic", messages{}, "https://api.anthropic.com", "ANTHROPIC_API_KEY", true},
		{"ollama", ollama{}, "http://127.0.0.1:" + ollamaPort, "", false},
		{"vllm", chat{completionTokens: true}, "http://localhost:8000/v1", "VLLM_API_KEY", false},
		{"gemini", chat{}, "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY", true},
		{"openrouter", chat{completionTokens: true, router: true}, "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY", true},
		{"huggingface", chat{}, "https://router.huggingface.co/v1", "HF_TOKEN", true},
		{"compatible", chat{}, "", "", false},
	}
}

const ollamaPort = "11434"

// Endpoint is a server and the key to it.
type Endpoint struct {
	format format
	url    *url.URL
	key    string
	// keyName is the variable that the key came from, or "" if none is sent.
	keyName string
}

// Server is the same for endpoints that share a server.
func (e Endpoint) Server() string { return e.url.Host }

// Resolve finds a provider's endpoint. An empty address or keyName means the provider's own.
func Resolve(name, address, keyName string, getenv func(string) string) (Endpoint, error) {
	all := providers()
	at := slices.IndexFunc(all, func(p provider) bool { return p.name == name })
	if at < 0 {
		return Endpoint{}, problem.New("%q is not a provider", name)
	}
	p, needsKey := all[at], keyName != ""
	if host := strings.TrimSpace(getenv("OLLAMA_HOST")); name == "ollama" && address == "" && host != "" {
		address = ollamaAddress(host)
	}
	base, err := url.Parse(strings.TrimRight(cmp.Or(address, p.address), "/"))
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return Endpoint{}, problem.New("base_url is not a web address").Fix("write it in full, starting with http:// or https://")
	}
	own, _ := url.Parse(p.address)
	switch atHome := base.Host == own.Host && base.Scheme == own.Scheme; {
	case needsKey:
	case name == "ollama" && base.Scheme == "https" && base.Host == "ollama.com":
		keyName, needsKey = "OLLAMA_API_KEY", true
	case atHome || !p.hosted:
		keyName, needsKey = p.keyName, p.hosted
	}
	key := strings.TrimSpace(getenv(keyName))
	switch {
	case key == "" && needsKey:
		return Endpoint{}, problem.New("the variable %s is not set", keyName).Fix("put the key in it: export %s=...", keyName)
	case key == "":
		keyName = ""
	case strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' }):
		return Endpoint{}, problem.New("the variable %s holds characters that no key has", keyName).Fix("copy the key again, on one line")
	}
	base.Path = p.format.path(base.Path)
	return Endpoint{p.format, base, key, keyName}, nil
}

// ollamaAddress reads OLLAMA_HOST, whose scheme and port are optional.
func ollamaAddress(host string) string {
	if strings.Contains(host, "://") {
		return host
	}
	if _, _, err := net.SplitHostPort(host); err != nil {
		host = net.JoinHostPort(strings.Trim(host, "[]"), ollamaPort)
	}
	return "http://" + host
}
