package sshd

import (
	"crypto/sha256"
	"crypto/subtle"
	"strings"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
)

// hashPassword may be fast, since every password is 130 random bits. It forgives what copying and retyping do.
func hashPassword(password string) []byte {
	hash := sha256.Sum256([]byte(strings.ToUpper(strings.TrimSpace(password))))
	return hash[:]
}

// claim looks up the name that the client gives. A client cannot tell an unknown name from a wrong secret.
func (s *Server) claim(name string) study.Invitation {
	in, _, err := s.study.Invitation(name)
	if err != nil {
		s.log.Error("the study cannot be used", "error", err)
	}
	return in
}

// checkKey is asked before the client has proved that it holds the key, so it must grant nothing itself.
func (s *Server) checkKey(ctx ssh.Context, key ssh.PublicKey) bool {
	in := s.claim(ctx.User())
	return in.HasKey(key.Marshal())
}

func (s *Server) configure(ctx ssh.Context) *gossh.ServerConfig {
	return &gossh.ServerConfig{
		MaxAuthTries: offersPerSignIn,
		VerifiedPublicKeyCallback: func(client gossh.ConnMetadata, key gossh.PublicKey, granted *gossh.Permissions, _ string) (*gossh.Permissions, error) {
			// The name and key are checked again together, whatever the client has asked about in between.
			in := s.claim(client.User())
			if !in.HasKey(key.Marshal()) {
				return nil, ssh.ErrPermissionDenied
			}
			s.admit(connectionOf(ctx), in, "key")
			return granted, nil
		},
	}
}

func (s *Server) checkPassword(ctx ssh.Context, password string) bool {
	c, guesser := connectionOf(ctx), guesser(ctx)
	if s.limits.guesses.spent(guesser) {
		return false
	}
	in := s.claim(ctx.User())
	if subtle.ConstantTimeCompare(hashPassword(password), in.PasswordHash) == 1 {
		s.admit(c, in, "password")
		return true
	}
	s.limits.guesses.spend(guesser)
	s.limits.failures.spend(c.origin)
	// The name is logged only if it is a rater's: people type their password there by mistake.
	s.log.Warn("wrong password", "rater", in.Name, "from", c.RemoteAddr())
	return false
}

func guesser(ctx ssh.Context) string {
	name := sha256.Sum256([]byte(record.RaterKey(ctx.User()))) // the name may be of any length
	return connectionOf(ctx).origin + string(name[:])
}

func (s *Server) banner(ctx ssh.Context) string {
	if s.limits.guesses.spent(guesser(ctx)) {
		return "Too many wrong passwords. Wait a minute, then try again.\r\n"
	}
	return ""
}

func (s *Server) admit(c *connection, in study.Invitation, method string) {
	c.actor = s.study.Admit(in)
	c.stopWaiting()
	s.guests.add(c)
	s.log.Info("signed in", "rater", in.Name, "lead", in.Lead, "method", method, "from", c.RemoteAddr())
}
