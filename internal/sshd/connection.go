package sshd

import (
	"context"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"charm.land/ssh"
	"golang.org/x/time/rate"

	"github.com/jury/jury/internal/study"
)

var (
	errLinkLost = errors.New("the connection closed")
	errFlood    = errors.New("far more was sent than anyone could type")
)

// connection is one client, from its first byte.
type connection struct {
	net.Conn
	origin string
	input  *rate.Limiter

	// ctx ends, with the reason as its cause, when the client leaves or is sent away.
	ctx    context.Context
	end    context.CancelCauseFunc
	closed <-chan struct{}

	actor       *study.Actor // set at sign-in, before any session
	stopWaiting func()
	sessions    atomic.Int32
}

type connectionKey struct{}

func connectionOf(ctx ssh.Context) *connection { return ctx.Value(connectionKey{}).(*connection) }

// accept returns nil to hang up.
func (s *Server) accept(ctx ssh.Context, conn net.Conn) net.Conn {
	from := origin(conn.RemoteAddr())
	if s.limits.failures.spent(from) || !s.limits.connections.spend(from) || !s.limits.waiting.enter(from) {
		if s.limits.complaints.spend(from) {
			s.log.Warn("refusing connections for now", "from", from)
		}
		return nil
	}
	c := &connection{Conn: conn, origin: from, input: rate.NewLimiter(inputPerSecond, inputBurst), closed: ctx.Done()}
	c.ctx, c.end = context.WithCancelCause(context.Background())
	c.stopWaiting = sync.OnceFunc(func() { s.limits.waiting.leave(from) })
	context.AfterFunc(ctx, func() {
		c.stopWaiting()
		c.end(errLinkLost)
	})
	ctx.SetValue(connectionKey{}, c)
	return c
}

// failed is told of each connection that ends without signing in.
func (s *Server) failed(conn net.Conn, _ error) {
	s.limits.failures.spend(origin(conn.RemoteAddr()))
	s.log.Warn("left without signing in", "from", conn.RemoteAddr())
}

func (c *connection) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if !c.input.AllowN(time.Now(), n) {
		c.end(errFlood)
		return 0, errFlood
	}
	return n, err
}

// dismiss ends the connection's sessions, which tell the rater why, and then the connection, even if it is stuck.
func (c *connection) dismiss(why error) {
	c.end(why)
	time.AfterFunc(farewellTime, func() { _ = c.Close() })
}
