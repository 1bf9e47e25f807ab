package sshd

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/ssh"
	"charm.land/wish/v2"
	"github.com/charmbracelet/colorprofile"
	gossh "golang.org/x/crypto/ssh"

	"github.com/jury/jury/internal/paint"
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
		why = s.show(c, session)
	}
	if fault, ok := errors.AsType[*screen.Panic](why); ok {
		log.Error("panic", "what", fault.What, "stack", fault.Stack)
		why = errFault
	}
	log.Info("session ended", "reason", cmp.Or(why, errors.New("quit")), "seconds", int(time.Since(began).Seconds()))
	if why != nil {
		wish.Fatalln(session, "jury:", visible.Text(why.Error()))
	}
}

// show runs the screens. It says why they ended, unless the rater quit and all is well.
func (s *Server) show(c *connection, session ssh.Session) error {
	terminal, resized, hasTerminal := session.Pty()
	switch {
	case session.RawCommand() != "":
		return errCommand
	case !hasTerminal:
		return errNoTerminal
	}
	ctx, end := context.WithCancelCause(c.ctx)
	defer end(nil)
	size, actor := sizeOf(<-resized), c.actor.During(ctx) // the first is the size at the start
	program, host := screen.NewProgram(ctx, s.first(actor), environ(session, terminal), tea.WithInput(session),
		tea.WithWindowSize(size.Width, size.Height), tea.WithoutSignalHandler(),
		tea.WithoutRenderer(), tea.WithOutput(io.Discard), tea.WithFPS(1)) // the painter draws
	var out io.Writer = session
	if host.Profile < colorprofile.ANSI256 { // which is all that the theme uses
		out = &colorprofile.Writer{Forward: session, Profile: host.Profile}
	}
	painter := paint.Start(out)
	defer painter.Close()
	host.OnView = func(view tea.View, t *screen.Terminal) {
		painter.Show(paint.Frame{Content: view.Content, Width: t.Width, Height: t.Height, Mouse: view.MouseMode != tea.MouseModeNone})
	}
	go func() {
		for window := range resized {
			program.Send(sizeOf(window))
		}
		end(errLinkLost)
	}()
	_, err := program.Run()
	why := cmp.Or(context.Cause(ctx), err)
	return cmp.Or(host.Close(), why) // work that could not be saved matters most
}

func sizeOf(w ssh.Window) tea.WindowSizeMsg {
	return tea.WindowSizeMsg{Width: min(cmp.Or(w.Width, 80), maxWidth), Height: min(cmp.Or(w.Height, 24), maxHeight)}
}

// environ takes from the client only what describes its terminal.
func environ(session ssh.Session, terminal ssh.Pty) []string {
	kept := slices.DeleteFunc(session.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name != "NO_COLOR" && name != "COLORTERM"
	})
	return append(kept, "TERM="+terminal.Term)
}
