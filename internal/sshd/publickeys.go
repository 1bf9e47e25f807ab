package sshd

import (
	"encoding/base64"
	"io"
	"regexp"
	"strings"

	gossh "golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/jury/jury/internal/problem"
)

const maxKeyFile = 1 << 20

// puttyKey matches the format of RFC 4716, in which PuTTY saves a public key, and captures what follows its headers.
var puttyKey = regexp.MustCompile(`(?m)^---- BEGIN SSH2 PUBLIC KEY ----\s+(?:[\w-]+:(?:.*\\\r?\n)*.*\n)*([A-Za-z0-9+/=\s]+)---- END SSH2 PUBLIC KEY ----`)

// ReadPublicKeys reads the keys in a .pub file, or in a list of them, one to a line. Errors call the file by name.
func ReadPublicKeys(name string, file io.Reader) (keys [][]byte, err error) {
	// PowerShell's > writes UTF-16.
	content, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxKeyFile+1))
	if err != nil {
		return nil, err
	}
	const remedy = "give the rater's .pub file, which is one line that starts like ssh-ed25519 AAAA"
	text := string(content)
	switch {
	case len(text) > maxKeyFile:
		return nil, problem.New("too large to be a public key").At(name, 0).Fix(remedy)
	case strings.Contains(text, "PRIVATE KEY") || strings.HasPrefix(text, "PuTTY-User-Key-File"):
		return nil, problem.New("this is a private key, which its owner should never send to anyone").At(name, 0).Fix(remedy)
	}
	if found := puttyKey.FindStringSubmatch(text); found != nil {
		wire, _ := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(found[1]), ""))
		if key, err := gossh.ParsePublicKey(wire); err == nil {
			text = strings.Replace(text, found[0], string(gossh.MarshalAuthorizedKey(key)), 1)
		}
	}
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		key, _, options, _, err := gossh.ParseAuthorizedKey([]byte(line))
		if err != nil {
			return nil, problem.New("this line is not a whole public key").At(name, i+1).Fix(remedy)
		}
		if _, isCertificate := key.(*gossh.Certificate); isCertificate || len(options) > 0 {
			return nil, problem.New("jury would not enforce the conditions that come with this key").At(name, i+1).Fix(remedy)
		}
		keys = append(keys, key.Marshal())
	}
	if len(keys) == 0 {
		return nil, problem.New("holds no public key").At(name, 0).Fix(remedy)
	}
	return keys, nil
}
