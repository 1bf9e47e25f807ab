package sshd

import (
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	gossh "golang.org/x/crypto/ssh"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/store"
)

// HostKeyFile, in the study's folder, is the server's private key.
const HostKeyFile = "ssh_host_key"

// hostKey makes the key once, under the study's lock, so that a first invite and a first serve agree on it.
func hostKey(s *study.Study) (gossh.Signer, error) {
	path := filepath.Join(s.Dir, HostKeyFile)
	var text []byte
	err := s.Store.Update(func(*store.Tx) (err error) {
		if text, err = os.ReadFile(path); errors.Is(err, fs.ErrNotExist) {
			text, err = makeHostKey(path)
		}
		return err
	})
	if err != nil {
		return nil, problem.New("%w", err).Fix("run this as the user who owns the study's folder and its %s", HostKeyFile)
	}
	key, err := gossh.ParsePrivateKey(text)
	if err != nil {
		return nil, problem.New("not a usable host key: %w", err).At(path, 0).
			Fix("restore it; or delete it to get a new one, whose fingerprint every rater must accept afresh")
	}
	return key, nil
}

func makeHostKey(path string) ([]byte, error) {
	_, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	block, err := gossh.MarshalPrivateKey(private, "")
	if err != nil {
		return nil, err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".*.draft") // only its owner may read it
	if err != nil {
		return nil, err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(pem.Encode(draft, block), draft.Sync(), draft.Close()); err != nil {
		return nil, err
	}
	return pem.EncodeToMemory(block), os.Rename(draft.Name(), path)
}
