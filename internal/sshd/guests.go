package sshd

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/jury/jury/internal/study"
)

var errTooManyWindows = fmt.Errorf("you have connected in more than %d windows, so this one, the oldest, has closed", windowsPerRater)

// guests are the connections that have signed in.
type guests struct {
	mu       sync.Mutex
	byName   map[string][]*connection // oldest first
	stopping error
	sessions sync.WaitGroup
	// changed signals when a rater comes or goes.
	changed chan struct{}
}

func newGuests() guests {
	return guests{byName: map[string][]*connection{}, changed: make(chan struct{}, 1)}
}

// add lists a connection until it ends. At the limit the oldest goes, since that is most likely a dead link.
func (g *guests) add(c *connection) {
	g.mu.Lock()
	defer g.mu.Unlock()
	name := c.actor.Name
	if g.stopping != nil {
		c.dismiss(g.stopping)
	}
	if own := g.byName[name]; len(own) >= windowsPerRater {
		own[len(own)-windowsPerRater].dismiss(errTooManyWindows)
	}
	g.set(name, append(g.byName[name], c))
	context.AfterFunc(c.ctx, func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.set(name, slices.DeleteFunc(g.byName[name], func(other *connection) bool { return other == c }))
	})
}

func (g *guests) set(name string, connections []*connection) {
	if g.byName[name] = connections; len(connections) == 0 {
		delete(g.byName, name)
	}
	select {
	case g.changed <- struct{}{}:
	default:
	}
}

func (g *guests) names() []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Sorted(maps.Keys(g.byName))
}

func (g *guests) all() []*connection {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Concat(slices.Collect(maps.Values(g.byName))...)
}

func (g *guests) actors() (actors []*study.Actor) {
	for _, c := range g.all() {
		actors = append(actors, c.actor)
	}
	return actors
}

func (g *guests) dismiss(actors []*study.Actor, why error) {
	for _, c := range g.all() {
		if slices.Contains(actors, c.actor) {
			c.dismiss(why)
		}
	}
}

// enter counts a session in, unless the server is stopping. Call sessions.Done when it ends.
func (g *guests) enter() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.stopping == nil {
		g.sessions.Add(1)
	}
	return g.stopping
}

// dismissAll returns when every session has ended, and lets no more begin.
func (g *guests) dismissAll(why error) {
	g.mu.Lock()
	g.stopping = why
	g.mu.Unlock()
	all := g.all()
	for _, c := range all {
		c.dismiss(why)
	}
	g.sessions.Wait()
	for _, c := range all {
		<-c.closed
	}
}
