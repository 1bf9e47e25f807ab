package sshd_test

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	gossh "golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/unicode"

	"github.com/jury/jury/internal/sshd"
	"github.com/jury/jury/internal/sshtest"
	"github.com/jury/jury/internal/study"
)

func TestPublicKeysAreReadAsPeopleSendThem(t *testing.T) {
	file, key := sshtest.NewKey(t)
	private, err := os.ReadFile(file)
	check(t, err)
	line, encoded := strings.TrimSpace(string(gossh.MarshalAuthorizedKey(key))), base64.StdEncoding.EncodeToString(key.Marshal())
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(line + "\r\n")
	for _, text := range []string{
		line, line + " ana@laptop\r\n", "\ufeff" + line, utf16, "\n# ana\n  " + line + "\n\n",
		"---- BEGIN SSH2 PUBLIC KEY ----\r\nComment: \"eddsa-key\"\r\n" + encoded[:64] + "\r\n" + encoded[64:] + "\r\n---- END SSH2 PUBLIC KEY ----\r\n",
	} {
		if keys, err := sshd.ReadPublicKeys("k", strings.NewReader(text)); err != nil || len(keys) != 1 || !slices.Equal(keys[0], key.Marshal()) {
			t.Errorf("%q gave %d keys and %v", text, len(keys), err)
		}
	}
	for text, want := range map[string]string{
		"":                          "k: holds no public key",
		string(private):             "k: this is a private key",
		line + "\n" + line[:40]:     "k:2: this line is not a whole public key",
		`from="10.0.0.1" ` + line:   "k:1: jury would not enforce",
		strings.Repeat(line, 20000): "k: too large",
	} {
		if _, err := sshd.ReadPublicKeys("k", strings.NewReader(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTheCommandInAnInvitation(t *testing.T) {
	host, err := os.Hostname()
	check(t, err)
	for _, c := range []struct{ stated, listen, name, want string }{
		{"", "127.0.0.1:23234", "ana", "ssh -p 23234 ana@127.0.0.1"},
		{"", "[::]:2222", "ana", "ssh -p 2222 ana@" + host},
		{"labels.example.org", "[::]:2222", "Ana Lima", `ssh -p 2222 "Ana Lima@labels.example.org"`},
		{"labels.example.org:22", "[::]:2222", "ana", "ssh ana@labels.example.org"},
		{"tcp://relay.example:1234/", "127.0.0.1:1", "ana", "ssh -p 1234 ana@relay.example"},
		{"2001:db8::1", "[::]:2222", "ana", "ssh -p 2222 ana@2001:db8::1"},
		{"'[2001:db8::1]:7'", "[::]:2222", "ana", "ssh -p 7 ana@2001:db8::1"},
		{"a.example;id", "[::]:1", "ana", ""},
		{"-oProxyCommand", "[::]:1", "ana", ""},
		{"a.example:70000", "[::]:1", "ana", ""},
		{"https://a.example", "[::]:1", "ana", ""},
	} {
		s := newStudy(t)
		check(t, os.WriteFile(filepath.Join(s.Dir, study.SettingsFile), []byte("public_address: "+c.stated), 0o600))
		check(t, s.Reload())
		check(t, s.StoppedServing(c.listen))
		if letter, err := sshd.Invite(s, c.name, nil, false); letter.Command != c.want || (err == nil) != (c.want != "") {
			t.Errorf("%+v gave %q and %v", c, letter.Command, err)
		}
	}
}

func TestTheHostKeyIsMadeOnceAndKeptPrivate(t *testing.T) {
	s := newStudy(t)
	first, err := sshd.Invite(s, "ana", nil, false)
	check(t, err)
	second, err := sshd.Invite(s, "ben", nil, false)
	check(t, err)
	info, err := os.Stat(filepath.Join(s.Dir, sshd.HostKeyFile))
	check(t, err)
	if first.Fingerprint != second.Fingerprint || first.Password == second.Password || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the invitations are %+v and %+v, and the key's mode is %v", first, second, info.Mode())
	}
}
