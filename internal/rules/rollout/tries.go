package rollout

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/rules/turn"
)

const (
	mostTries  = 3
	retryAfter = time.Hour
	goalsKept  = 8
)

// Tries counts the failures to reach one goal: a change, under one edit of its setting.
type Tries struct {
	Goal   string    `json:"goal"`
	Failed int       `json:"failed"`
	First  time.Time `json:"first,omitzero"` // when the first try began
	Last   time.Time `json:"last"`
}

func (s *State) tries(goal string) Tries {
	if i := slices.IndexFunc(s.Tries, func(t Tries) bool { return t.Goal == goal }); i >= 0 {
		return s.Tries[i]
	}
	return Tries{Goal: goal}
}

// Began is when the first try at the run's goal began. Nodes of a failed try ran the release too.
func (s *State) Began() time.Time {
	if first := s.tries(s.Run.Goal).First; !first.IsZero() {
		return first
	}
	return s.Run.At
}

func (s *State) forgetTries(goal string) {
	s.Tries = slices.DeleteFunc(s.Tries, func(t Tries) bool { return t.Goal == goal })
}

// Fail counts a try at a change of ours as failed, tells what happened, and ends the run.
func (s *State) Fail(t *turn.Turn, change Change, what string) {
	tries := Tries{Goal: change.Goal, Failed: s.tries(change.Goal).Failed + 1, Last: t.Now}
	if s.Run != nil {
		tries.First = s.Began()
	}
	s.forgetTries(change.Goal)
	s.Run, s.Tries = nil, append(s.Tries[max(0, len(s.Tries)+1-goalsKept):], tries)

	next := "The next is after " + prose.Clock(t.Now.Add(retryAfter)) + "."
	switch {
	case tries.Failed >= mostTries && change.Release != "":
		next = "There is no other until a newer release, or until release is written again."
	case tries.Failed >= mostTries:
		next = "There is no other until the setting is written again."
	}
	t.Tell(notice.UpdateFailed, "%s That was try %d of %d. %s", what, tries.Failed, mostTries, next)
}
