package study

import (
	"slices"
	"time"

	"github.com/jury/jury/store"
)

// Server is what a running jury serve tells the study's other processes. It is kept after the
// server stops, since the next one is likely to listen at the same address.
type Server struct {
	Address   string    `json:"address"`
	Connected []string  `json:"connected,omitempty"` // raters
	Until     time.Time `json:"until"`               // it counts as running
}

var servers = store.Table[Server]{Name: "servers"}

// Serving records who is connected to the server at an address. Call it at least once a Heartbeat.
func (s *Study) Serving(address string, connected []string) error {
	return s.putServer(Server{address, connected, s.Now().Add(onlineTime)})
}

// StoppedServing records that the server at an address has stopped.
func (s *Study) StoppedServing(address string) error {
	return s.putServer(Server{Address: address, Until: s.Now()})
}

func (s *Study) putServer(server Server) error {
	return s.Store.Update(func(tx *store.Tx) error { return servers.Put(tx, server.Address, server) })
}

// LastServer is the server that was heard from last. Its Address is empty if there has been none.
func (s *Study) LastServer() (last Server, running bool, err error) {
	err = s.Store.View(func(tx *store.Tx) error {
		all, err := servers.All(tx)
		if len(all) > 0 {
			last = slices.MaxFunc(all, func(a, b Server) int { return a.Until.Compare(b.Until) })
		}
		return err
	})
	return last, last.Until.After(s.Now()), err
}
