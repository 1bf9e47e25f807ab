package sshd

import (
	"maps"
	"net"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// A whole team may share one address, in an office or behind a tunnel. So the limits on an address
// are wide, and only failures are held against it.
const (
	connectionBurst, connectionEvery = 500, 20 * time.Millisecond // by address
	failureBurst, failureEvery       = 60, time.Second            // connections that never signed in, by address
	guessBurst, guessEvery           = 10, 30 * time.Second       // wrong passwords, by address and name

	waitingPerAddress = 256 // connections that have yet to sign in
	waitingInAll      = 2048
	offersPerSignIn   = 32 // an agent offers every key that it holds before ssh asks for a password

	windowsPerRater            = 8
	sessionsPerConnection      = 4
	inputBurst, inputPerSecond = 1 << 20, 32 << 10 // bytes
	maxWidth, maxHeight        = 500, 200          // a larger terminal is drawn at this size
)

type limits struct {
	connections, failures, guesses, complaints *allowance
	waiting                                    *headcount
}

func newLimits() limits {
	return limits{
		connections: newAllowance(connectionBurst, connectionEvery), failures: newAllowance(failureBurst, failureEvery),
		guesses: newAllowance(guessBurst, guessEvery), complaints: newAllowance(1, time.Minute),
		waiting: &headcount{by: map[string]int{}},
	}
}

// origin is what limits go by: an IPv4 address, or the /64 of an IPv6 one, all of which one machine may hold.
func origin(address net.Addr) string {
	ip := address.(*net.TCPAddr).IP
	if ip.To4() == nil {
		ip = ip.Mask(net.CIDRMask(64, 128))
	}
	return ip.String()
}

// allowance is a rate limit for each of many keys.
type allowance struct {
	mu      sync.Mutex
	burst   int
	every   time.Duration
	by      map[string]*rate.Limiter
	sweepAt int
}

func newAllowance(burst int, every time.Duration) *allowance {
	return &allowance{burst: burst, every: every, by: map[string]*rate.Limiter{}}
}

// spend takes one from a key's allowance, and reports whether there was one to take.
func (a *allowance) spend(key string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.by[key] == nil {
		if len(a.by) >= a.sweepAt {
			maps.DeleteFunc(a.by, func(_ string, l *rate.Limiter) bool { return l.Tokens() >= float64(a.burst) })
			a.sweepAt = 2*len(a.by) + 64
		}
		a.by[key] = rate.NewLimiter(rate.Every(a.every), a.burst)
	}
	return a.by[key].Allow()
}

func (a *allowance) spent(key string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.by[key] != nil && a.by[key].Tokens() < 1
}

// headcount counts the connections that have yet to sign in.
type headcount struct {
	mu  sync.Mutex
	by  map[string]int
	all int
}

func (h *headcount) enter(origin string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.by[origin] >= waitingPerAddress || h.all >= waitingInAll {
		return false
	}
	h.by[origin]++
	h.all++
	return true
}

func (h *headcount) leave(origin string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.by[origin]--; h.by[origin] == 0 {
		delete(h.by, origin)
	}
	h.all--
}
