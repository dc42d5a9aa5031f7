package operation

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/notice"
)

// Timings add up how long each part of an operation has taken. A part is a phase, unless a strategy names a finer one.
type Timings struct {
	Ended   []notice.Phase `json:"ended,omitempty"`
	Current string         `json:"current,omitempty"`
	Since   time.Time      `json:"since,omitzero"`
}

// Begin ends the current part, unless that is the one named.
func (t *Timings) Begin(part string, now time.Time) {
	if part == t.Current {
		return
	}
	if seconds := int(now.Unix() - t.Since.Unix()); t.Current != "" && seconds > 0 {
		i := slices.IndexFunc(t.Ended, func(p notice.Phase) bool { return p.Name == t.Current })
		if i < 0 {
			i, t.Ended = len(t.Ended), append(t.Ended, notice.Phase{Name: t.Current})
		}
		t.Ended[i].Seconds += seconds
	}
	t.Current, t.Since = part, now
}
