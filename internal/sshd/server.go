// Package sshd serves a study's screens over SSH, to invited raters only. It offers nothing else:
// no shell, command, forwarding or file transfer.
package sshd

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"time"

	"charm.land/ssh"
	"charm.land/wish/v2"
	gossh "golang.org/x/crypto/ssh"

	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/tui/screen"
)

// DefaultAddress can be reached only from this computer.
const DefaultAddress = "127.0.0.1:" + defaultPort

const (
	defaultPort = "23234"
	// signInTime lets a newcomer compare the fingerprint and find their password.
	signInTime = 2 * time.Minute
	// farewellTime is how long a client that is being sent away may take to read why.
	farewellTime = 3 * time.Second
	// lookEvery bounds how often a busy study is checked for revoked invitations.
	lookEvery = 250 * time.Millisecond
)

var errStopping = errors.New("the server is stopping; what was shown as saved is safe, and you will resume where you were")

// Server serves one study.
type Server struct {
	study *study.Study
	first func(*study.Actor) screen.Screen
	log   *slog.Logger
	key   gossh.Signer

	limits limits
	guests guests
}

// New makes a server that shows each rater the screen from first. It makes the host key if there is none.
func New(s *study.Study, first func(*study.Actor) screen.Screen, log *slog.Logger) (*Server, error) {
	key, err := hostKey(s)
	return &Server{study: s, first: first, log: log, key: key, limits: newLimits(), guests: newGuests()}, err
}

// HostKey is the key by which clients know the server.
func (s *Server) HostKey() gossh.PublicKey { return s.key.PublicKey() }

// Serve takes connections until ctx ends. It then ends every session, and returns once their work is saved.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	address := listener.Addr().String()
	server, err := wish.NewServer(wish.WithVersion("jury"), wish.WithPublicKeyAuth(s.checkKey), wish.WithPasswordAuth(s.checkPassword),
		wish.WithBannerHandler(s.banner), func(server *ssh.Server) error {
			server.AddHostKey(s.key)
			server.Handler, server.HandshakeTimeout = s.runSession, signInTime
			server.ConnCallback, server.ConnectionFailedCallback, server.ServerConfigCallback = s.accept, s.failed, s.configure
			server.ChannelHandlers = map[string]ssh.ChannelHandler{"session": s.openSession}
			return nil
		})
	if err == nil {
		err = s.study.Serving(address, nil)
	}
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	s.log.Info("listening", "address", address, "fingerprint", gossh.FingerprintSHA256(s.HostKey()))

	ctx, stop := context.WithCancel(ctx)
	served := make(chan error)
	go func() {
		err := server.Serve(listener)
		if ctx.Err() != nil {
			err = nil
		}
		stop()
		served <- err
	}()
	s.follow(ctx, address)

	s.log.Info("stopping")
	_ = listener.Close()
	s.guests.dismissAll(errStopping)
	err = errors.Join(<-served, s.study.StoppedServing(address))
	s.log.Info("stopped")
	return err
}

// follow tells the study who is connected, and sends away those whose invitation has ended.
func (s *Server) follow(ctx context.Context, address string) {
	changes, heartbeat := s.study.Store.Watch(ctx), time.NewTicker(study.Heartbeat)
	defer heartbeat.Stop()
	for ctx.Err() == nil {
		var err error
		select {
		case <-heartbeat.C:
			err = s.study.Serving(address, s.guests.names())
		case <-s.guests.changed:
			err = s.study.Serving(address, s.guests.names())
		case <-changes:
		}
		lapsed, reading := s.study.Lapsed(s.guests.actors())
		s.guests.dismiss(lapsed, study.ErrRevoked)
		if err := errors.Join(err, reading); err != nil {
			s.log.Error("the study cannot be used", "error", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(lookEvery):
		}
	}
}
