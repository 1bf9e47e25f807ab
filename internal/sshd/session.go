package sshd

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/ssh"
	"charm.land/wish/v2"
	gossh "golang.org/x/crypto/ssh"

	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/tui/screen"
)

var (
	errCommand    = errors.New("this server runs no commands; connect with nothing after the address")
	errNoTerminal = errors.New("labeling needs a terminal; run ssh in one, or add -tt")
	errFault      = errors.New("this session met a fault and has ended; connect again to resume, and tell the study's lead")
)

func (s *Server) openSession(server *ssh.Server, conn *gossh.ServerConn, channel gossh.NewChannel, ctx ssh.Context) {
	c := connectionOf(ctx)
	defer c.sessions.Add(-1)
	if c.sessions.Add(1) > sessionsPerConnection {
		_ = channel.Reject(gossh.ResourceShortage, "too many sessions on one connection")
		return
	}
	ssh.DefaultSessionHandler(server, conn, channel, ctx)
}

func (s *Server) runSession(session ssh.Session) {
	c, began := connectionOf(session.Context()), time.Now()
	log := s.log.With("rater", c.actor.Name, "from", c.RemoteAddr())
	why := s.guests.enter()
	if why == nil {
		defer s.guests.sessions.Done()
		var fault error
		if why, fault = s.show(c, session); fault != nil {
			why = errFault
			log.Error("session failed", "error", fault)
		}
	}
	log.Info("session ended", "reason", cmp.Or(why, errors.New("quit")), "seconds", int(time.Since(began).Seconds()))
	if why != nil {
		wish.Fatalln(session, "jury:", visible.Line(why.Error()))
	}
}

// show runs the screens. It says why they ended, unless the rater quit, and what went wrong, which is for the log only.
func (s *Server) show(c *connection, session ssh.Session) (why, fault error) {
	terminal, resized, hasTerminal := session.Pty()
	switch {
	case session.RawCommand() != "":
		return errCommand, nil
	case !hasTerminal:
		return errNoTerminal, nil
	}
	ctx, end := context.WithCancelCause(c.ctx)
	defer end(nil)
	size, actor := sizeOf(<-resized), c.actor.During(ctx) // the first is the size at the start
	program, host := screen.NewProgram(ctx, s.first(actor), environ(session, terminal), tea.WithInput(session), tea.WithOutput(session),
		tea.WithWindowSize(size.Width, size.Height), tea.WithoutSignalHandler())
	go func() {
		for window := range resized {
			program.Send(sizeOf(window))
		}
		end(errLinkLost)
	}()
	_, fault = program.Run()
	if why = context.Cause(ctx); why != nil {
		fault = nil
	}
	if fault = errors.Join(fault, host.Close()); errors.Is(fault, study.ErrRevoked) {
		return study.ErrRevoked, nil
	}
	return why, fault
}

func sizeOf(w ssh.Window) tea.WindowSizeMsg {
	return tea.WindowSizeMsg{Width: min(cmp.Or(w.Width, 80), maxWidth), Height: min(cmp.Or(w.Height, 24), maxHeight)}
}

// environ takes from the client only what describes its terminal. SSH_TTY keeps Bubble Tea from
// sending queries that some terminals print.
func environ(session ssh.Session, terminal ssh.Pty) []string {
	kept := slices.DeleteFunc(session.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name != "NO_COLOR" && name != "COLORTERM"
	})
	return append(kept, "TERM="+terminal.Term, "SSH_TTY=jury")
}
