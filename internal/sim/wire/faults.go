package wire

import (
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Faults says what goes wrong. Shares run from 0 to 1. Only ShortPages and StaleReads touch outsiders.
type Faults struct {
	// Throttle is the share of calls refused with the service's throttling error.
	Throttle float64
	// Crash is the share of calls after which the function dies unanswered.
	Crash float64
	// Rate is how many calls each service takes in one second before it throttles. Zero is no limit.
	Rate int
	// ShortPages is the share of pages that hold fewer items than they could, or none.
	ShortPages float64
	// StaleReads is the share of eventually consistent reads that are answered from the recent past.
	StaleReads float64
	// Refuse, if set, sees each call first and may return the error that it gets.
	Refuse func(Caller, *Call) *Error
	// CrashAfter, if set, picks further calls after which the function dies.
	CrashAfter func(Exchange) bool
}

// window counts a service's calls in one second.
type window struct {
	second int64
	calls  int
}

func (n *Network) inject(service string, caller Caller, call *Call) *Error {
	if caller.Outsider() {
		return nil
	}
	if n.Faults.Refuse != nil {
		if e := n.Faults.Refuse(caller, call); e != nil {
			return e
		}
	}
	if n.engine.Chance(n.Faults.Throttle) || n.overRate(service) {
		e := dialectOf(service).throttled
		e.Message = "Rate exceeded"
		return &e
	}
	return nil
}

func (n *Network) overRate(service string) bool {
	if n.Faults.Rate == 0 {
		return false
	}
	w := n.windows[service]
	if second := n.engine.Now().Unix(); w.second != second {
		w = window{second: second}
	}
	w.calls++
	n.windows[service] = w
	return w.calls > n.Faults.Rate
}

func (n *Network) crashes(x Exchange) bool {
	if x.Caller.Outsider() {
		return false
	}
	return n.engine.Chance(n.Faults.Crash) || n.Faults.CrashAfter != nil && n.Faults.CrashAfter(x)
}

// MaxStaleness is how far a stale read may lag.
const MaxStaleness = 5 * time.Second

// ReadTime returns the moment whose state an eventually consistent read sees:
// now, or under Faults.StaleReads sometimes up to MaxStaleness ago.
func (n *Network) ReadTime() (at time.Time, stale bool) {
	if !n.engine.Chance(n.Faults.StaleReads) {
		return n.engine.Now(), false
	}
	return n.engine.Now().Add(time.Duration(n.engine.Rand().Int64N(int64(MaxStaleness))) - MaxStaleness), true
}

// PageSize returns how many of the remaining items the next page holds: at
// most limit, and under Faults.ShortPages sometimes fewer, or none.
func (n *Network) PageSize(remaining, limit int) int {
	size := min(remaining, limit)
	if size > 0 && n.engine.Chance(n.Faults.ShortPages) {
		return n.engine.Rand().IntN(size)
	}
	return size
}

// Page returns the page of items that token names and the token of the next,
// which is empty after the last. It reports false for a token that is not its own.
func Page[T any](n *Network, items []T, token string, limit int) (page []T, next string, ok bool) {
	start := 0
	if token != "" {
		offset, err := strconv.ParseUint(token[strings.LastIndexByte(token, '-')+1:], 10, 31)
		if err != nil {
			return nil, "", false
		}
		start = min(int(offset), len(items))
	}
	end := start + n.PageSize(len(items)-start, limit)
	if end < len(items) {
		// SDK paginators stop at a repeated token, so an empty page needs a fresh one too.
		next = n.engine.UUID() + "-" + strconv.Itoa(end)
	}
	return items[start:end], next, true
}

// dialect holds the refusals that every service has under a name of its own.
type dialect struct{ throttled, denied Error }

func dialectOf(service string) dialect {
	refusal := func(status int, code string) Error { return Error{Status: status, Code: code} }
	switch service {
	case "eks":
		return dialect{refusal(http.StatusTooManyRequests, "TooManyRequestsException"), refusal(http.StatusForbidden, "AccessDeniedException")}
	case "autoscaling", "monitoring":
		return dialect{refusal(http.StatusBadRequest, "Throttling"), refusal(http.StatusForbidden, "AccessDenied")}
	case "sns":
		return dialect{refusal(http.StatusBadRequest, "Throttling"), refusal(http.StatusForbidden, "AuthorizationError")}
	case "kubernetes":
		return dialect{refusal(http.StatusTooManyRequests, "TooManyRequests"), refusal(http.StatusForbidden, "Forbidden")}
	case "ec2":
		return dialect{refusal(http.StatusServiceUnavailable, "RequestLimitExceeded"), refusal(http.StatusForbidden, "UnauthorizedOperation")}
	default:
		return dialect{refusal(http.StatusBadRequest, "ThrottlingException"), refusal(http.StatusBadRequest, "AccessDeniedException")}
	}
}
