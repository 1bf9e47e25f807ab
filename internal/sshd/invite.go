package sshd

import (
	"cmp"
	"crypto/rand"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	gossh "golang.org/x/crypto/ssh"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/study"
)

// Letter is what a rater needs in order to sign in.
type Letter struct {
	Command     string
	Password    string // empty for a rater with a key. It is stored nowhere.
	Fingerprint string

	Replaces bool // an invitation that stood until now
	Address  Address
}

// Names and hosts go into a command that is pasted into any shell, on Windows too.
var (
	signInName = regexp.MustCompile(`^[\pL\pN_]([\pL\pM\pN_.@+-]| [\pL\pN])*$`)
	hostName   = regexp.MustCompile(`^[\w:][\w.:-]*$`)
)

// Invite lets a rater sign in with these public keys or, if there are none, with a new password.
func Invite(s *study.Study, name string, keys [][]byte, lead bool) (Letter, error) {
	if name = strings.TrimSpace(name); !signInName.MatchString(name) {
		return Letter{}, problem.New("%q cannot be a name in an ssh command", name).Fix("use letters and digits, with any of . _ - @ + or a space between them")
	}
	var letter Letter
	key, err := hostKey(s)
	if err != nil {
		return letter, err
	}
	if letter.Address, err = PublicAddress(s); err != nil {
		return letter, err
	}
	if _, letter.Replaces, err = s.Invitation(name); err != nil {
		return letter, err
	}
	letter.Command, letter.Fingerprint = letter.Address.Command(name), gossh.FingerprintSHA256(key.PublicKey())
	in := study.Invitation{Name: name, Lead: lead, Keys: keys}
	if len(keys) == 0 {
		letter.Password = rand.Text()
		in.PasswordHash = hashPassword(letter.Password)
	}
	return letter, s.Invite(in)
}

// Address is where raters reach the server.
type Address struct {
	Host, Port string
	Stated     bool // by public_address, and not worked out from where the server listens
}

// PublicAddress is the study's public_address. What that leaves out comes from where the server listens, or last did.
func PublicAddress(s *study.Study) (Address, error) {
	last, _, err := s.LastServer()
	if err != nil {
		return Address{}, err
	}
	return AddressFor(s, cmp.Or(last.Address, DefaultAddress))
}

// AddressFor is PublicAddress for a server that listens at this address.
func AddressFor(s *study.Study, listen string) (a Address, err error) {
	if a.Host, a.Port, err = net.SplitHostPort(listen); err != nil {
		return a, err
	}
	stated := strings.TrimSpace(s.Settings().PublicAddress)
	switch a.Stated = stated != ""; {
	case net.ParseIP(stated) != nil:
		a.Host = stated
	case a.Stated:
		// Tunnel services print their address as tcp://HOST:PORT.
		u, err := url.Parse("//" + strings.TrimPrefix(strings.TrimPrefix(stated, "ssh://"), "tcp://"))
		if err == nil {
			a.Host, a.Port = u.Hostname(), cmp.Or(u.Port(), a.Port)
			_, err = strconv.ParseUint(a.Port, 10, 16)
		}
		if err != nil || !hostName.MatchString(a.Host) || u.User != nil || len(u.Path) > 1 {
			return a, problem.New("public_address cannot be used as it stands").At(filepath.Join(s.Dir, study.SettingsFile), 0).
				Fix("it takes HOST or HOST:PORT, such as labels.example.org:%s", defaultPort)
		}
	case net.ParseIP(a.Host).IsUnspecified():
		a.Host, err = os.Hostname()
	}
	return a, err
}

// Local reports whether only this computer can reach the address.
func (a Address) Local() bool { return a.Host == "localhost" || net.ParseIP(a.Host).IsLoopback() }

// Command is what the named rater runs.
func (a Address) Command(name string) string {
	target := name + "@" + a.Host
	if strings.Contains(name, " ") {
		target = `"` + target + `"`
	}
	if a.Port == "22" {
		return "ssh " + target
	}
	return "ssh -p " + a.Port + " " + target
}
